"""Cut a working into passages: a line each, except where an expression runs on over several."""

import re
from collections.abc import Iterator
from typing import NamedTuple

MOST_LINES = 40  # that one open bracket may join

_LEAD = re.compile(
    r"""(?P<indent>[ \t]*+)
        (?P<prompt>>>>|In\ ?\[\d*\]:|julia>)?
        (?:Out\ ?\[\d*\]:|>++\ |\#++\ |//\ )? \s*+
        (?: (?P<sign>\+\s++|[-*]\s++(?=[\d(])) (?!\d\d?[.)]\s) | [-*+•–▪◦]\s++ )?
        (?P<bold>\*\*)?
        (?: (?P<part> (?:\d\d?\.?\ ?)? \((?:[a-h]|[ivx]{1,4}|[ক-ঙ])\) (?!\s*[-+*/^=×(](?!\*))
                    | (?:[a-h]|[ivx]{1,4}|[ক-ঙ]) [.)।] (?=[\s*])
                    | (?i:part|question|problem|example|exercise|case|task|q|প্রশ্ন) \ ?
                      \(? (?:\d\d?[a-h]?|[a-hক-ঙ]) \)? (?:[.:)।](?!\d)|\s*$) )
          | (?P<item> \(\d\d?\) (?!\s*[-+*/^=×(]) | \d\d?[.)।] ) (?=[\s*]) )?""",
    re.VERBOSE,
)
_PRINTED = re.compile(r"\s*+(?:ans =|\[1\])?\s*+(?=-?\d[\d.e+-]*+\s*+$)")  # by MATLAB, R or Node
_NOTED = re.compile(r"\s*+(?:#|//) *+(?:[=-]?> *+)?(?=-?\d[\d.,e+-]{2,}+(?<![.,])\s*+$)")
_SAME_PROBLEM = re.compile(r"(?i)[#*\s]*+(?:step|forward|backward|update|ধাপ)")
_BLOCK_COMMENT = re.compile(r"/\* (.{1,200}?)\*/\s*+$")
_CURRENCY = re.compile("[€£₹৳]")
_RUNS_ON = re.compile(
    r"(?:[\w)\]] ?[+×⊙⊗]|(?<![=<>!])[=≈]|\\approx|\S [−/·]|[\d)\]] [-*x]|\\times|\\cdot)\s*(?:\\\\?\s*)?$"
)
_OPENS, _CLOSES = re.compile(r"[(\[]|\\begin\{.?matrix"), re.compile(r"[)\]]|\\end\{.?matrix")
_DISPLAY = re.compile(r"\\[\[\]()]")
_PREAMBLE = ("\\documentclass", "\\usepackage", "\\set", "\\newcommand", "\\includegraphics", "% ", "```")


class Passage(NamedTuple):
    """`text` starts at `start` in the whole working, after any list marker."""

    start: int
    text: str
    new_part: bool = False  # (b), Question 2 or a heading: names may now take new values
    prompt: bool = False  # typed at a Python prompt, so the next line may be its value
    output: bool = False  # the value of the line before
    indent: int = 0


def passages(lines: list[str]) -> Iterator[Passage]:
    """The passages of a working's lines, placed as if one character ended each line."""
    depths = [_depth(line) for line in lines]
    start = at = 0
    while at < len(lines):
        end = _last_line(lines, depths, at) + 1
        text = lines[at] if end == at + 1 else "\n".join(lines[at:end])
        if at and (printed := _printed(lines[at - 1], text)):
            yield Passage(start + printed.end(), text[printed.end() :], output=True)
        elif text.strip() and not text.startswith(_PREAMBLE):
            yield _passage(start, text)
        start, at = start + len(text) + 1, end


def _printed(before: str, text: str) -> re.Match[str] | None:
    """What leads up to a number that stands alone under a prompt, or in a comment under its code."""
    return _PRINTED.match(text) if before.startswith(">") else _NOTED.match(text) if before.strip() else None


def _passage(start: int, text: str) -> Passage:
    lead = _LEAD.match(text)
    assert lead is not None
    skip = _after_marker(lead)
    new_part = bool(lead["part"]) or (text.startswith("##") and not _SAME_PROBLEM.match(text))
    body = _CURRENCY.sub("$", text[skip:])  # which is dropped with the other markup
    if "/* " in body:
        body = _BLOCK_COMMENT.sub(r"#  \1", body)
    return Passage(start + skip, body, new_part, bool(lead["prompt"]), indent=lead.end("indent"))


def _after_marker(lead: re.Match[str]) -> int:
    """A bullet that may be a sign stays, and so do the stars that open bold text."""
    if lead["part"] or lead["item"]:
        return lead.end()
    if lead["sign"] or lead["bold"]:
        return lead.start("sign" if lead["sign"] else "bold")
    return lead.end() if lead.end() > lead.end("indent") else 0


def _depth(line: str) -> int:
    if "\\" not in line:
        return line.count("(") + line.count("[") - line.count(")") - line.count("]")
    line = _DISPLAY.sub("", line)
    return len(_OPENS.findall(line)) - len(_CLOSES.findall(line))


def _last_line(lines: list[str], depths: list[int], first: int) -> int:
    depth = 0
    for at in range(first, min(first + MOST_LINES, len(lines))):
        depth += depths[at]
        if not lines[at] or lines[at].isspace():
            break
        if depth <= 0 and not (at + 1 < len(lines) and _runs_on(lines[at][-16:], lines[at + 1][:80].strip())):
            return at
    return first


def _runs_on(ending: str, following: str) -> bool:
    if following.startswith(("\\begin{bmatrix", "\\begin{pmatrix")) and ending.rstrip().endswith("matrix}"):
        return True
    return bool(following and _RUNS_ON.search(ending))
