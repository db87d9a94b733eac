"""Practise: one fresh question after another, with hints. The page carries all that there is to remember."""

import random
from collections.abc import Mapping
from typing import Any

import khata
from khata.locale import InputError, Message
from khata.practice import Question, chosen_calculations
from khata.practice.progress import Progress, from_json
from khata.practice.responses import SKIPPED
from khata.practice.responses import Response as Answered
from khata.sheet import LEVELS
from khata.web.forms import answers_in, by_topic, whole_number
from khata.web.messages import Request, Response, say
from khata.web.pages.progress import MOST_HISTORY
from khata.web.routing import route
from khata.web.views import page

_say = say.under("practise")


@route("practise/", "GET", "POST", most_bytes=MOST_HISTORY)
def practise(request: Request) -> Response:
    fields = request.fields()
    action = fields.get("do", "")
    if not fields.keys() & {"on", "calculation"}:
        return page(request, "practise.html", title=_say("title"), topics=by_topic(request.lang), levels=LEVELS)
    reason = None
    if action == "next" or "calculation" not in fields:
        question, reason = _next(fields)
    elif action == "trap":
        question = _with_trap(fields)
    else:
        named = fields["calculation"], fields.get("seed") or None, fields.get("level") or "medium"
        question = khata.question(*named, trap=fields.get("trap") or None)
    wishes = {"on": fields.get("on", ""), "want": fields.get("want", "")}
    identity = {"calculation": question.calculation, "level": question.level, "seed": str(question.seed)}
    identity |= {"trap": question.trap or "", **wishes}
    going = _going(question, {} if action in ("next", "trap") else fields, request.lang)
    title = question.solution.calculation.title
    return page(request, "question.html", title=title, question=question, identity=identity, reason=reason, **going)


def _next(fields: Mapping[str, str]) -> tuple[Question, Message | None]:
    """What the learner's history calls for; any question, if the page sent none."""
    among, level = chosen_calculations([fields.get("on", "")]), fields.get("want")
    among = [made for made in among if made.name != fields.get("calculation")] or among
    if not fields.get("history"):
        return khata.question(random.choice(among).name, level=level or "medium"), None
    chosen = Progress(from_json(fields["history"])).suggest(among)
    named = {"calculation": chosen.calculation.name, "level": level or chosen.level, "mistake": chosen.trap or ""}
    return _with_trap(named), chosen.message if len(among) > 1 or chosen.trap else None


def _with_trap(fields: Mapping[str, str]) -> Question:
    name, level = fields["calculation"], fields.get("level") or "medium"
    try:
        return khata.question(name, level=level, trap=fields.get("mistake") or None)
    except InputError:  # a slip, such as a lost sign, is no trap that a question can set
        return khata.question(name, level=level)


def _going(question: Question, fields: Mapping[str, str], lang: str) -> dict[str, Any]:
    """How far the learner has got with a question, and the attempt to record if they have just finished it."""
    action, working, hints = fields.get("do", ""), fields.get("working", ""), question.hints(lang)
    used = min(whole_number(fields, "hints", 0) + (action == "hint"), len(hints))
    answered, is_recorded = Answered(question, answers_in(fields)), bool(fields.get("recorded"))
    is_marked = action in ("mark", "solution")
    # A part left for later, or one that could not be read, is no verdict on the learner yet.
    is_over = action == "solution" or (is_marked and answered.verdict not in (SKIPPED, "unreadable"))
    report, error = None, ""
    if action == "working":
        try:
            report = khata.check(working, question.solution, asked=question.asked[-1])
        except InputError as refused:
            error = refused.text(lang)
    return {
        "action": action,
        "answered": answered,
        "marks": answered.marks.marks if is_marked else {},
        "hints": hints[:used],
        "has_more_hints": used < len(hints),
        "working": working,
        "report": report,
        "error": error,
        "is_recorded": is_recorded or is_over,
        "attempts": [answered.attempt(hints=used)] if is_over and not is_recorded else [],
    }
