"""Tables with a header, as spreadsheets and scripts save them, and as they open them."""

import csv
import json
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

from ..common.errors import MweError
from .lines import MAX_LINE_CHARS, BadRecords, suffix_of

SEPARATORS = "\t;,|"
HEADER_SEARCH_LINES = 50
FORMULA_STARTS = ("=", "+", "-", "@")

Line = tuple[int, str]


def read_table(
    path: Path, lines: Iterator[Line], columns: Sequence[str], bad: BadRecords, *, hint: str = ""
) -> Iterator[tuple[int, dict[str, str]]]:
    """Numbered rows by column name in lower case. The header must have all of `columns`."""
    top = list(islice(lines, HEADER_SEARCH_LINES))
    if not any(line.strip() for _, line in top):
        return
    header = find_header(path, top, columns)
    if header is None:
        names = " and ".join(f"'{column}'" for column in columns)
        raise MweError(f"{path}, line 1: found no header row that names {names}.{hint}")
    index, separator, names_in_file = header
    repeated = [column for column in columns if names_in_file.count(column.lower()) > 1]
    if repeated:
        raise MweError(f"{path}, line {top[index][0]}: two columns are named '{repeated[0]}'.")
    for number, cells in _rows(path, chain(top[index + 1 :], lines), separator, bad):
        if any(cell.strip() for cell in cells[len(names_in_file) :]):
            cause = f"{len(cells)} cells under a header of {len(names_in_file)}"
            bad.report(path, number, f"{cause}. Put quotes around text that has {separator!r}")
        elif any(cell.strip() for cell in cells) and _names(cells) != names_in_file:
            cells += [""] * (len(names_in_file) - len(cells))
            yield number, dict(zip(names_in_file, cells, strict=False))


def find_header(
    path: Path, lines: Sequence[Line], columns: Sequence[str]
) -> tuple[int, str, list[str]] | None:
    """The index of the header among the lines, its separator and its names."""
    # A header of one column fits every separator, so the file's suffix has the first say.
    separators = "," + SEPARATORS if suffix_of(path) == ".csv" else SEPARATORS
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARS))
    for index, (_, line) in enumerate(lines):
        for separator in separators:
            names = _names(next(csv.reader([line], delimiter=separator, skipinitialspace=True)))
            if all(column.lower() in names for column in columns):
                return index, separator, names
    return None


def _names(cells: Iterable[str]) -> list[str]:
    return [cell.strip().lower() for cell in cells]


def _rows(
    path: Path, lines: Iterator[Line], separator: str, bad: BadRecords
) -> Iterator[tuple[int, list[str]]]:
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
        yield record[0][0], cells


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
