"""Each part of the app as a learner uses it. A test that takes `page` runs on the server and on the static site."""

import json
import re
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

import khata
from khata.cli import run
from khata.graph.printer import plain
from khata.models import known_models
from khata.practice import book, chosen_questions
from khata.practice.progress import Attempt, from_json, to_json


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def test_reading_needs_no_python_until_an_answer_is_marked(page):
    asked = []
    page.context.on("request", lambda request: asked.append(request.url))
    page.goto("")
    page.get_by_role("link", name="The perceptron rule").click()
    page.wait_for_url("**/#problem-2.1")  # until it has loaded, the page may still move the focus there
    page.locator(".term").first.focus()
    expect(page.locator(".meaning").first).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator(".meaning").first).to_be_hidden()
    page.get_by_label("Weights that are all zero").check()
    expect(page.locator(".why:visible")).to_contain_text("Right.")

    part = page.locator('[id="part-2.2a"]')
    expect(part.locator("math").first).to_be_hidden()
    part.locator("summary").click()
    press(part, "One step at a time")
    for key, steps in [("ArrowRight", 2), ("ArrowRight", 3), ("ArrowLeft", 2), ("Home", 1)]:
        page.keyboard.press(key)
        expect(part.locator(".khata-entry:visible")).to_have_count(steps)
    assert not any("pyodide" in address for address in asked)

    part.locator('[name="net.z1"]').fill("০.১, -০.৪")
    part.locator('[name="net.loss"]').fill("5")
    page.keyboard.press("Enter")
    expect(part.locator(".verdict.right")).to_have_count(1)
    expect(part.locator(".verdict.wrong")).to_have_count(1)
    page.locator('[id="problem-2.2"]').get_by_role("link", name="Same problem, new numbers").click()
    expect(page).to_have_url(re.compile("calculation=backprop"))


def test_solving_sharing_and_copying(page):
    page.goto("en/solve/")
    page.get_by_role("searchbox").fill("training flops")
    expect(page.locator('a[href="conv/"]')).to_be_hidden()
    page.get_by_role("searchbox").fill("compute")
    page.locator('a[href="training-compute/"]').click()
    page.wait_for_url("**/training-compute/")
    page.fill("[name=params]", "many")
    page.keyboard.press("Enter")
    expect(page.locator("#input-params-error")).to_be_visible()
    expect(page.locator("[name=params]")).to_be_focused()
    for name, value in {"params": str(2**53 + 1), "tokens": "৩"}.items():
        page.fill(f"[name={name}]", value)
    page.keyboard.press("Enter")
    exact = f"{18 * (2**53 + 1):,}"
    expect(page.locator(".khata-working")).to_contain_text(exact)
    page.go_back()
    expect(page.locator("#input-params-error")).to_be_visible()
    page.go_forward()
    expect(page.locator(".khata-working")).to_contain_text(exact)

    for name, telltale in [("LaTeX", r"\\begin"), ("Markdown", "^#"), ("NumPy", r"print\(")]:
        page.get_by_text(f"as {name}").click()
        press(page.locator("details", has_text=f"as {name}"), "Copy")
        expect(page.locator("#notice")).to_have_text("Copied.")
        page.locator("[name=tokens]").clear()
        page.keyboard.press("Control+V")
        expect(page.locator("[name=tokens]")).to_have_value(re.compile(telltale))
    press(page, "Run")
    expect(page.locator(".output")).to_contain_text(exact.replace(",", ""))

    page.get_by_role("link", name="বাংলা").click()
    expect(page.locator(".khata-solution[lang=bn] .khata-working")).to_contain_text(exact)


def test_sizing_a_model(page, tmp_path):
    page.goto("en/model/")
    page.select_option("#known", "gpt2")
    press(page, "Size it")
    expect(page.locator(".khata-working")).to_contain_text("124,439,808")
    assert "known=gpt2" in page.url
    (tmp_path / "config.json").write_text("\ufeff" + json.dumps(known_models()["mistral-7b"]), encoding="utf-8")
    page.set_input_files("[type=file]", tmp_path / "config.json")
    expect(page.locator("#config")).to_have_value(re.compile("mistral"))
    press(page, "Size it")
    expect(page.locator(".khata-working")).to_contain_text(f"{khata.model('mistral-7b')['params']:,}")


