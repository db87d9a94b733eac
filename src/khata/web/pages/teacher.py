"""The teacher's page: every export as a download, and a class's marks. It is offered on loopback only.

It reads and writes no path: files come in the request and go back in the response. The exports are imported late,
since this module is also loaded in the browser, where they are not wanted.
"""

import io
import zipfile
from base64 import b64encode
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from markupsafe import Markup

from khata.locale import InputError, Words, quoted
from khata.practice import book
from khata.render import html
from khata.web.forms import whole_number
from khata.web.messages import MOST_FIELDS, Request, Response, say
from khata.web.routing import route
from khata.web.views import page

MOST_BYTES = 40_000_000
SHARES = ("1", "0.75", "0.5", "0.25", "0")

_say = Words("export", ("page",))
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


class _Sent(NamedTuple):
    """What a form sent. Each file is its content and its name."""

    lang: str
    fields: dict[str, str]
    chapters: list[str]
    files: dict[str, tuple[bytes, str]]

    def number(self, name: str, most: int = 10_000) -> int | None:
        if not self.fields.get(name):
            return None
        if not 1 <= (number := whole_number(self.fields, name, 0)) <= most:
            raise InputError(_say("out-of-range", name=name, most=most))
        return number

    def file(self, name: str) -> tuple[bytes, str]:
        if name not in self.files:
            raise InputError(_say("no-file", name=name))
        return self.files[name]

    def choice(self, count: int | None = None) -> dict[str, Any]:
        return {
            "subjects": [*self.chapters, self.fields.get("subjects", "")],
            "count": self.number("count") or count,
            "level": self.fields.get("level") or "medium",
            "seed": self.fields.get("seed") or None,
            "title": self.fields.get("title", ""),
            "lang": self.lang,
        }


@route("teacher/", "GET", "POST", where="loopback", menu="teacher", most_bytes=MOST_BYTES)
def teacher(request: Request) -> Response:
    sent, error, graded = _sent(request), "", None
    action = sent.fields.get("do", "")
    try:
        if action in _DOWNLOADS:
            name, content_type, make = _DOWNLOADS[action]
            return Response(make(sent), 200, content_type, (("Content-Disposition", f'attachment; filename="{name}"'),))
        if action == "grade":
            graded = _graded(sent)
    except InputError as refused:
        error = refused.text(request.lang)
    chapters = [chapter for chapter, _ in book.contents(request.lang).chapters]
    shown: dict[str, Any] = {"sent": sent, "error": error, "graded": graded, "chapters": chapters}
    shown |= {"say": _say, "shares": SHARES}
    return page(request, "teacher.html", title=_say("title"), status=400 if error else 200, **shown)


def _sent(request: Request) -> _Sent:
    from email import message_from_bytes, policy

    sent = _Sent(request.lang, {}, [], {})
    if request.body.count(b"\nContent-Disposition") > MOST_FIELDS:
        raise InputError(say("too-many-fields", most=MOST_FIELDS))
    head = f"Content-Type: {request.content_type}\r\n\r\n".encode()
    for part in message_from_bytes(head + request.body, policy=policy.HTTP).walk():
        name, content = part.get_param("name", header="content-disposition"), part.get_payload(decode=True)
        if not isinstance(name, str) or not isinstance(content, bytes):
            continue
        if filename := part.get_filename():
            sent.files[name] = content, quoted(filename)
        elif name == "chapter":
            sent.chapters.append(content.decode(errors="replace"))
        else:
            sent.fields[name] = content.decode(errors="replace").strip()
    return sent


def _papers(sent: _Sent) -> bytes:
    from khata.export import exam, pdf, roster

    students = roster.read_roster(*sent.file("roster")) if "roster" in sent.files else ()
    terms: dict[str, Any] = {"copies": sent.number("copies"), "minutes": sent.number("minutes")}
    made = exam.set_exam(**sent.choice(8), **terms, roster=students, marks=sent.number("marks", 1000) or exam.MARKS)
    return _zipped(pdf.exam_files(made, separate="separate" in sent.fields))


def _reprint(sent: _Sent) -> bytes:
    from khata.export import manifest, pdf

    return _zipped(pdf.printed_files(manifest.read(*sent.file("manifest"))))


def _zipped(files: Mapping[str, bytes]) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writing:
        for path, content in files.items():
            writing.writestr(path, content)
    return archive.getvalue()


def _moodle(sent: _Sent) -> bytes:
    from khata.export import moodle

    return moodle.bank(**sent.choice(), variants=sent.number("variants") or moodle.VARIANTS).xml


def _anki(sent: _Sent) -> bytes:
    from khata.export import anki

    return anki.deck(**sent.choice(), variants=sent.number("variants") or anki.VARIANTS).package


def _reading(sent: _Sent) -> bytes:
    from khata.export import pdf

    return pdf.book(sent.lang) if sent.fields["do"] == "book" else pdf.formula_sheet(sent.lang)


_DOWNLOADS: dict[str, tuple[str, str, Callable[[_Sent], bytes]]] = {
    "papers": ("exam.zip", "application/zip", _papers),
    "reprint": ("reprint.zip", "application/zip", _reprint),
    "moodle": ("khata-moodle.xml", "application/xml", _moodle),
    "anki": ("khata.apkg", "application/octet-stream", _anki),
    "book": ("khata-book.pdf", "application/pdf", _reading),
    "formulas": ("khata-formulas.pdf", "application/pdf", _reading),
}


def _graded(sent: _Sent) -> dict[str, Any]:
    """The summary, and the sheets as addresses that hold them, since the server keeps nothing."""
    from khata.export import extras, grading, manifest
    from khata.export.grading import report

    shares = {name: float(it) if (it := sent.fields.get(name)) in SHARES else None for name in grading.SHARES}
    graded = grading.grade(manifest.read(*sent.file("manifest")), *sent.file("answers"), shares)
    kinds = {"xlsx": _XLSX, "csv": "text/csv"} if extras.is_installed("xlsx") else {"csv": "text/csv"}
    sheets = {
        suffix: f"data:{kind};base64,{b64encode(report.sheet(graded, sent.lang, xlsx=suffix == 'xlsx')).decode()}"
        for suffix, kind in kinds.items()
    }
    summary = html.printed(report.summary(graded, sent.lang), standalone=False, level=3)
    return {"summary": Markup(summary), "sheets": sheets}
