"""The static site with no network, and when it is published again."""

import re
import shutil

from playwright.sync_api import expect

import khata
from khata.web import runtime

# In the browser's own Python, whose NumPy is newer and whose default integers have 32 bits.
SWEEP = """async (requests) => {
  const { Python } = await import(new URL("python.js", document.querySelector("script[type=module]").src));
  const python = new Python("app");
  await python.ready;
  return Promise.all(requests.map(([path, query]) => python.call("answer", "GET", path, query, "")));
}"""


def test_saved_offline_everything_works_and_an_update_fetches_only_what_changed(phone, exported, hosting, tmp_path):
    folder = shutil.copytree(exported, tmp_path / "course" / "khata")
    with hosting(folder) as (address, asked):
        page = phone(address)
        page.goto("en/")
        assert not any(runtime.FOLDER in path or "keeper" in path for path in asked)
        page.get_by_role("button", name=re.compile(r"Save offline \(\d+ MB\)")).click()
        expect(page.get_by_text("Saved for offline use")).to_be_visible()

        habits, keeper = folder / "en/book/habits/index.html", folder / "keeper.js"
        habits.write_bytes(habits.read_bytes().replace(b"<h1>", b"<h1>Revised: "))
        keeper.write_bytes(keeper.read_bytes().replace(b'"en/book/habits/": "', b'"en/book/habits/": "new'))
        asked.clear()
        page.goto("en/book/2/")
        expect(page.get_by_text("A new edition")).to_be_visible()
        assert {path.removeprefix("/course/khata/") for path in asked} == {"keeper.js", "en/book/habits/"}

    page.context.set_offline(True)
    page.goto("en/book/habits/")
    expect(page.locator("h1")).not_to_contain_text("Revised")
    page.get_by_role("button", name="Switch to it").click()
    expect(page.locator("h1")).to_contain_text("Revised")
    page.goto("bn/solve/conv/?size=227&kernel=11&stride=4")
    expect(page.locator("[name=size]")).to_have_value("227")
    expect(page.locator(".khata-working")).to_contain_text("55")
    page.locator("details:has([data-run]) summary").click()
    page.locator("[data-run]").click()
    expect(page.locator(".output")).to_contain_text("55")
    assert page.evaluate("document.fonts.load('1em \"Noto Serif Bengali\"', 'খ').then((found) => found.length)")
    page.goto("en/check/")
    page.fill("#working", "2 x 3 = 7")
    page.get_by_role("button", name="Check the working").click()
    expect(page.locator(".report.wrong")).to_be_visible()
    page.goto("en/practise/")
    page.get_by_role("button", name="Start practising").click()
    expect(page.locator(".answer input").first).to_be_visible()


def test_the_browsers_python_sets_and_solves_every_calculation_as_the_server_does(phone, static, get):
    page = phone(static)
    page.goto("en/")
    names = [calculation.name for calculation in khata.calculations()]
    asked = {"seed": "7", "level": "hard", "do": "solution"}
    query = "&".join(f"{key}={value}" for key, value in asked.items())
    answers = page.evaluate(SWEEP, [["bn/practise/", f"calculation={name}&{query}"] for name in names])
    worked = re.compile(r'<section class="khata-section khata-givens">.*?khata-working">.*?</section>', re.S)
    for name, theirs in zip(names, answers, strict=True):
        ours = get("bn/practise/", calculation=name, **asked).body.decode()
        assert worked.search(theirs) and worked.search(theirs)[0] == worked.search(ours)[0], name
