// Send forms without leaving the page. Served, each of them also works with no script at all.

import { address, follow, send } from "./asking.js";
import { each, isStatic, main, on, page, tell, words } from "./page.js";
import { history } from "./progress.js";
import { attempts } from "./storage.js";

const LARGEST_FILE = 30_000_000;
const LONGEST_ADDRESS = 6000; // characters: hosts refuse more

const sending = new WeakSet();

async function submit(form, button) {
  const fields = new URLSearchParams(new FormData(form));
  if (button?.name) fields.set(button.name, button.value);
  if ([form, button].some((it) => it?.hasAttribute("data-with-history"))) fields.set("history", await history(form));
  const { into, getWithout } = form.dataset;
  if (form.method === "post" && !(getWithout && !fields.get(getWithout).trim())) {
    if ((await send("POST", fields, into && document.getElementById(into))) && getWithout) address("");
    return;
  }
  // A form left wholly blank is still a question, and the app must see it to say what is missing.
  const filled = [...fields].filter(([, value]) => value.trim());
  const query = `${new URLSearchParams(filled.length ? filled : fields)}`;
  const fits = query.length <= LONGEST_ADDRESS;
  if (await send(fits ? "GET" : "POST", query)) address(fits ? `?${query}` : "");
}

// A form marked `data-plain` is left to the browser: one that downloads a file, say.
on("submit", "main form:not([data-plain])", async (form, event) => {
  event.preventDefault();
  if (sending.has(form)) return;
  sending.add(form);
  await submit(form, event.submitter).finally(() => sending.delete(form));
});

// These grow with what is typed, but Enter sends them like any other field. Shift-Enter starts a line.
on("keydown", ".fields textarea[placeholder]", (field, event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  field.form.requestSubmit(field.form.querySelector(".primary"));
});

on("change", "select[data-submits]", (select) => select.form.requestSubmit());
on("change", "[data-clears]", (select) => (document.getElementById(select.dataset.clears).value = ""));

on("change", "[data-read-into]", async (input) => {
  const [file] = input.files;
  if (!file) return;
  if (file.size > LARGEST_FILE) return tell(words["file-too-large"], 8);
  document.getElementById(input.dataset.readInto).value = await file.text();
  input.value = "";
  if ("submits" in input.dataset) {
    input.form.elements.name.value = file.name;
    input.form.requestSubmit();
  }
});

// On a static site, leaving the page would mean loading Python again.
on("click", 'main a[href^="./?"]', async (link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (await send("GET", link.search.slice(1))) address(link.search);
});

each("[data-address]", (content) => address(content.dataset.address, { replace: true }));

each("[data-asks-at-once]", async (form) => {
  if (!(await attempts().catch(() => [])).length) return;
  main.querySelector("[data-until-history]").hidden = true;
  form.requestSubmit();
});

// Apps add their own tags to a link that is shared, and those are no reason to download Python.
const live = isStatic && main.querySelector("[data-live]");
const known = live ? [live.dataset.live, ...[...live.querySelectorAll("[name]")].map((field) => field.name)] : [];
if (known.some((name) => new URLSearchParams(location.search).has(name))) follow();
else page.classList.remove("awaiting");
