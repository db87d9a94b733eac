// Show a solution, or a graph's two passes, one step at a time: by button, by slider or by the arrow keys.

import { each, on } from "./page.js";

/** Wire up a stepper's controls to `show(n)`, for n from 0 to `last`. */
function control(stepper, last, show) {
  const slider = stepper.querySelector(".controls input");
  const [back, next] = stepper.querySelectorAll("[data-step]");
  const go = (n) => {
    slider.value = n;
    // Not `disabled`, which would drop the keyboard's focus at either end.
    back.ariaDisabled = slider.valueAsNumber === 0;
    next.ariaDisabled = slider.valueAsNumber === last;
    show(slider.valueAsNumber);
  };
  slider.max = last;
  slider.oninput = () => go(slider.value);
  back.onclick = next.onclick = ({ currentTarget }) => go(slider.valueAsNumber + Number(currentTarget.dataset.step));
  stepper.onkeydown = (event) => {
    const change = { ArrowLeft: -1, ArrowRight: 1, Home: -last, End: last }[event.key];
    if (!change || event.altKey || event.target.matches("input, .picture")) return;
    event.preventDefault();
    go(slider.valueAsNumber + change);
  };
  go(0);
}

on("click", "[data-stepping]", (button) => {
  const stepper = button.closest("[data-stepper]");
  const steps = [...stepper.querySelectorAll(".khata-entry")];
  const isOn = stepper.classList.toggle("stepping");
  const show = (n) =>
    steps.forEach((step, place) => {
      step.hidden = place > n;
      step.classList.toggle("current", isOn && place === n);
    });
  button.ariaPressed = isOn;
  button.nextElementSibling.ariaLive = isOn ? "polite" : null;
  if (isOn) {
    control(stepper, steps.length - 1, (n) => {
      show(n);
      steps[n].scrollIntoView({ block: "nearest" });
    });
    stepper.querySelector('[data-step="1"]').focus();
  } else {
    stepper.onkeydown = null;
    show(steps.length);
  }
});

each("[data-graph]:has(.frames)", (graph) => {
  const frames = [...graph.querySelectorAll(".frames > li")];
  const picture = graph.querySelector(".picture");
  control(graph, frames.length - 1, (n) => {
    const { number, lit, pass } = frames[n].dataset;
    const ids = lit.split(" ");
    graph.dataset.pass = pass;
    frames.forEach((frame, place) => frame.classList.toggle("current", place === n));
    for (const part of picture.querySelectorAll("[data-frame]")) part.classList.toggle("later", +part.dataset.frame > +number);
    for (const part of picture.querySelectorAll("[data-id]")) {
      part.classList.toggle("lit", ids.includes(part.dataset.id));
      part.classList.toggle("focal", ids[0] === part.dataset.id && number !== "0");
    }
    const [node, view] = [picture.querySelector(`[data-id="${ids[0]}"]`), picture].map((it) => it?.getBoundingClientRect());
    if (node) picture.scrollBy({ left: node.left + node.width / 2 - view.left - view.width / 2 });
  });
});

// Whatever scrolls sideways must be within the keyboard's reach.
const reach = new ResizeObserver((lines) => {
  for (const { target } of lines) if (target.scrollWidth > target.clientWidth + 1) target.tabIndex = 0;
});
each(".khata-line", (line) => reach.observe(line));
