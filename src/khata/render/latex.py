"""A document as a LaTeX file: for pdfLaTeX if it is all in Latin letters, and otherwise for LuaLaTeX.

Each line of working is inline mathematics on a line of its own, so that TeX may break it at a sign.
"""

import re

from khata.graph.terms import Term
from khata.render.document import Block, Document, Entry, Grid, Maths, Prose, Verbatim
from khata.render.tex import escaped, sentence, tex

_PREAMBLE = r"""\documentclass{article}
\usepackage{amsmath}
\usepackage[scale=.8]{geometry}
\everymath{\displaystyle}
\setlength{\lineskip}{1ex}
\setlength{\lineskiplimit}{.5ex}
\setcounter{MaxMatrixCols}{20}"""
_BANGLA = r"""\usepackage[english]{babel}
\babelprovide[import, onchar=ids fonts]{bengali}
\babelcharproperty{"0964}{locale}{bengali}
\babelfont[bengali]{rm}[Renderer=HarfBuzz]{Noto Sans Bengali}
\babelfont[bengali]{tt}[Renderer=HarfBuzz]{Noto Sans Bengali}"""


def printed(document: Document, standalone: bool = True) -> str:
    """Without `standalone`, only the body, to put in a file of your own that uses amsmath."""
    lines = [f"\\section*{{{sentence(document.title)}}}"] if document.title else []
    for entries in document.sections.values():
        lines += [r"\begin{description}\raggedright", *map(_entry, entries), r"\end{description}"]
    body = "\n".join(lines)
    if not standalone:
        return body
    engine = "lualatex" if re.search("[^\x00-\xff“”‘’–—]", body) else "pdflatex"
    fonts = [_BANGLA] if re.search("[\u0980-\u09ff]", body) else []
    return "\n".join([f"% !TEX program = {engine}", _PREAMBLE, *fonts, r"\begin{document}", body, r"\end{document}"])


def _entry(entry: Entry) -> str:
    is_one_line = len(entry.blocks) == 1 and not isinstance(entry.blocks[0], Grid)
    start = "" if is_one_line or not entry.label else r"\leavevmode\par\nopagebreak"
    label = sentence(entry.label) + (":" if entry.role == "step" and entry.label else "")
    return f"\\item[{{{label}}}]{start}\n" + "\n\n".join(map(_block, entry.blocks))


def _block(block: Block) -> str:
    match block:
        case Maths(term, aside):
            return _cell(term) + (f" \\qquad {sentence(aside)}" if aside else "")
        case Prose(text):
            return sentence(text)
        case Grid(columns, rows) if columns:
            head, *lines = [" & ".join(map(_cell, row)) + r" \\" for row in (columns, *rows)]
            start = f"\\begin{{tabular}}{{{'l' * len(columns)}}}"
            return "\n".join([start, head + r" \hline", *lines, r"\end{tabular}"])
        case Grid(_, rows):
            return "\n\n".join(": ".join(filter(None, map(_cell, row))) for row in rows)
        case Verbatim():
            before, span, after = map(escaped, block.parts)
            return f"\\texttt{{{before}\\underline{{{span}}}{after}}}" if span else f"\\texttt{{{before}{after}}}"


def _cell(cell: Term | str) -> str:
    if isinstance(cell, str):
        return sentence(cell)
    return f"${written}$" if (written := tex(cell)) else ""
