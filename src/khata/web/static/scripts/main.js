// Every page's script: the parts that have a module of their own, and then the small conveniences.

import "./forms.js";
import "./stepper.js";
import "./listing.js";
import "./exam.js";
import "./offline.js";
import { each, main, on, page } from "./page.js";
import { keep, recall } from "./storage.js";

const choose = (setting) => keep("settings", { ...recall("settings"), ...setting });

on("click", "[data-theme-switch]", () => {
  const isDark = page.dataset.theme ? page.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  page.dataset.theme = isDark ? "light" : "dark";
  choose({ theme: page.dataset.theme });
});

on("click", "[data-language]", (link) => {
  Object.assign(link, { search: location.search, hash: location.hash });
  choose({ lang: link.lang });
});

on("click", "[data-print]", () => print());
on("keydown", ".term", (term, event) => event.key === "Escape" && term.classList.add("dismissed"));
on("focusout", ".term", (term) => term.classList.remove("dismissed"));

// A working is slow to type on a phone, so it outlives a reload or a change of language, until the tab is closed.
try {
  const drafts = sessionStorage;
  on("input", "#working", (working) => drafts.setItem("khata.working", working.value));
  each("#working", (working) => (working.value ||= drafts.getItem("khata.working") ?? ""));
} catch {
  // Storage is forbidden here.
}

function filter(box) {
  const wanted = box.value.toLowerCase().split(/\s+/);
  const items = [...main.querySelectorAll("[data-keywords]")];
  for (const item of items) item.hidden = !wanted.every((word) => item.dataset.keywords.includes(word));
  main.querySelector("[data-none-found]").hidden = items.some((item) => !item.hidden);
}

on("input", "[data-filter]", filter);
each("[data-filter]", (box) => {
  box.value ||= new URLSearchParams(location.search).get("search") ?? "";
  filter(box);
});
