// The exam's clock, and a note of the sitting so that it survives a reload. Marking is Python's.

import { send } from "./asking.js";
import { each, inDigits, on, page, root, tell, words } from "./page.js";
import { keep, recall } from "./storage.js";

const SITTING = `exam ${root.pathname}`;

const boxesOf = (paper) => [...paper.querySelectorAll(".answer input")];

function note(sitting) {
  if (!keep(SITTING, sitting)) tell(words["not-stored"], 8);
}

function sit(paper) {
  const earlier = recall(SITTING);
  const fresh = { paper: paper.dataset.exam, ends: Date.now() + 60_000 * paper.dataset.minutes, answers: {} };
  const sitting = earlier?.paper === fresh.paper ? earlier : fresh;
  for (const box of boxesOf(paper)) box.value = sitting.answers[box.name] ?? "";
  note(sitting);
  paper.addEventListener("input", ({ target }) => {
    sitting.answers[target.name] = target.value;
    note(sitting);
  });

  const clock = paper.querySelector("[role=timer]");
  const tick = () => {
    if (!paper.isConnected) return;
    const left = Math.max(0, Math.ceil((sitting.ends - Date.now()) / 1000));
    clock.textContent = `${inDigits(Math.floor(left / 60))}:${inDigits(left % 60, 2)}`;
    clock.classList.toggle("late", left < 60);
    if (left) return setTimeout(tick, 500);
    for (const box of boxesOf(paper)) box.readOnly = true;
    paper.requestSubmit();
  };
  tick();
}

each("[data-exam]", sit);
each("[data-exam-over]", () => keep(SITTING, null));
each("[data-exam-door]", async () => {
  if (!recall(SITTING)) return;
  page.classList.add("awaiting"); // or a second paper could be started over the one that is on its way back
  await send("POST", recall(SITTING).paper);
  page.classList.remove("awaiting");
});

on("click", "[data-hand-in]", (button, event) => {
  const hasBlanks = boxesOf(button.form).some((box) => !box.readOnly && !box.value.trim());
  if (hasBlanks && !confirm(words.unanswered)) event.preventDefault();
});
on("click", "[data-abandon]", (_, event) => (confirm(words.abandon) ? keep(SITTING, null) : event.preventDefault()));
