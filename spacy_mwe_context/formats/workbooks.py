"""Excel's workbooks, as tables."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ..common.errors import needs_extra
from .headers import HEADER_SEARCH_LINES, Line, find_header
from .lines import BadRecords, UnreadableFile
from .office import damage_named, read_archive
from .tables import read_table

MAX_SHEET_ROWS = 2**20  # Excel's own limit
_ROWS_AT_ONCE = 200

Row = tuple[int, Sequence[Any]]


def read_sheets(path: Path) -> Iterator[tuple[str, Iterator[Row]]]:
    """The title and the numbered rows of each visible sheet. A formula gives its last result."""
    with needs_extra("documents", f"Reading {path}"):
        import openpyxl
    content = read_archive(path, "Excel")
    with damage_named(path, "Excel"):
        book = openpyxl.load_workbook(content, read_only=True, data_only=True)
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            yield sheet.title, _rows(path, sheet)


def read_sheet_tables(
    path: Path, columns: Sequence[str], bad: BadRecords
) -> Iterator[tuple[str, Iterator[tuple[int, dict[str, str]]]]]:
    """The title and the rows of each sheet whose header has the columns."""
    for title, rows in read_sheets(path):
        lines = map(_as_line, rows)
        top = list(islice(lines, HEADER_SEARCH_LINES))
        if find_header(path, top, list(columns)):
            yield title, read_table(path, chain(top, lines), columns, bad)


def _rows(path: Path, sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # which some programs state wrongly
    rows = enumerate(sheet.iter_rows(values_only=True), 1)
    while True:
        with damage_named(path, "Excel"):
            some = list(islice(rows, _ROWS_AT_ONCE))
        if not some:
            return
        if some[-1][0] > MAX_SHEET_ROWS:
            raise UnreadableFile(f"{path} has a sheet over the limit of {MAX_SHEET_ROWS:,} rows.")
        yield from ((number, row) for number, row in some if row.count(None) < len(row))


def _as_line(row: Row) -> Line:
    number, cells = row
    quoted = ("" if cell is None else '"' + str(cell).replace('"', '""') + '"' for cell in cells)
    return number, "\t".join(quoted).rstrip("\t")
