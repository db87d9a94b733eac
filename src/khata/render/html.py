"""A document as a fragment of HTML, with MathML. It is also what Jupyter shows.

    article.khata.khata-KIND          KIND: solution, card, marks, report, question
      h2.khata-title
      section.khata-section.khata-NAME    for a solution: givens, working, closing
        div.khata-entry.khata-ROLE[data-name]     one for each step; also .khata-result, -right, -wrong, -unsure
          div.khata-label
          div.khata-body              p, .khata-line (of .khata-stage and .khata-aside), dl, .khata-grid, pre
      figure.khata-picture

The rules of `page.css` have no specificity, so any rule of the page around it wins.
"""

from functools import cache
from html import escape
from pathlib import Path

from khata.graph.terms import Term, Word
from khata.render.document import Block, Document, Entry, Grid, Maths, Prose, Verbatim, harmless, pieces
from khata.render.mathml import wrapping


def printed(document: Document, standalone: bool = True, level: int = 2) -> str:
    """Without `standalone`, the page brings `stylesheet()` itself. `level` is the title's; 0 leaves it out."""
    parts = [f'<meta charset="utf-8"><style>{stylesheet()}</style>'] if standalone else []
    parts.append(f'<article class="khata khata-{document.kind}" lang="{document.lang}">')
    if document.title and level:
        parts.append(f'<h{level} class="khata-title">{sentence(document.title)}</h{level}>')
    for name, entries in document.sections.items():
        parts += [f'<section class="khata-section khata-{name}">', *map(entry, entries), "</section>"]
    parts += [f'<figure class="khata-picture">{svg}</figure>' for svg in document.pictures()]
    return "\n".join([*parts, "</article>"])


@cache
def stylesheet() -> str:
    return Path(__file__).with_name("page.css").read_text(encoding="utf-8")


def sentence(text: str) -> str:
    """A sentence, escaped, with its `backticks` as code."""
    if "`" not in text:
        return escape(harmless(text))
    return "".join(f"<code>{escape(run)}</code>" if is_code else escape(run) for run, is_code in pieces(text))


def entry(shown: Entry) -> str:
    classes = f"khata-entry khata-{shown.role}" + (f" khata-{shown.tone}" if shown.tone else "")
    name = f' data-name="{escape(harmless(shown.name))}"' if shown.name else ""
    label = f'<div class="khata-label">{sentence(shown.label)}</div>' if shown.label else ""
    body = "".join(map(_block, shown.blocks))
    return f'<div class="{classes}"{name}>{label}<div class="khata-body">{body}</div></div>'


def _block(block: Block) -> str:
    match block:
        case Maths(term, aside):
            return line(term, aside)
        case Prose(text, tone):
            return f'<p class="khata-{tone}">{sentence(text)}</p>' if tone else f"<p>{sentence(text)}</p>"
        case Grid(columns, rows) if columns:
            head = "".join(f'<th scope="col">{sentence(column)}</th>' for column in columns)
            body = "".join(f"<tr>{''.join(f'<td>{_cell(cell)}</td>' for cell in row)}</tr>" for row in rows)
            table = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
            return f'<div class="khata-grid" tabindex="0">{table}</div>'
        case Grid(_, rows):
            return f"<dl>{''.join(f'<dt>{_cell(label)}</dt><dd>{_cell(said)}</dd>' for label, said in rows)}</dl>"
        case Verbatim():
            before, span, after = map(escape, block.parts)
            return f"<pre>{before}<mark>{span}</mark>{after}</pre>" if span else f"<pre>{before}{after}</pre>"


def line(term: Term, aside: str = "") -> str:
    """A line of mathematics that wraps on a narrow screen."""
    margin = f'<span class="khata-aside">{sentence(aside)}</span>' if aside else ""
    return f'<div class="khata-line">{wrapping(term)}{margin}</div>'


def _cell(cell: Term | str) -> str:
    if isinstance(cell, Word):  # plain words wrap better, and shape better, outside MathML
        return escape(harmless(cell.text))
    return sentence(cell) if isinstance(cell, str) else line(cell)
