"""The two papers: the timed exam, and the self-test. Neither page holds an answer until it is handed in."""

import secrets
from collections.abc import Mapping
from typing import Any

from khata.graph.printer import plain
from khata.practice import Question, book
from khata.practice.exams import book_exam, fresh_exam
from khata.practice.responses import Response as Answered
from khata.web.forms import answers_in, by_topic, whole_number
from khata.web.messages import Request, Response, say
from khata.web.routing import route
from khata.web.views import page

COUNT = 8


@route("exam/", "GET", "POST")
def exam(request: Request) -> Response:
    fields, lang, title = request.fields(), request.lang, say.under("exam")("title")
    if "paper" not in fields:
        timed, topics = book.timed_set(lang), by_topic(lang)
        return page(request, "exam.html", title=title, timed=timed, topics=topics, count=COUNT)
    if fields["paper"] == "book":
        paper, identity = book_exam(lang), {"paper": "book"}
    else:
        subjects = ",".join(subject for name, subject in request.pairs() if name == "on")
        count, level = whole_number(fields, "count", COUNT), fields.get("level") or "medium"
        seed = fields.get("seed") or secrets.token_hex(8)
        paper = fresh_exam([subjects], count, level, seed)
        identity = {"paper": "fresh", "on": subjects, "count": str(count), "level": level, "seed": seed}
    if fields.get("do") != "finish":
        return page(request, "paper.html", title=paper.title, paper=paper, identity=identity)
    script = paper.marked([answers_in(fields, str(n)) for n in range(len(paper.questions))])
    return page(request, "script.html", title=paper.title, script=script)


@route("book/quiz/", "GET", "POST")
def quiz(request: Request) -> Response:
    test, fields, is_marked = book.self_test(request.lang), request.fields(), request.method == "POST"
    questions = [item.question() for item in test.items]
    picked = [_picked(fields, f"item.{n}", len(question.choices)) for n, question in enumerate(questions)]
    order = [_picked(fields, f"place.{n}", len(test.ordering.steps)) for n in range(len(test.ordering.steps))]
    chosen = [(question, n) for question, n in zip(questions, picked, strict=True) if n is not None]
    right = sum(question.choices[n].right for question, n in chosen) + (order == test.ordering.right)
    attempts = [_answered(question, n).attempt(source="quiz") for question, n in chosen]
    shown: dict[str, Any] = {
        "items": list(zip(test.items, questions, picked, strict=True)),
        "order": order,
        "right": right,
    }
    return page(request, "quiz.html", title=test.title, test=test, is_marked=is_marked, attempts=attempts, **shown)


def _picked(fields: Mapping[str, str], name: str, among: int) -> int | None:
    return n if (n := whole_number(fields, name, among)) < among else None


def _answered(question: Question, choice: int) -> Answered:
    return Answered(question, {question.asked[-1]: plain(question.written(question.choices[choice], "en"))})
