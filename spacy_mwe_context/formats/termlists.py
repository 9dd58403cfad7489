"""Writing a term list in each format, and reading back what people typed into one."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ..common.errors import MweError, needs_extra
from ..common.storage import is_stream, new_file, new_text_file
from .headers import HEADER_SEARCH_LINES, find_header
from .lines import BadRecords, read_lines
from .records import read_jsonl
from .suffixes import STANDARD_STREAM
from .tables import read_table, without_formula_guard, write_rows
from .tbx import write_tbx
from .workbooks import read_sheet_tables, read_sheets
from .xlsx import write_xlsx

STYLES = ("tsv", "csv", "jsonl", "xlsx", "tbx")
VARIANT_SEPARATOR = "; "

Row = dict[str, Any]


def check_can_write(style: str, path: Path | None) -> None:
    if style == "xlsx":
        if path in (None, STANDARD_STREAM):
            raise MweError("A workbook is no text. Name its file, as in --output terms.xlsx.")
        with needs_extra("documents", "Writing XLSX"):
            import openpyxl  # noqa: F401


def write_terms(
    rows: Sequence[Mapping[str, Any]],
    columns: Sequence[str],
    lang: str,
    style: str,
    path: Path | None,
) -> None:
    if style == "xlsx":
        assert path
        with new_file(path) as draft:
            write_xlsx([_flat(row, columns) for row in rows], columns, draft)
        return
    is_standard = path is None or path == STANDARD_STREAM
    with new_text_file(path) if path and not is_standard else nullcontext(sys.stdout) as out:
        if style == "tbx":
            terms = [row for row in rows if row["label"] != 0]
            if not terms:
                raise MweError("No term is left, and a TBX file must have one. Loosen the options.")
            write_tbx(terms, lang, out)
        else:
            write_rows(
                rows if style == "jsonl" else (_flat(row, columns) for row in rows),
                columns,
                style,
                out,
            )


def _flat(row: Mapping[str, Any], columns: Sequence[str]) -> Row:
    cells = {column: row.get(column) for column in columns}
    return {n: VARIANT_SEPARATOR.join(c) if isinstance(c, list) else c for n, c in cells.items()}


def read_typed_rows(path: Path | None, style: str, own_columns: Sequence[str]) -> list[Row]:
    """The rows of an earlier list that have a label, or a cell in a column of the user's own."""
    if (
        not path
        or style == "tbx"
        or is_stream(path)
        or not path.is_file()
        or not path.stat().st_size
    ):
        return []
    untyped = set(own_columns) - {"label"}
    try:
        return [
            {
                name: without_formula_guard(c)
                if isinstance(c, str) and style in ("tsv", "csv")
                else c
                for name, c in row.items()
            }
            for row in _rows(path, style)
            if any(cell not in (None, "") for name, cell in row.items() if name not in untyped)
        ]
    except MweError as error:
        raise MweError(
            f"{path} may hold labels, which would be lost, so give another output. {error}"
        ) from error


def _rows(path: Path, style: str) -> Iterator[Row]:
    bad, columns = BadRecords(), ["expression"]
    if style == "xlsx":
        if len(list(read_sheets(path))) > 1:
            raise MweError("It has several sheets.")
        rows = chain.from_iterable(rows for _, rows in read_sheet_tables(path, columns, bad))
        return (row for _, row in rows)
    lines = read_lines(path, "utf-8", bad)
    top = list(islice(lines, HEADER_SEARCH_LINES))
    if any(line.lstrip().startswith("{") and '"expression"' in line for _, line in top):
        return (row for _, row in read_jsonl(path, chain(top, lines), bad) if "expression" in row)
    if not find_header(path, top, columns):
        return iter(())
    return (row for _, row in read_table(path, chain(top, lines), columns, bad))
