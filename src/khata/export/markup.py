"""Documents as plain HTML with TeX between \\( and \\), which Moodle and Anki both hand to MathJax."""

from html import escape

from khata.graph.terms import Term, Word, stages
from khata.practice import Question
from khata.practice.questions import Statement
from khata.render.document import Block, Entry, Grid, Maths, Prose, Verbatim
from khata.render.html import sentence
from khata.render.tex import tex
from khata.render.views.solution import page_document

_CELL = 'style="padding:.2em 1em .2em 0;text-align:left"'


def maths(term: Term) -> str:
    """Each stage is set apart, since MathJax does not break a long line."""
    if isinstance(term, Word):
        return escape(term.text)
    written = (escape(tex(stage), quote=False) for stage in stages(term))
    return " ".join(f"\\(\\displaystyle {'{}=' if n else ''}{stage}\\)" for n, stage in enumerate(written))


def stated(statement: Statement) -> str:
    """All of a question but its parts."""
    setting = [Prose(line) for line in statement.setting.splitlines() if line.strip()]
    givens = [Grid((), statement.givens)] if statement.givens else []
    blocks: list[Block] = [*setting, *givens, *map(Prose, statement.assumptions)]
    return f"<p><strong>{sentence(statement.title)}</strong></p>{''.join(map(_block, blocks))}"


def worked(question: Question, lang: str) -> str:
    sections = page_document(question.solution.page(lang)).sections
    return "".join(_entry(entry) for name in ("working", "closing") for entry in sections.get(name, ()))


def _entry(entry: Entry) -> str:
    label = f'<p style="margin:.9em 0 .2em"><strong>{sentence(entry.label)}</strong></p>' if entry.label else ""
    return label + "".join(map(_block, entry.blocks))


def _block(block: Block) -> str:
    match block:
        case Maths(term, _):
            return f'<div style="margin:.3em 0">{maths(term)}</div>'
        case Prose(text):
            return f"<p>{sentence(text)}</p>"
        case Grid(columns, rows):
            head = ["".join(f"<th {_CELL}>{sentence(column)}</th>" for column in columns)] if columns else []
            body = ["".join(f"<td {_CELL}>{_cell(cell)}</td>" for cell in row) for row in rows]
            return f"<table>{''.join(f'<tr>{row}</tr>' for row in (*head, *body))}</table>"
        case Verbatim():
            return f"<pre>{escape(''.join(block.parts))}</pre>"


def _cell(cell: Term | str) -> str:
    return sentence(cell) if isinstance(cell, str) else maths(cell)
