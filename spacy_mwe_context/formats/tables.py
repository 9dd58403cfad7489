"""Tables with a header, as spreadsheets and scripts save them, and as they open them."""

import csv
import json
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

from ..common.errors import MweError
from .headers import HEADER_SEARCH_LINES, Header, Line, find_header, names_of
from .lines import MAX_LINE_CHARS, BadRecords
from .suffixes import suffix_of

FORMULA_STARTS = ("=", "+", "-", "@")


def read_table(
    path: Path, lines: Iterator[Line], columns: Sequence[str], bad: BadRecords, *, hint: str = ""
) -> Iterator[tuple[int, dict[str, str]]]:
    """Numbered rows by column name in lower case. The header must have all of `columns`."""
    top = list(islice(lines, HEADER_SEARCH_LINES))
    if not any(line.strip() for _, line in top):
        return
    header = find_header(path, top, list(columns))
    if header is None:
        raise MweError(f"{path}, line 1: {no_header(columns)}.{hint}")
    names, separator = header.names, header.separator
    repeated = [column for column in columns if names.count(column) > 1]
    if repeated:
        number = top[header.index][0]
        raise MweError(f"{path}, line {number}: two columns are named '{repeated[0]}'.")
    for number, cells in _rows(path, chain(top[header.index + 1 :], lines), header, bad):
        if any(cell.strip() for cell in cells[len(names) :]) and suffix_of(path) != ".xlsx":
            cause = f"{len(cells)} cells under a header of {len(names)}"
            bad.report(path, number, f"{cause}. Put quotes around text that has {separator!r}")
        elif any(cell.strip() for cell in cells) and names_of(cells) != names:
            cells += [""] * (len(names) - len(cells))
            yield number, dict(zip(names, cells, strict=False))


def no_header(columns: Sequence[str]) -> str:
    return "found no header row that names " + " and ".join(f"'{name}'" for name in columns)


def _rows(
    path: Path, lines: Iterator[Line], header: Header, bad: BadRecords
) -> Iterator[tuple[int, list[str]]]:
    separator, width = header.separator, len(header.names)
    unread: deque[Line] = deque()
    record: list[Line] = []

    def record_lines() -> Iterator[str]:
        length = 0
        while length <= MAX_LINE_CHARS and (
            line := unread.popleft() if unread else next(lines, None)
        ):
            record.append(line)
            length += len(line[1]) + 1
            yield line[1] + "\n"

    while True:
        record.clear()
        reader = csv.reader(record_lines(), delimiter=separator, skipinitialspace=True, strict=True)
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            unread.extendleft(reversed(record[1:]))
            if separator != "\t":
                bad.report(path, record[0][0], "a quoted cell isn't closed properly")
                continue
            # Scripts write TSV without quoting, so a quote that doesn't enclose a cell is text.
            cells = record[0][1].split(separator)
            del record[1:]
        if separator == "\t" and _are_rows(record, width):
            yield from ((number, line.split(separator)) for number, line in record)
        else:
            yield record[0][0], cells


def _are_rows(record: Sequence[Line], width: int) -> bool:
    """Whether each line is a whole row of TSV, so that quotes only seem to make them one."""
    widths = [line.count("\t") + 1 for _, line in record if line.strip()]
    return len(widths) > 1 and width > 1 and set(widths) == {width}


def write_rows(
    rows: Iterable[Mapping[str, object]], columns: Sequence[str], style: str, out: TextIO
) -> None:
    """Writes "tsv", "csv" or "jsonl". In the first two no cell can run as a formula."""
    if style == "jsonl":
        out.writelines(json.dumps(dict(row), ensure_ascii=False) + "\n" for row in rows)
        return
    if style == "csv":
        out.write("\ufeff")  # without it Excel reads UTF-8 in the system's code page
        writer = csv.writer(out)
    else:
        writer = csv.writer(out, delimiter="\t", lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([_inert(row[column]) for column in columns] for row in rows)


def _inert(cell: object) -> object:
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, str) and cell.lstrip("' \t\r\n").startswith(FORMULA_STARTS):
        return "'" + cell
    return cell


def without_formula_guard(cell: str) -> str:
    return cell.removeprefix("'") if cell.lstrip("' ").startswith(FORMULA_STARTS) else cell
