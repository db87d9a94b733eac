"""The pages as a browser with no scripts gets them."""

import gzip
import html
import json
import re
from urllib.parse import parse_qsl, urljoin, urlsplit

import pytest

import khata
from khata.graph.printer import plain
from khata.practice import book
from khata.practice.progress import Attempt, from_json, to_json
from khata.web import assets, routing
from khata.web.app import respond
from khata.web.messages import Request, Response, Site

MARKUP = "<img src=x onerror=alert(1)>\"'</textarea>"


def text(response):
    return response.body.decode()


def hidden(response):
    found = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', text(response))
    return {name: html.unescape(value) for name, value in found}


def recorded(response):
    found = re.search(r'data-record="([^"]*)"', text(response))
    return from_json(html.unescape(found[1])) if found else []


def test_every_page_is_light_and_links_only_to_what_is_there():
    site = Site("edition", is_static=True)
    paths = ["", *routing.page_paths(site)]
    pages = {path: respond(Request("GET", path, site=site)) for path in paths}
    there = {*paths, *(f"edition/{name}" for name in assets.own_files())}
    for path, response in pages.items():
        assert response.status == 200, path
        assert len(gzip.compress(response.body + b"".join(assets.own_files().values()), 1)) < 100_000, path
        assert not re.search(r" style=\"|<style|<script>| on\w+=\"", text(response)), path
        ids = re.findall(r' id="([^"]*)"', text(response))
        assert len(ids) == len(set(ids)), path
        for link in set(re.findall(r' (?:href|src|action)="([^"]*)"', text(response))):
            address = urlsplit(urljoin(f"http://host/sub/{path}", html.unescape(link)))
            target = address.path.removeprefix("/sub/")
            assert address.netloc == "host" and target in there, (path, link)
            assert not address.fragment or f'id="{address.fragment}"' in text(pages[target]), (path, link)


def test_a_form_escapes_what_is_typed_and_blames_its_field(get, calculation):
    assert not calculation.kinds.keys() & {"calculation", "working", "asked", "shown", "do"}  # the Check page's own
    for name in calculation.kinds:
        response = get(f"en/solve/{calculation.name}/", **{**calculation.example, name: MARKUP})
        assert response.status in (200, 400) and "<img" not in text(response)
        if response.status == 400 and calculation.kinds[name].options:
            assert f'id="input-{name}-error"' in text(response)


def test_every_bad_field_is_pointed_out_at_once(get):
    page = text(get("bn/solve/conv/", size="wide", kernel="-3"))
    assert 'id="input-size-error"' in page and 'id="input-kernel-error"' in page


@pytest.mark.parametrize(
    "path", ["check/", "model/", "see/", "practise/", "exam/", "progress/", "book/2/", "book/quiz/"]
)
def test_no_field_of_any_page_is_taken_as_markup_or_breaks_it(post, path):
    usual = {"do": "check", "working": "1 + 1 = 3", "problem": "2.2", "part": "a", "paper": "fresh", "count": "1"}
    names = "working calculation shown asked config known program values on want seed level trap hints count history"
    for name in [*names.split(), "name", "file", "problem", "part", "net.loss", "item.0", "answer.x", "0.x"]:
        response = post(f"en/{path}", {**usual, name: MARKUP})
        assert response.status in (200, 400) and "<img" not in text(response), name


def test_every_answer_box_of_the_book_takes_its_own_answer(post):
    for _, links in book.contents("en").chapters:
        for problem in (book.problem(link.name, "en") for link in links):
            for part in (part for part in problem.parts if part.workings):
                given = {
                    f"{working.name}.{ask.result}": json.dumps(working.solution[ask.result], ensure_ascii=False)
                    for working in part.workings
                    for ask in working.asks
                }
                fields = {"problem": problem.link.name, "part": part.name, **given}
                marked = text(post(f"en/book/{problem.link.name.partition('.')[0]}/", fields))
                assert marked.count('class="verdict right"') == len(given), fields


def test_a_bare_number_is_in_the_unit_that_the_book_asks_for(post):
    [working] = book.problem("5.6", "en").parts[0].workings
    marked = post("en/book/5/", {"problem": "5.6", "part": "a", f"{working.name}.bytes": "6"})
    assert 'class="verdict right"' in text(marked)


def test_an_unexplained_answer_leads_to_checking_the_same_problem(get, post):
    for _, links in book.contents("en").chapters:
        for problem in (book.problem(link.name, "en") for link in links):
            part = next(part for part in problem.parts if part.workings)
            working, chapter = part.workings[0], problem.link.name.partition(".")[0]
            fields = {"problem": problem.link.name, "part": part.name}
            marked = post(f"en/book/{chapter}/", fields | {f"{working.name}.{working.asks[0].result}": "-98765.4321"})
            assert marked.status == 200
            for query in re.findall(r'check/\?([^"]*)"', text(marked)):
                inputs = dict(parse_qsl(html.unescape(query)))
                assert get("en/check/", **inputs).status == 200
                name, asked = inputs.pop("calculation"), inputs.pop("asked")
                assert str(khata.solve(name, **inputs)[asked]) == str(working.solution[asked])
    assert "check/?" in text(marked)


