"""A checked working: the learner's own lines, each with what was found, and then the verdict."""

from khata.locale import Words
from khata.marking.working.report import CARRIED, CONVENTION, PROSE, RIGHT, UNCHECKED, WRONG, Line, Report
from khata.render.document import Block, Document, Entry, Prose, Verbatim

MOST_LINES = 60  # in a longer working, only the lines with something to say are shown

_say = Words("render", ("report",))
_SIGNS = {RIGHT: "✓", WRONG: "✗", CARRIED: "→", CONVENTION: "≈", UNCHECKED: "?", PROSE: ""}
_TONES = {RIGHT: "right", WRONG: "wrong", PROSE: "quiet"}


def document(report: Report, lang: str) -> Document:
    lines, closing = report.lines, [Prose(report.summary.text(lang), _TONES.get(report.verdict, "unsure"))]
    if len(lines) > MOST_LINES:
        lines = [line for line in lines if line.verdict not in (RIGHT, PROSE)]
        closing.insert(0, Prose(_say("left-out", n=len(report.lines) - len(lines)).text(lang), "quiet"))
    width = len(str(lines[-1].line)) if lines else 0
    sections = {"lines": [_entry(line, width, lang) for line in lines], "closing": [Entry("summary", "", closing)]}
    return Document("report", lang, "", sections)


def _entry(line: Line, width: int, lang: str) -> Entry:
    start = line.column - 1 if line.column else 0
    tone = _TONES.get(line.verdict, "unsure")
    blocks: list[Block] = [Verbatim(line.text.rstrip(), start, start + max(line.width, 1) if line.column else 0)]
    if line.verdict not in (RIGHT, PROSE):
        said = line.message or _say(line.verdict)
        if line.verdict == WRONG and line.column:
            said = _say("at", line=line.line, column=line.column, message=said)
        blocks.append(Prose(said.text(lang), tone))
    return Entry("checked", f"{line.line:>{width}} {_SIGNS[line.verdict]}", blocks, name=str(line.line), tone=tone)
