// The service worker behind "Save offline". The export puts FILES above this: each address, with its fingerprint.
// A file is kept under both, so an update fetches only what changed, and the old edition stays whole until then.

const STORE = `khata ${registration.scope}`; // other sites may share this origin
const AT_ONCE = 6;

const keyOf = (path) => new URL(`${path}?${FILES[path]}`, registration.scope).href;

async function save() {
  const store = await caches.open(STORE);
  const waiting = Object.keys(FILES);
  const all = waiting.length;
  const fetchSome = async () => {
    while (waiting.length) {
      const path = waiting.pop();
      if (!(await store.match(keyOf(path)))) {
        // With the fingerprint in the address, no cache on the way can answer with an older file.
        const response = await fetch(keyOf(path), { cache: "no-cache" });
        if (!response.ok) throw new Error(`${path}: ${response.status}`);
        const headers = { "Content-Type": response.headers.get("Content-Type") ?? "" };
        await store.put(keyOf(path), new Response(await response.blob(), { headers }));
      }
      for (const page of await clients.matchAll({ includeUncontrolled: true })) page.postMessage(1 - waiting.length / all);
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, fetchSome));
}

async function tidy() {
  const store = await caches.open(STORE);
  const wanted = new Set(Object.keys(FILES).map(keyOf));
  for (const kept of await store.keys()) if (!wanted.has(kept.url)) await store.delete(kept);
  await clients.claim();
}

async function answer(request, path) {
  const store = await caches.open(STORE);
  return (await store.match(keyOf(path))) ?? fetch(request);
}

addEventListener("install", (event) => event.waitUntil(save()));
// A new edition waits to be asked for. Taking over unasked would remove files that an open page has yet to load.
addEventListener("message", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(tidy()));
addEventListener("fetch", (event) => {
  const { request } = event;
  const path = request.url.slice(registration.scope.length).replace(/[?#].*/, "").replace(/index\.html$/, "");
  if (request.method === "GET" && request.url.startsWith(registration.scope) && Object.hasOwn(FILES, path)) {
    event.respondWith(answer(request, path));
  }
});
