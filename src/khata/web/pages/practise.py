"""Practise: one fresh question after another, with hints. The page carries all that there is to remember."""

from collections.abc import Mapping
from random import randrange
from typing import Any

import khata
from khata.locale import InputError
from khata.practice import Question
from khata.practice.progress import Progress, from_json
from khata.practice.responses import SKIPPED
from khata.practice.responses import Response as Answered
from khata.practice.turns import Turn, by_progress, in_rotation, to_practise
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
        return page(request, "practise.html", title=_say("title"), topics=by_topic(request.lang))
    if action == "next" or "calculation" not in fields:
        question, reason, _ = _next(fields)
    else:
        named = fields["calculation"], fields.get("seed") or None, fields.get("level") or "medium"
        turn = Turn(khata.question(*named, trap=fields.get("trap") or None))
        question, reason, _ = (turn.with_trap(fields.get("mistake", "")) or turn) if action == "trap" else turn
    wishes = {"on": fields.get("on", ""), "want": fields.get("want", "")}
    identity = {"calculation": question.calculation, "level": question.level, "seed": str(question.seed)}
    identity |= {"trap": question.trap or "", **wishes}
    is_new = action in ("next", "trap")
    shown: dict[str, Any] = {"question": question, "identity": identity, "reason": reason, "is_new": is_new}
    shown |= _going(question, {} if is_new else fields, request.lang)
    return page(request, "question.html", title=question.solution.calculation.title, **shown)


def _next(fields: Mapping[str, str]) -> Turn:
    """What the learner's history calls for; any question, if the page sent none."""
    among, level = to_practise([fields.get("on", "")]), fields.get("want") or None
    among = [made for made in among if made.name != fields.get("calculation")] or among
    if not fields.get("history"):
        return next(in_rotation(among, level or "medium", randrange(10**9)))
    return next(by_progress(among, level, lambda: Progress(from_json(fields["history"]))))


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
            report = Turn(question).checked(working, question.asked[0])
        except InputError as refused:
            error = refused.text(lang)
    return {
        "action": action,
        "answered": answered,
        "is_marked": is_marked and bool(answered.answers),
        "can_trap": is_marked and bool(answered.mistake and Turn(question).with_trap(answered.mistake)),
        "hints": hints[:used],
        "has_more_hints": used < len(hints),
        "working": working,
        "report": report,
        "error": error,
        "is_recorded": is_recorded or is_over,
        "attempts": [answered.attempt(hints=used)] if is_over and not is_recorded else [],
    }
