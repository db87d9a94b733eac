// What every script needs of the page: where it is, its sentences, and a way to listen and to speak.

export const page = document.documentElement;
export const main = document.querySelector("main");
export const root = new URL(page.dataset.root, location.href);
export const isStatic = "static" in page.dataset;
export const words = JSON.parse(document.body.dataset.words);

const notice = document.getElementById("notice");
let fading;

/** Show a sentence at the foot of the screen, for so many seconds or until the next. */
export function tell(sentence, seconds) {
  clearTimeout(fading);
  notice.textContent = sentence;
  if (seconds) fading = setTimeout(() => tell(""), seconds * 1000);
}

/** Listen on whatever matches a selector, now or after the content has been replaced. */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const found = event.target.closest?.(selector);
    if (found) handle(found, event);
  });
}

/** Prepare whatever matches a selector, now and each time content arrives. */
export function each(selector, prepare) {
  const within = (part) => part.querySelectorAll(selector).forEach((found) => prepare(found));
  document.addEventListener("khata:arrived", (event) => within(event.target));
  within(main);
}

export const inDigits = (number, least = 1) => number.toLocaleString(page.lang, { minimumIntegerDigits: least });
