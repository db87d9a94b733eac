"""Every kind of page fits a phone, and has no serious finding from axe-core, with everything unfolded."""

import pytest

PAGES = [
    "",
    "book/1/",
    "book/7/",
    "book/formulas/",
    "book/glossary/",
    "book/assistant/",
    "book/quiz/",
    "solve/",
    "solve/attention/",
    "solve/bpe/",
    "solve/conv/?size=wide",
    "model/",
    "see/",
    "check/?calculation=conv&size=9&kernel=3&do=check&working=Size%0A9-3%3D5%0A5%2B1%3D6%0A2*3%3D6",
    "practise/",
    "practise/?calculation=conv&seed=1&do=mark&hints=2&answer.output_size=1",
    "exam/",
    "exam/?paper=fresh&seed=1",
    "exam/?paper=book&do=finish&0.output_size=1",
    "progress/",
    "nowhere/",
]
FINDINGS = """async () => {
  for (const details of document.querySelectorAll("details")) details.open = true;
  await document.fonts.ready;
  await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  const { violations } = await axe.run({ resultTypes: ["violations"], preload: false });
  const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  const wide = document.documentElement.scrollWidth > innerWidth ? ["too wide"] : [];
  return [...wide, ...serious.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`)];
}"""


@pytest.mark.parametrize(("language", "theme"), [("bn", "light"), ("en", "dark")])
def test_no_page_is_too_wide_or_has_a_serious_finding(phone, served, axe, language, theme):
    page, findings = phone(served, color_scheme=theme), {}
    for path in PAGES:
        page.goto(f"{language}/{path}")
        page.evaluate(axe)
        findings[path] = page.evaluate(FINDINGS)
    assert not {path: found for path, found in findings.items() if found}


def test_the_formula_sheet_prints_on_a_few_pages(phone, served):
    page = phone(served, color_scheme="dark")
    page.goto("bn/book/formulas/")
    page.evaluate("document.fonts.ready")
    assert 1 <= page.pdf(format="A4").count(b"/Type /Page\n") <= 4
