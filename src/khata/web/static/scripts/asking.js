// Ask the app for a page's content, from the server or from Python in a worker, and put it in place.

import { isStatic, main, on, page, tell, words } from "./page.js";
import { store } from "./progress.js";
import { Python } from "./python.js";

let python;
let shown = location.search;

async function fromServer(method, query, body) {
  const headers = { "Khata-Fragment": "1" };
  const response = await fetch(`./${query && "?"}${query}`, { method, headers, body: body && new URLSearchParams(body) });
  if (response.status >= 500) throw new Error(response.statusText); // a proxy's page, not khata's
  return response.text();
}

async function fromWorker(method, query, body) {
  try {
    python ??= new Python("app");
    await python.ready;
    python.isLoaded = true;
    return await python.call("answer", method, page.dataset.path, query, body ?? "");
  } catch (error) {
    python?.end();
    python = undefined;
    throw error;
  }
}

/** The content that answers a request, or nothing if the learner has been told why not. */
async function ask(method, query, body) {
  const slow = setTimeout(() => tell(isStatic && !python?.isLoaded ? words.loading : words.working), 400);
  main.ariaBusy = "true";
  try {
    const parsed = document.createElement("template");
    parsed.innerHTML = await (isStatic ? fromWorker : fromServer)(method, query, body);
    tell((await store(parsed.content)) ? "" : words["not-stored"], 8);
    return parsed.content;
  } catch (error) {
    console.error(error);
    tell(words[isStatic ? "not-loaded" : "unreachable"]);
  } finally {
    clearTimeout(slow);
    main.ariaBusy = null;
  }
}

/** Send fields, and show the answer in `into`. A refusal is only told, so that nothing typed is lost. */
export async function send(method, fields, into = main) {
  const content = await (method === "GET" ? ask(method, `${fields}`) : ask(method, "", `${fields}`));
  const refusal = content?.querySelector("[data-refusal] .error");
  if (refusal) tell(refusal.textContent, 12);
  if (!content || refusal) return false;
  const focused = document.activeElement?.id;
  page.classList.remove("awaiting");
  into.replaceChildren(content);
  into.dispatchEvent(new Event("khata:arrived", { bubbles: true }));
  const wanted = into.querySelector("[data-focus]");
  (wanted ?? document.getElementById(focused))?.focus({ preventScroll: true });
  if (wanted) bringIntoView(wanted);
  return true;
}

function bringIntoView(part) {
  const { top } = part.getBoundingClientRect();
  if (top < 0 || top > 0.6 * innerHeight) part.scrollIntoView({ block: part.matches("h1, input, textarea") ? "center" : "start" });
}

/** Make the address say what the page shows. */
export function address(search, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", search || "./");
  shown = location.search;
}

/** Show what the address asks for, where that is not what the page came with. */
export async function follow() {
  if (!(await send("GET", location.search.slice(1)))) page.classList.remove("awaiting");
}

// Once the site is saved, starting Python costs no data, so it can start while the learner is still typing.
on("input", "main form:not([data-plain])", () => {
  if (!isStatic || python || !navigator.serviceWorker?.controller) return;
  python = new Python("app");
  python.ready.catch(() => (python = undefined));
});

addEventListener("popstate", () => {
  if (location.search !== shown) follow();
  shown = location.search;
});
