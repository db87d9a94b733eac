// "Save offline". The service worker is registered only when that is pressed, since mobile data is dear.

import { each, inDigits, isStatic, root, tell, words } from "./page.js";

const workers = isStatic && navigator.serviceWorker;

function showSaved(button) {
  button.textContent = words.saved;
  button.ariaDisabled = "true";
  button.onclick = null;
}

async function save(button) {
  const label = button.textContent;
  button.onclick = null;
  workers.onmessage = ({ data }) => (button.textContent = `${words.saving} ${inDigits(Math.floor(100 * data))}%`);
  try {
    const { installing, waiting, active } = await workers.register(new URL("keeper.js", root), { updateViaCache: "none" });
    const keeper = installing ?? waiting ?? active;
    while (keeper.state !== "activated") {
      if (keeper.state === "redundant") throw new Error("not installed");
      await new Promise((resolve) => (keeper.onstatechange = resolve));
    }
    navigator.storage?.persist?.();
    showSaved(button);
  } catch {
    button.textContent = label;
    button.onclick = () => save(button);
    tell(words["not-saved"], 8);
  } finally {
    workers.onmessage = null;
  }
}

function offerUpdates(registration) {
  const offer = document.getElementById("new-edition");
  const watch = () => {
    if (registration.waiting) offer.hidden = false;
    registration.installing?.addEventListener("statechange", watch, { once: true });
  };
  offer.querySelector("button").onclick = () => {
    if (!registration.waiting) return location.reload(); // another tab has switched already
    workers.oncontrollerchange = () => location.reload();
    registration.waiting.postMessage("take over");
  };
  registration.onupdatefound = watch;
  watch();
  registration.update().catch(() => {}); // with no network, there is nothing newer to have
}

async function offerSaving() {
  const registration = await workers.getRegistration(root).catch(() => undefined);
  const isSaved = registration?.scope === root.href && registration.active;
  if (isSaved) offerUpdates(registration);
  each("[data-offline]", (button) => {
    button.hidden = false;
    button.onclick = () => save(button);
    if (isSaved) showSaved(button);
  });
}

if (workers) offerSaving(); // not awaited, or the page's other scripts would wait too