def test_stepping_through_a_typed_graph(page):
    page.goto("en/see/")
    page.fill("[name=program]", "L = a*b + a")
    page.fill("[name=values]", "a=3 b=4")
    page.keyboard.press("Enter")
    node = page.locator('.khata-node[data-name="a"]')
    expect(node).to_have_class(re.compile("lit"))
    expect(node.locator(".khata-gradient")).to_be_hidden()
    press(page, "Next")
    expect(page.locator(".frames li:visible")).to_contain_text("Forward pass")
    page.keyboard.press("End")
    expect(page.locator(".frames li:visible")).to_contain_text("Backward pass")
    expect(node.locator(".khata-gradient")).to_be_visible()
    expect(node.locator(".khata-gradient")).to_have_text("← 5")


def test_pictures_are_where_they_teach(page):
    drawn = {"sampling": "bars .khata-cut", "attention": "heatmap", "warmup-cosine": "sweep", "diffusion": "curve"}
    for name, part in (drawn | {"iou": "boxes", "backprop": "network"}).items():
        page.goto(f"en/solve/{name}/")
        expect(page.locator(f"svg.khata-{part}").first).to_be_attached()
    page.goto("en/book/2/")
    page.locator(".solution:has(.khata-dead) summary").first.click()
    expect(page.locator(".khata-dead").first).to_be_visible()


def test_checking_a_working(page):
    page.goto("en/check/")
    page.fill("#working", "\n<b>Cache</b>\n2 x 24 x 2048 x 2 = 196,806")
    press(page, "Check the working")
    expect(page.locator(".report .first .number")).to_have_text("3")
    expect(page.locator(".report")).to_contain_text("<b>Cache</b>")
    expect(page.locator(".report")).to_contain_text("Read as")
    expect(page.locator(".report")).not_to_contain_text(re.compile("196,?608"))
    press(page, "Show the right values")
    expect(page.locator(".report")).to_contain_text(re.compile("196,?608"))
    expect(page.locator(".report .first .number")).to_have_text("3")

    page.get_by_text("against a problem").click()
    page.select_option("#calculation", "conv")
    for name, value in {"size": "32", "kernel": "5", "stride": "1", "padding": "2"}.items():
        page.fill(f"[name={name}]", value)
    page.select_option("#asked", "output_size")
    page.fill("#working", "(32 + 2 - 5)/1 + 1 = 30")
    press(page, "Check the working")
    expect(page.locator(".report.wrong")).to_be_visible()
    page.reload()
    expect(page.locator("#working")).to_have_value("(32 + 2 - 5)/1 + 1 = 30")


def test_practising_and_carrying_progress_to_the_terminal_and_back(page, tmp_path):
    page.goto("en/practise/")
    page.select_option("#on", "kv-cache")
    press(page, "Start practising")
    expect(page).to_have_url(re.compile("seed="))
    named = dict(parse_qsl(urlsplit(page.url).query))
    question = khata.question("kv-cache", named["seed"], named["level"])
    press(page, "Hint")
    expect(page.locator(".hint")).to_have_count(1)
    for name in question.asked:
        page.fill(f'[name="answer.{name}"]', plain(question.answer(name, "en")))
    page.keyboard.press("Enter")
    expect(page.locator(".verdict.right")).to_have_count(len(question.asked))
    press(page, "Next question")
    expect(page.locator(".verdict")).to_have_count(0)
    expect(page.locator("h1")).to_be_focused()
    expect(page.locator("h1")).to_be_in_viewport()

    page.goto("en/progress/")
    expect(page.locator(".lead")).to_contain_text("1 attempt, 1 right")
    theirs = Attempt.new("training-compute", {"params": 2**60 + 1, "tokens": 1}, verdict="wrong")
    (tmp_path / "theirs.json").write_text(to_json([theirs]))
    for said in ("1 new attempt", "0 new attempts"):
        page.set_input_files("[type=file]", tmp_path / "theirs.json")
        expect(page.locator(".verdict")).to_contain_text(said)
    with page.expect_download() as download:
        press(page, "Save to a file")
    mine, merged = from_json(download.value.path().read_bytes())
    assert (mine.inputs, mine.hints, merged) == (question.inputs, 1, theirs)
    assert run(["progress", "--merge", str(download.value.path())]) == 0


def test_the_self_test_and_its_ordering_question(page):
    test = book.self_test("en")
    page.goto("en/book/quiz/")
    right = [choice.right for choice in test.items[0].question().choices].index(True)
    page.check(f'[name="item.0"][value="{right}"]')
    for place, step in enumerate(test.ordering.right):
        page.select_option(f'[name="place.{place}"]', str(step))
    press(page, "Check")
    expect(page.locator(".score")).to_have_text(f"2 of {len(test.items) + 1} right.")


