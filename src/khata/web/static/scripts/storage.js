// All that is kept about a learner, and only in their browser. The 1 in each name is the format's version.

const named = (name) => `khata.1.${name}`;

export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(named(name)));
  } catch {
    return null;
  }
}

/** Keep a small value, or with null forget it. Says whether the browser allowed it. */
export function keep(name, value) {
  try {
    if (value === null) localStorage.removeItem(named(name));
    else localStorage.setItem(named(name), JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

// Attempts go in IndexedDB: it has room for years of them, and two tabs cannot overwrite each other.
function transaction(mode, work) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(named("progress"));
    opening.onupgradeneeded = () => opening.result.createObjectStore("attempts", { keyPath: "id" });
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const doing = opening.result.transaction("attempts", mode);
      const request = work(doing.objectStore("attempts"));
      doing.oncomplete = () => resolve(request?.result);
      doing.onabort = () => reject(doing.error);
      opening.result.close();
    };
  });
}

export const attempts = () => transaction("readonly", (store) => store.getAll());
export const record = (made) => transaction("readwrite", (store) => made.forEach((attempt) => store.put(attempt)));
