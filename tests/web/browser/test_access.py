"""Every kind of page fits a phone, and has no serious finding from axe-core, and works by keyboard alone."""

import pytest
from playwright.sync_api import expect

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
    "teacher/",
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
# Against the page itself. axe-core does not judge the lettering of an SVG.
LEAST_CONTRAST = """() => {
  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  const lightness = (colour, opacity) => {
    Object.assign(pen, { fillStyle: colour, globalAlpha: opacity }).fillRect(0, 0, 1, 1);
    const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map((it) => ((it / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  return Math.min(...[...document.querySelectorAll(".picture text")].map((text) => {
    const { fill, opacity } = getComputedStyle(text);
    const ratio = lightness(getComputedStyle(document.body).backgroundColor, 1) / lightness(fill, opacity);
    return Math.max(ratio, 1 / ratio);
  }));
}"""


@pytest.mark.parametrize(("language", "theme"), [("bn", "light"), ("en", "dark")])
def test_no_page_is_too_wide_or_has_a_serious_finding(phone, local, axe, language, theme):
    page, findings = phone(local, color_scheme=theme), {}
    for path in PAGES:
        page.goto(f"{language}/{path}")
        page.evaluate(axe)
        findings[path] = page.evaluate(FINDINGS)
    assert not {path: found for path, found in findings.items() if found}


def test_nor_has_the_static_sites_first_page(phone, static, axe):
    page = phone(static)
    page.goto("bn/")
    expect(page.locator("[data-offline]")).to_be_visible()
    page.evaluate(axe)
    assert not page.evaluate(FINDINGS)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_lettering_of_pictures_is_legible(phone, served, theme):
    page = phone(served, color_scheme=theme)
    for name in ("graph", "sampling", "iou", "nms", "backprop", "diffusion", "attention"):
        page.goto(f"en/solve/{name}/")
        assert 4.5 <= page.evaluate(LEAST_CONTRAST) <= 21, name


def test_a_calculation_is_found_and_solved_by_keyboard_alone(page):
    def tab_to(selector):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.evaluate("(it) => document.activeElement.matches(it)", selector):
                return
        pytest.fail(f"Tab does not reach {selector}")

    page.goto("en/solve/")
    tab_to("[type=search]")
    page.keyboard.type("compute")
    tab_to('[href="training-compute/"]')
    with page.expect_navigation():
        page.keyboard.press("Enter")
    for name, value in {"params": "1001", "tokens": "7"}.items():
        tab_to(f"[name={name}]")
        page.keyboard.press("Control+A")
        page.keyboard.type(value)
    page.keyboard.press("Enter")
    expect(page.locator(".khata-working")).to_contain_text("42,042")
    tab_to("[data-stepping]")
    page.keyboard.press("Space")
    expect(page.locator(".khata-entry:visible")).to_have_count(1)


def test_a_term_explains_itself_on_a_tap(phone, address):
    page = phone(address, has_touch=True)
    page.goto("bn/book/5/")
    page.locator(".term").first.tap()
    expect(page.locator(".meaning").first).to_be_in_viewport()


def test_the_formula_sheet_prints_on_one_page(page):
    page.emulate_media(color_scheme="dark")
    page.goto("bn/book/formulas/")
    page.evaluate("document.fonts.ready")
    assert page.pdf(format="A4").count(b"/Type /Page\n") == 1
