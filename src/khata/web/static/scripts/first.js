// What must happen before the first paint: the learner's theme, and at the site's front door, their language.
{
  const page = document.documentElement;
  page.classList.add("js");
  // A static page holds the example; the problem in the address replaces it, and the two must not be confused.
  if ("static" in page.dataset && location.search) page.classList.add("awaiting");
  try {
    const chosen = JSON.parse(localStorage.getItem("khata.1.settings")) ?? {};
    if (chosen.theme) page.dataset.theme = chosen.theme;
    const lang = chosen.lang ?? (navigator.language.startsWith("bn") ? "bn" : page.lang);
    if (!page.dataset.path && lang !== page.lang) location.replace(`${lang}/`);
  } catch {
    // Storage is forbidden here, and the defaults will do.
  }
}
