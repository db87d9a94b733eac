"""Progress, worked out from the attempts that the learner's browser sends. None of them is kept here."""

from typing import Any

from khata.locale import InputError, Words, quoted
from khata.practice.progress import Attempt, Progress, from_json
from khata.topics import topic_title
from khata.web.messages import Request, Response
from khata.web.routing import route
from khata.web.views import page

MOST_HISTORY = 32_000_000  # bytes

_say = Words("progress")


@route("progress/", "GET", "POST", menu="progress", most_bytes=MOST_HISTORY)
def progress(request: Request) -> Response:
    fields, said, error = request.fields(), "", ""
    attempts = from_json(fields["history"]) if fields.get("history") else []
    added: list[Attempt] = []
    if fields.get("name"):
        name, known = quoted(fields["name"]), {attempt.id for attempt in attempts}
        try:
            brought = from_json(fields.get("file", ""), name)
            added = [attempt for attempt in brought if attempt.id not in known]
            said = _say("merged", name=name, added=len(added), known=len(brought) - len(added)).text(request.lang)
        except InputError as refused:
            error = refused.text(request.lang)
    shown: dict[str, Any] = {"progress": Progress(attempts + added), "added": added, "said": said, "error": error}
    return page(request, "progress.html", title=_say("title"), topic_title=topic_title, **shown)
