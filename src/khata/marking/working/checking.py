"""Check a working: refuse what is not one, read it, and tell what was found."""

import re
from collections import defaultdict

import numpy as np

from khata.graph import strict
from khata.locale import InputError, Message
from khata.marking.working.findings import Finding
from khata.marking.working.reading import Reader
from khata.marking.working.report import CARRIED, CONVENTION, PROSE, RIGHT, UNCHECKED, WRONG, Line, Report, say
from khata.notation.prose import Link, Side
from khata.sheet import Solution

MOST_CHARACTERS = 1_000_000
MOST_LINES = 20_000
LONGEST_READ_AS = 400

_GRAVEST_FIRST = (WRONG, UNCHECKED, CARRIED, CONVENTION, RIGHT)


def check(text: str, solution: Solution | None = None, *, asked: str | None = None, reveal: bool = False) -> Report:
    """Check a working's arithmetic and, given the solution of its problem, its method too.

    `asked` is the result that it should come to. The right values are held back unless `reveal` is set.
    """
    if solution is None:
        if asked is not None:
            raise InputError(say("asked-needs-solution"))
        return check_working(text, reveal=reveal)
    from khata.marking.working.against import Comparison

    asked = solution.known(asked) if asked is not None else None
    reader = read_working(text)
    with np.errstate(all="ignore"):
        findings, reached = Comparison(reader, solution, asked).verdict()
    slips = [finding.start for finding in reader.findings if finding.verdict == WRONG]
    # After a slip in the arithmetic, a wrong result says nothing about the method.
    findings = [
        found
        for found in findings
        if not slips
        or (found.start < min(slips) and (found.mistake or reader.line_at(found.end) < reader.line_at(min(slips))))
    ]
    lines = told(reader, reader.findings + findings, reveal)
    if any(line.verdict == WRONG for line in lines):
        return Report(WRONG, lines, summary(lines, None))
    if reached:
        return Report(RIGHT, lines, summary(lines, say("reached", result=solution.describe(reached))), reached)
    short = say("stops-short", result=solution.describe(asked or solution.asked[-1]))
    return Report(UNCHECKED, lines, summary(lines, short if _any_checked(reader) else say("all-unchecked")))


def check_working(text: str, *, reveal: bool = False) -> Report:
    """Check the arithmetic of a working, with no problem given. `reveal` adds the right value to each wrong line."""
    reader = read_working(text)
    lines = told(reader, reader.findings, reveal)
    verdict = WRONG if any(line.verdict == WRONG for line in lines) else RIGHT if _any_checked(reader) else UNCHECKED
    return Report(verdict, lines, summary(lines, None if verdict == WRONG else say(f"all-{verdict}")))


def _any_checked(reader: Reader) -> bool:
    return any(finding.verdict != UNCHECKED for finding in reader.findings)


def read_working(text: str) -> Reader:
    if not isinstance(text, str):
        raise InputError(say("not-text"))
    if len(text) > MOST_CHARACTERS:
        raise InputError(say("too-long", most=MOST_CHARACTERS))
    if "\0" in text or len(re.findall(r"[\x01-\x08\x0e-\x1a\ufffd\ud800-\udfff]", text[:2000])) > 10:
        raise InputError(say("binary"))
    lines = re.split(r"\r\n|[\r\n\u2028]", text.removeprefix("\ufeff"))
    if len(lines) > MOST_LINES:
        raise InputError(say("too-many-lines", most=MOST_LINES))
    if not any(line.strip() for line in lines):
        raise InputError(say("empty"))
    reader = Reader(lines)
    with strict():
        reader.read()
    return reader


def told(reader: Reader, findings: list[Finding], reveal: bool) -> list[Line]:
    """Each line that is not blank, under the gravest finding on it."""
    found: defaultdict[int, list[Finding]] = defaultdict(list)
    sides: defaultdict[int, list[Side]] = defaultdict(list)
    for finding in findings:
        found[reader.line_at(finding.start)].append(finding)
    for side in reader.sides:
        sides[reader.line_at(side.start)].append(side)
    lines = []
    for number, text in enumerate(reader.lines, 1):
        if number in found:
            finding = min(found[number], key=lambda each: (_GRAVEST_FIRST.index(each.verdict), each.start))
            lines.append(
                _line(
                    number, text, reader.starts[number - 1], finding, finding.read_as or _read_as(sides[number]), reveal
                )
            )
        elif text.strip():
            lines.append(Line(number, text, PROSE, _read_as([side for side in sides.get(number, ())])))
    return lines


def _line(number: int, text: str, start: int, finding: Finding, read_as: str, reveal: bool) -> Line:
    if finding.verdict in (RIGHT, CARRIED):
        return Line(number, text, finding.verdict, read_as, say("carried") if finding.verdict == CARRIED else None)
    message = finding.message
    if reveal and finding.truth and finding.verdict == WRONG:
        message = say("two", first=message, second=finding.truth)
    column, width = finding.start - start + 1, min(finding.end, start + len(text)) - finding.start
    slip = finding.slip if finding.verdict == WRONG else None
    return Line(number, text, finding.verdict, read_as, message, column, max(width, 1), slip, finding.mistake)


def _read_as(sides: list[Side]) -> str:
    """The line's chains without their words. A number that stands alone in prose is left out."""
    pieces = []
    for side, following in zip(sides[:100], [*sides[1:101], None], strict=False):
        if side.link is not Link.NONE:
            pieces.append(f" {'=' if side.link in (Link.SAYS, Link.COMMENT) else side.link.value} {side}")
        elif len(side.tokens) > 2 or (following and following.link is not Link.NONE):
            pieces.append(f"; {side}")
    read_as = "".join(pieces).lstrip("; ")
    return read_as if len(read_as) <= LONGEST_READ_AS else read_as[:LONGEST_READ_AS] + "…"


def summary(lines: list[Line], outcome: Message | None) -> Message:
    """The outcome, which is by default the first wrong line, and then what else the learner should know."""
    numbers = {verdict: [line.line for line in lines if line.verdict == verdict] for verdict in _GRAVEST_FIRST}
    message = outcome or say("first-wrong", line=numbers[WRONG][0])
    counts = {
        "more-wrong": len(numbers[WRONG]) - 1,
        "some-carried": len(numbers[CARRIED]),
        "some-unchecked": len(numbers[UNCHECKED]),
    }
    remarks = [say(key, count=count) for key, count in counts.items() if count > 0]
    remarks += [say("some-convention", line=number) for number in numbers[CONVENTION][:1]]
    for remark in remarks:
        message = say("two", first=message, second=remark)
    return message