def test_search_reads_both_languages(get):
    found = lambda search: re.findall(r'"><a href="([\w-]+)/">', text(get("en/solve/", search=search)))  # noqa: E731
    assert "kv-cache" in found("KV cache") and "conv" not in found("KV cache")
    assert "kv-cache" in found("cache-এর")


def test_a_question_is_answered_hinted_and_recorded_once(get, post, calculation):
    asked = get("en/practise/", calculation=calculation.name, seed="5")
    question, state = khata.question(calculation.name, "5"), hidden(asked)
    answers = {f"answer.{name}": plain(question.answer(name, "en")) for name in question.asked}
    state = hidden(post("en/practise/", {**state, "do": "hint"}))
    marked = post("en/practise/", {**state, **answers, "do": "mark"})
    [attempt] = recorded(marked)
    assert (attempt.verdict, attempt.hints, attempt.calculation) == ("right", 1, calculation.name)
    shown = post("en/practise/", {**hidden(marked), **answers, "do": "solution"})
    assert "khata-working" in text(shown) and not recorded(shown)


def test_a_mistake_is_followed_by_the_same_trap_and_scheduled_again(get, post):
    question = khata.question("kv-cache", "1", trap="k-and-v-counted-once")
    wrong = next(choice for choice in question.choices if choice.mistake == question.trap)
    state = hidden(get("en/practise/", calculation="kv-cache", seed="1", trap=question.trap))
    answer = {f"answer.{question.asked[-1]}": plain(question.written(wrong, "en"))}
    marked = post("en/practise/", {**state, **answer, "do": "mark"})
    again = hidden(post("en/practise/", {**hidden(marked), "do": "trap"}))
    assert again["trap"] == question.trap and again["seed"] != "1"
    old = [attempt._replace(time=attempt.time - 86_400_000) for attempt in recorded(marked)]
    due = hidden(post("en/practise/", {"on": "", "do": "next", "history": to_json(old)}))
    assert (due["calculation"], due["trap"]) == ("kv-cache", question.trap)


def test_an_exam_holds_no_answer_until_it_is_handed_in(post):
    paper = post("en/exam/", {"paper": "fresh", "on": ["kv-cache", "lora"], "count": "২", "seed": "s"})
    assert "khata-working" not in text(paper) and "verdict" not in text(paper)
    questions = khata.practice.chosen_questions(["kv-cache", "lora"], 2, "medium", "s")
    answers = {f"0.{name}": plain(questions[0].answer(name, "en")) for name in questions[0].asked}
    assert not any(answer in text(paper) for answer in answers.values())
    script = post("en/exam/", {**hidden(paper), **answers})
    assert "1 of 2 right" in text(script) and [it.source for it in recorded(script)] == ["exam"]


def test_the_self_test_records_what_it_marks(post):
    test = book.self_test("en")
    choices = [item.question().choices for item in test.items]
    fields = {f"item.{n}": [it.right for it in offered].index(True) for n, offered in enumerate(choices)}
    marked = post("en/book/quiz/", fields | {f"place.{n}": step for n, step in enumerate(test.ordering.right)})
    assert f"{len(choices) + 1} of {len(choices) + 1} right" in text(marked)
    assert [attempt.verdict for attempt in recorded(marked)] == ["right"] * len(choices)


def test_merging_hands_back_only_what_is_new(post):
    old, new = (Attempt.new("conv", {"size": 2**60}, verdict="right") for _ in range(2))
    fields = {"history": to_json([old]), "name": "mine.json"}
    assert recorded(post("en/progress/", {**fields, "file": to_json([old, new])})) == [new]
    refused = post("en/progress/", {**fields, "file": "{}"})
    assert "mine.json" in text(refused) and not recorded(refused)


def test_near_addresses_are_sent_on_and_others_are_not_found(get):
    assert dict(get("en/solve/conv", size="5").headers)["Location"] == "../../en/solve/conv/?size=5"
    assert dict(get("check").headers)["Location"] == "en/check/"
    for path in ("en/solve/nothing/", "en/solve/*/", "en/book/11/", "fr/", "en/api/solve", "api/", "/", "en//"):
        assert get(path).status in (302, 404), path
    assert get("api/solve").status == 405


@pytest.mark.parametrize(
    ("where", "offered"), [("anywhere", [1, 1, 1]), ("served", [0, 1, 1]), ("loopback", [0, 0, 1])]
)
def test_a_page_can_be_kept_to_a_server_or_to_loopback(monkeypatch, where, offered):
    monkeypatch.setitem(routing.ROUTES, "extra/", None)
    routing.route("extra/", where=where, menu="exam")(lambda request: Response(b""))
    sites = [Site(is_static=True), Site(), Site(is_local=True)]
    assert [respond(Request("GET", "bn/extra/", site=site)).status == 200 for site in sites] == offered
    assert ["extra/" in text(respond(Request("GET", "bn/", site=site))) for site in sites] == offered
