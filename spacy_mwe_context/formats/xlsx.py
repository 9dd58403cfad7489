"""A table as an Excel workbook, in which text stays text and is never a formula."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..common.errors import MweError
from .tbx import NOT_IN_XML
from .workbooks import MAX_SHEET_ROWS

MAX_CELL_CHARS = 32_767  # Excel's own limit
NARROWEST_COLUMN, WIDEST_COLUMN = 12, 60
ROWS_THAT_SET_WIDTHS = 200


def write_xlsx(rows: Sequence[Mapping[str, Any]], columns: Sequence[str], path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    if len(rows) >= MAX_SHEET_ROWS:
        raise MweError(
            f"A sheet holds {MAX_SHEET_ROWS - 1:,} rows, and the list has {len(rows):,}. "
            "Give a smaller --top, or write CSV."
        )
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Terms")

    def cell_of(value: Any) -> Any:
        if isinstance(value, bool):
            return "yes" if value else "no"
        if value is None or value == "" or isinstance(value, int | float):
            return None if value == "" else value
        cell = WriteOnlyCell(sheet, NOT_IN_XML.sub(" ", str(value))[:MAX_CELL_CHARS])
        cell.data_type, cell.number_format = "s", "@"  # text now, and after it is edited
        return cell

    for number, column in enumerate(columns, 1):
        longest = max((len(str(row[column])) for row in rows[:ROWS_THAT_SET_WIDTHS]), default=0)
        width = min(max(longest + 2, NARROWEST_COLUMN), WIDEST_COLUMN)
        sheet.column_dimensions[get_column_letter(number)].width = width
    sheet.freeze_panes = "B2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(columns))}{len(rows) + 1}"
    header = [cell_of(column) for column in columns]
    for cell in filter(None, header):
        cell.font = Font(bold=True)
    sheet.append(header)
    for row in rows:
        sheet.append([cell_of(row[column]) for column in columns])
    book.save(path)
