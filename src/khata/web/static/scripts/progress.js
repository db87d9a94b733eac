// Move attempts between the learner's storage and the pages. Python judges them, and says what they add up to.

import { on, tell, words } from "./page.js";
import { attempts, record } from "./storage.js";

const fileOf = (form, kept) => JSON.stringify({ ...JSON.parse(form.elements.history.dataset.history), attempts: kept });

/** A progress file to schedule from. It needs neither the questions' numbers nor what was typed, so they stay here. */
export async function history(form) {
  const kept = await attempts().catch(() => []);
  return fileOf(form, kept.map((attempt) => ({ ...attempt, inputs: {}, answers: {} })));
}

/** Store the attempts that a response carries. Says whether that went well. */
export async function store(content) {
  try {
    for (const carrier of content.querySelectorAll("[data-record]")) await record(JSON.parse(carrier.dataset.record).attempts);
    return true;
  } catch {
    return false;
  }
}

on("click", "[data-export]", async (button) => {
  try {
    const kept = (await attempts()).sort((first, second) => first.time.localeCompare(second.time));
    const file = new Blob([fileOf(button.form, kept)], { type: "application/json" });
    Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: "khata-progress.json" }).click();
  } catch {
    tell(words["not-stored"], 8);
  }
});