def test_the_exam_survives_a_reload_and_ends_on_time(page):
    page.clock.install()
    page.goto("en/exam/")
    press(page, "Start the clock")
    first = book.timed_set("en").items[0]
    page.locator(".answer input").first.fill(answer := str(first.solution[first.asked[0]]))
    page.keyboard.press("Enter")
    page.clock.fast_forward("05:00")
    page.reload()
    expect(page.locator(".answer input").first).to_have_value(answer)
    assert int(page.get_by_role("timer").inner_text().partition(":")[0]) < book.timed_set("en").minutes - 4
    expect(page.locator(".khata-solution, .verdict")).to_have_count(0)
    page.clock.fast_forward("59:00")
    expect(page.locator(".score")).to_contain_text("1 of 8 right")
    page.reload()
    expect(page.get_by_role("heading", name="A fresh paper")).to_be_visible()


def test_a_fresh_paper_asks_before_blanks_are_handed_in_and_its_mistakes_are_practised(page):
    page.goto("en/exam/?paper=fresh&on=kv-cache&count=2&seed=1")
    question = chosen_questions(["kv-cache"], 2, "medium", "1")[0]
    wrong = next(choice for choice in question.choices if choice.mistake)
    page.fill(f'[name="0.{question.asked[-1]}"]', plain(question.written(wrong, "en")))
    with page.expect_event("dialog") as asking:
        page.once("dialog", lambda dialog: dialog.dismiss())
        press(page, "Hand in")
    assert "still blank" in asking.value.message
    page.once("dialog", lambda dialog: dialog.accept())
    press(page, "Hand in")
    expect(page.locator(".verdict.wrong")).to_contain_text("A known mistake")
    page.goto("en/progress/")
    page.get_by_role("link", name="Practise it").click()
    expect(page).to_have_url(re.compile(f"trap={wrong.mistake}"))


def test_running_editing_and_stopping_python(page):
    page.clock.install()
    page.goto("en/book/2/")
    problem = page.locator('[id="problem-2.2"]')
    problem.get_by_text("Check it in NumPy").click()
    code, output = problem.locator(".listing textarea"), problem.locator(".output")
    press(problem, "Run")
    expect(output).to_contain_text("0.32")
    code.fill("print('<b>', end='')\n1/0")
    press(problem, "Run")
    expect(output).to_contain_text(re.compile("<b>.*ZeroDivisionError", re.S))
    code.fill("while True: print('more')")
    for end, said in [(lambda: press(problem, "Stop"), "Stopped."), (lambda: page.clock.fast_forward(21_000), "limit")]:
        press(problem, "Run")
        expect(output).to_contain_text("more")
        end()
        expect(output).to_contain_text(said)


def test_run_says_what_to_do_without_the_runtime(phone, serving, tmp_path):
    with serving(tmp_path, "--workers", "1") as (address, _):
        page = phone(address)
        page.goto("en/solve/conv/")
        page.get_by_text("Run or copy it as NumPy").click()
        press(page, "Run")
        expect(page.locator(".output")).to_contain_text("khata runtime install")
    page.fill("[name=size]", "77")
    press(page, "Solve")
    expect(page.locator("#notice")).to_contain_text("did not answer")
    expect(page.locator("[name=size]")).to_have_value("77")


def test_reading_and_solving_need_no_scripts_when_served(phone, served):
    page = phone(served, java_script_enabled=False)
    page.goto("bn/solve/training-compute/")
    page.fill("[name=params]", "১০০১")
    page.fill("[name=tokens]", "7")
    page.keyboard.press("Enter")
    expect(page.locator(".khata-working")).to_contain_text("42,042")
    page.goto("en/book/2/")
    page.locator('[id="part-2.2a"] summary').click()
    expect(page.locator('[id="part-2.2a"] math').first).to_be_visible()
    page.locator('[id="part-2.2a"] [name="net.loss"]').fill("0.32")
    page.keyboard.press("Enter")
    expect(page.locator(".verdict")).to_contain_text("Right.")


def test_theme_and_language_are_remembered(page):
    page.goto("en/book/glossary/")
    paper = lambda: page.evaluate("getComputedStyle(document.body).backgroundColor")  # noqa: E731
    light = paper()
    press(page, "Light or dark")
    page.get_by_role("link", name="বাংলা").click()
    expect(page).to_have_url(re.compile("bn/book/glossary/$"))
    page.goto("", wait_until="commit")
    expect(page).to_have_url(re.compile("bn/$"))
    expect(page.locator("h1")).to_be_visible()
    assert paper() != light
