"""Read a table as a spreadsheet or a form saved it, and write one in which no cell can become a formula."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from khata.export.extras import library
from khata.locale import InputError, Words, quoted
from khata.render.document import harmless

MOST_BYTES, MOST_UNPACKED = 30_000_000, 300_000_000
MOST_ROWS, MOST_COLUMNS, MOST_SHEETS = 50_000, 2000, 20
HEADING_WITHIN = 30  # rows from the top

Cell = str | int | float | None
Rows = Sequence[Sequence[Cell]]

_say = Words("export", ("tables",))
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")


class Table(NamedTuple):
    heading: list[str]
    rows: list[tuple[int, list[str]]]  # each with its number in the spreadsheet, and at least as long as the heading


def read(data: bytes, name: str, score: Callable[[list[str]], int]) -> Table | None:
    """The table under the row that looks most like its heading, on any sheet and with any separator."""
    name = quoted(name, 200)
    if len(data) > MOST_BYTES:
        raise InputError(_say("too-large", name=name, bytes=MOST_BYTES, rows=MOST_ROWS))
    best, found = 0, None
    try:
        for rows in _sheets(data, name) if data.startswith(b"PK\x03\x04") else _separated(data, name):
            top = [_cleaned(row) for row in islice(rows, HEADING_WITHIN)]
            scores = [score(row) for row in top]
            if max(scores, default=0) > best:
                best, found = max(scores), (top, scores.index(max(scores)), rows)
        if not found:
            return None
        top, start, rest = found
        body = [*top, *map(_cleaned, islice(rest, MOST_ROWS + 1))]
    except csv.Error:
        raise InputError(_say("open-quote", name=name)) from None
    if len(body) > MOST_ROWS + HEADING_WITHIN:
        raise InputError(_say("too-large", name=name, bytes=MOST_BYTES, rows=MOST_ROWS))
    heading = body[start]
    filled = [(n, row) for n, row in enumerate(body, 1) if n > start and row != heading and "".join(row).strip("`")]
    return Table(heading, [(n, row + [""] * (len(heading) - len(row))) for n, row in filled])


def _cleaned(row: Sequence[str]) -> list[str]:
    """Without the marks that phones put in, or the apostrophe that keeps a spreadsheet's cell as text."""
    return [(cell if cell.isascii() else _INVISIBLE.sub("", cell)).strip().lstrip("'") for cell in row[:MOST_COLUMNS]]


def _separated(data: bytes, name: str) -> Iterator[Iterator[Sequence[str]]]:
    from charset_normalizer import from_bytes

    decoded = from_bytes(data, cp_isolation=["ascii", "utf_8", "utf_16", "utf_16_le", "cp1252"]).best()
    if decoded is None or "\0" in (text := str(decoded)):
        raise InputError(_say("not-a-table", name=name))
    for separator in ",;\t|":
        yield _with_quotes_closed(text, separator)


def _with_quotes_closed(text: str, separator: str) -> Iterator[Sequence[str]]:
    """A quotation mark that is never closed would swallow the students below it, so it is an error."""
    rows = csv.reader(io.StringIO(f"{text}\n\0", newline=""), delimiter=separator, skipinitialspace=True)
    for n, row in enumerate(rows):
        if row != ["\0"]:
            yield row
        if row != ["\0"] and "\0" in "".join(row[-1:]):
            yield from [()] * (HEADING_WITHIN - n)  # only the reading that is chosen gets past these
            raise csv.Error


def _sheets(data: bytes, name: str) -> list[Iterator[Sequence[str]]]:
    openpyxl = library("xlsx")

    def cells(data_only: bool) -> list[list[list[str]]]:
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=data_only)
        sheets = book.worksheets[:MOST_SHEETS]
        for sheet in sheets:
            sheet.reset_dimensions()  # some programs state them wrongly
        limit = MOST_ROWS + HEADING_WITHIN + 1
        return [[list(map(_as_typed, row[:MOST_COLUMNS])) for row in islice(it.rows, limit)] for it in sheets]

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings(action="ignore"):
            if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED:
                raise InputError(_say("too-large", name=name, bytes=MOST_BYTES, rows=MOST_ROWS))
            sheets = cells(data_only=False)
            if any(cell.startswith("=") for sheet in sheets for row in sheet for cell in row):
                sheets = [
                    list(map(_computed, *pair, strict=False))
                    for pair in zip(cells(data_only=True), sheets, strict=True)
                ]
    except InputError:
        raise
    except Exception:  # a damaged workbook fails in whichever of openpyxl's parsers meets the damage
        raise InputError(_say("not-a-table", name=name)) from None
    return [iter(sheet) for sheet in sheets]


def _computed(values: list[str], formulas: list[str]) -> list[str]:
    """A formula that the spreadsheet never worked out stands as it was typed."""
    return [value or formula for value, formula in zip(values, formulas, strict=True)]


def _as_typed(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime.date):
        return f"{value:%Y-%m-%d}"
    if type(value) in (int, float):
        if "%" in cell.number_format:
            return f"{value * 100:.15g}%"
        return str(int(value)) if value == int(value) and abs(value) < 1e15 else f"{value:.15G}"
    return "" if value is None else str(value)


def as_csv(rows: Rows) -> bytes:
    """With a byte-order mark, without which Excel garbles Bangla."""
    text = io.StringIO()
    csv.writer(text).writerows([_defused(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _defused(text: str) -> str:
    """Where Excel splits on semicolons, what follows one starts a cell too."""
    text = re.sub(r';(?="*[=+\-@])', "; ", harmless(text))
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@＝＋－＠")) else text


def as_xlsx(sheets: Mapping[str, Rows]) -> bytes:
    """An empty string is a cell formatted as text, in which Excel leaves 1/3 and long numbers as they are typed."""
    openpyxl = library("xlsx")
    book, bold = openpyxl.Workbook(write_only=True), openpyxl.styles.Font(bold=True)

    def cells(sheet: Any, row: Iterable[Cell], is_heading: bool) -> Iterator[Any]:
        for value in row:
            if not isinstance(value, str):
                yield value
                continue
            cell = openpyxl.cell.WriteOnlyCell(sheet, harmless(value) or None)
            cell.data_type, cell.number_format = "s", "@"
            if is_heading:
                cell.font = bold
            yield cell

    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.freeze_panes = "A2"
        for n, column in enumerate(zip(*rows[:100], strict=True), 1):
            widest = max(len(str(cell or "")) for cell in column)
            sheet.column_dimensions[openpyxl.utils.get_column_letter(n)].width = min(max(widest + 2, 10), 60)
        for n, row in enumerate(rows):
            sheet.append(list(cells(sheet, row, n == 0)))
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
