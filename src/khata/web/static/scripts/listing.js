// Run a listing in a worker of its own, which Stop and the time limit simply end; and copy one.

import { isStatic, on, tell, words } from "./page.js";
import { Python } from "./python.js";

const LIMIT = 20_000; // milliseconds, counted once Python has loaded

let python, running;

function stop(why) {
  python?.end(why);
  python = undefined;
}

async function run(listing) {
  const [output, start, halt] = [".output", "[data-run]", "[data-stop]"].map((it) => listing.querySelector(it));
  const swap = (from, to) => {
    const hadFocus = document.activeElement === from;
    [from.hidden, to.hidden] = [true, false];
    if (hadFocus) to.focus();
  };
  let printed = "";
  let limit;
  swap(start, halt);
  output.hidden = false;
  output.textContent = words.loading;
  try {
    python ??= new Python("scratch");
    await python.ready;
    output.textContent = words.running;
    python.onoutput = (text) => (output.textContent = printed += text);
    limit = setTimeout(() => stop("timed-out"), LIMIT);
    const isCut = await python.call("run", listing.querySelector("textarea").value);
    output.textContent = isCut ? `${printed}\n${words.cut}` : printed || words.silent;
  } catch ({ message }) {
    stop();
    const why = words[message] ?? (limit ? message : words[isStatic ? "not-loaded" : "no-runtime"]);
    output.textContent = `${printed}\n${why}`.trim();
  } finally {
    clearTimeout(limit);
    swap(halt, start);
  }
}

on("click", "[data-run]", async (button) => {
  if (running) stop("stopped");
  await running;
  running = run(button.closest(".listing")).finally(() => (running = undefined));
});
on("click", "[data-stop]", () => stop("stopped"));

on("click", "[data-copy]", async (button) => {
  const text = button.closest(".listing").querySelector("textarea");
  try {
    await navigator.clipboard.writeText(text.value);
    tell(words.copied, 3);
  } catch {
    // Plain HTTP has no clipboard API.
    text.select();
    tell(document.execCommand("copy") ? words.copied : words["copy-yourself"], 3);
  }
});
