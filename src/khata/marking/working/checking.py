"""Check a working: refuse what is not one, read it, and tell what was found."""

import re
from collections import defaultdict

import numpy as np

from khata.graph import strict
from khata.locale import InputError, Message
from khata.marking.working.findings import Finding
from khata.marking.working.reading import Reader
from khata.marking.working.report import (
    CARRIED,
    CONVENTION,
    PROSE,
    RIGHT,
    UNCHECKED,
    WRONG,
    Line,
    Report,
    say,
    sentences,
)
from khata.sheet import Solution

MOST_CHARACTERS = 500_000
MOST_LINES = 20_000
LONGEST_READ_AS = 400

_GRAVEST_FIRST = (WRONG, UNCHECKED, CARRIED, CONVENTION, RIGHT)
_CONTROLS = re.compile(r"[\x01-\x08\x0e-\x1a\ufffd\ud800-\udfff]")
_COLOURS = re.compile(r"\x1b\[[\d;]*m")


def check(text: str, solution: Solution | None = None, *, asked: str | None = None, reveal: bool = False) -> Report:
    """Check a working's arithmetic and, given the solution of its problem, its method too.

    `asked` is the result that it should come to. The right values are held back unless `reveal` is set.
    """
    if solution is None:
        if asked is not None:
            raise InputError(say("asked-needs-solution"))
        return check_working(text, reveal=reveal)
    from khata.marking.working.against import compared

    asked = None if asked is None else solution.known(asked)
    reader = _read(text)
    with np.errstate(all="ignore"):
        findings, reached = compared(reader, solution, asked)
    lines = _told(reader, reader.findings + findings, reveal)
    if reached:
        return _report(lines, RIGHT, say("reached", result=solution.describe(reached)), reached)
    short = say("stops-short", result=solution.describe(asked or solution.asked[-1]))
    return _report(lines, UNCHECKED, short if _has_checked(reader) else say("all-unchecked"))


def check_working(text: str, *, reveal: bool = False) -> Report:
    """Check the arithmetic of a working, with no problem given."""
    reader = _read(text)
    verdict = RIGHT if _has_checked(reader) else UNCHECKED
    return _report(_told(reader, reader.findings, reveal), verdict, say(f"all-{verdict}"))


def _has_checked(reader: Reader) -> bool:
    return any(finding.verdict != UNCHECKED for finding in reader.findings)


def _read(text: str) -> Reader:
    if not isinstance(text, str):
        raise InputError(say("not-text"))
    if len(text) > MOST_CHARACTERS:
        raise InputError(say("too-long", most=MOST_CHARACTERS))
    if "\0" in text or len(_CONTROLS.findall(text[:2000])) > 10:
        raise InputError(say("binary"))
    lines = re.split(r"\r\n|[\r\n\u2028]", _COLOURS.sub("", text.removeprefix("\ufeff")))
    if len(lines) > MOST_LINES:
        raise InputError(say("too-many-lines", most=MOST_LINES))
    if not any(line.strip() for line in lines):
        raise InputError(say("empty"))
    with strict():
        return Reader(lines)


def _told(reader: Reader, findings: list[Finding], reveal: bool) -> list[Line]:
    """Each line that is not blank, under the gravest finding on it."""
    gravest: dict[int, Finding] = {}
    for finding in sorted(findings, key=lambda each: (_GRAVEST_FIRST.index(each.verdict), each.start)):
        gravest.setdefault(reader.line_at(finding.start), finding)
    lines = []
    for number, (text, start) in enumerate(zip(reader.lines, reader.starts, strict=False), 1):
        read_as = "".join(reader.read_as[number]).lstrip("; ")
        read_as = read_as if len(read_as) <= LONGEST_READ_AS else read_as[:LONGEST_READ_AS] + "…"
        if found := gravest.get(number):
            lines.append(_line(number, text, start, found, found.read_as or read_as, reveal))
        elif text.strip():
            lines.append(Line(number, text, PROSE, read_as))
    return lines


def _line(number: int, text: str, start: int, found: Finding, read_as: str, reveal: bool) -> Line:
    if found.verdict in (RIGHT, CARRIED):
        return Line(number, text, found.verdict, read_as, say("carried") if found.verdict == CARRIED else None)
    message = sentences(found.message, found.truth if reveal else None)
    column, width = found.start - start + 1, max(min(found.end, start + len(text)) - found.start, 1)
    return Line(number, text, found.verdict, read_as, message, column, width, found.slip, found.mistake)


def _report(lines: list[Line], verdict: str, outcome: Message, reached: str | None = None) -> Report:
    """Any wrong line overrules the verdict given. The summary goes on to what else the learner should know."""
    numbers: defaultdict[str, list[int]] = defaultdict(list)
    for line in lines:
        numbers[line.verdict].append(line.line)
    if numbers[WRONG]:
        verdict, outcome, reached = WRONG, say("first-wrong", line=numbers[WRONG][0]), None
    counted = {"more-wrong": numbers[WRONG][1:], "some-carried": numbers[CARRIED], "some-unchecked": numbers[UNCHECKED]}
    remarks = [say(key, count=len(some)) for key, some in counted.items() if some]
    remarks += [say("some-convention", line=number) for number in numbers[CONVENTION][:1]]
    return Report(verdict, lines, sentences(outcome, *remarks), reached)
