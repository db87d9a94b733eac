"""Cut a working into passages: a line each, except where an expression runs on over several."""

import re
from collections.abc import Iterator
from typing import NamedTuple

MOST_LINES = 40  # that one open bracket may join

_LEAD = re.compile(
    r"""(?P<indent>[ \t]*) (?P<prompt>>>>|In\ ?\[\d*\]:)? (?:Out\ ?\[\d*\]:|>+\ |\#+\ |//\ )?\s*
        (?P<bullet>[-*+•–▪◦]\s+)? (?:\*\*)?
        (?: (?P<part>(?:\d{1,2}\.?\ ?)?\((?:[a-h]|[ivx]{1,4}|[ক-ঙ])\)(?!\s*[-+*/^=×(])|(?:[a-h]|[ivx]{1,4}|[ক-ঙ])[.)।](?=[\s*])
              | (?i:part|question|problem|example|exercise|case|task|q|প্রশ্ন)\ ?\(?(?:\d{1,2}[a-h]?|[a-hক-ঙ])\)?(?:[.:)।](?!\d)|\s*$))
          | (?:\(\d{1,2}\)(?!\s*[-+*/^=×(])|\d{1,2}[.)।])(?=[\s*]) )?""",
    re.VERBOSE,
)
_RUNS_ON = re.compile(r"(?:[\d)\w] ?[+×=≈]|\d [-−*/x]|[)\]\w′²] [−/·⊙⊗]|[)\]][·×/]|\\times|\\cdot)\s*(?:\\\\?\s*)?$")
_OPENS, _CLOSES = re.compile(r"[(\[]|\\begin\{.?matrix"), re.compile(r"[)\]]|\\end\{.?matrix")
_PREAMBLE = ("\\documentclass", "\\usepackage", "\\set", "\\newcommand", "\\includegraphics", "% ", "```")
_DISPLAY = re.compile(r"\\[\[\]()]")


class Passage(NamedTuple):
    """`text` starts at `start` in the whole working, after any list marker."""

    start: int
    text: str
    new_part: bool = False  # (b), Question 2 or a heading: names may now take new values
    bullet: bool = False  # it opens with -, * or +, which may be a sign or only a bullet
    prompt: bool = False  # typed at a Python prompt, so the next line may be its value
    indent: int = 0


def passages(lines: list[str]) -> Iterator[Passage]:
    """The passages of lines that each end in one character, which is not given."""
    depths = [_depth(line) for line in lines]
    start = at = 0
    while at < len(lines):
        end = _last_line(lines, depths, at) + 1
        text = lines[at] if end == at + 1 else "\n".join(lines[at:end])
        if text and not text.isspace() and not text.startswith(_PREAMBLE):
            lead = _LEAD.match(text)
            assert lead is not None
            signed = bool(lead["bullet"]) and lead["bullet"][0] in "-*+" and lead.end("bullet") == lead.end()
            signed = signed and (
                lead["bullet"][0] == "+" or text[lead.end() : lead.end() + 1] in tuple("0123456789(০১২৩৪৫৬৭৮৯")
            )
            skip = lead.start("bullet") if signed else lead.end() if lead.end() > lead.end("indent") else 0
            if not signed and text[max(skip - 2, 0) : skip] == "**":
                skip -= 2
            new_part = bool(lead["part"]) or text.startswith(("##", "---"))
            yield Passage(start + skip, text[skip:], new_part, signed, bool(lead["prompt"]), len(lead["indent"]))
        start, at = start + len(text) + 1, end


def _depth(line: str) -> int:
    if "\\" not in line:
        return line.count("(") + line.count("[") - line.count(")") - line.count("]")
    line = _DISPLAY.sub("", line)
    return len(_OPENS.findall(line)) - len(_CLOSES.findall(line))


def _last_line(lines: list[str], depths: list[int], first: int) -> int:
    depth = 0
    for at in range(first, min(first + MOST_LINES, len(lines))):
        depth += depths[at]
        if not lines[at].strip():
            break
        if depth <= 0 and not (at + 1 < len(lines) and _runs_on(lines[at], lines[at + 1].strip())):
            return at
    return first


def _runs_on(line: str, following: str) -> bool:
    if following.startswith(("\\begin{bmatrix", "\\begin{pmatrix")):
        return line.rstrip().endswith(("matrix}", "=", "\\times", "\\cdot", "+"))
    return bool(following and _RUNS_ON.search(line[-16:]))
