"""Finding a table's header, which may stand under a title."""

import csv
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..common.errors import MweError
from .lines import MAX_LINE_CHARS
from .suffixes import suffix_of

HEADER_SEARCH_LINES = 50
_SEPARATORS = "\t;,|"
# A header of one column fits every separator, so the file's suffix has the first say.
_SEPARATORS_BY_SUFFIX = {".csv": "," + _SEPARATORS, ".xlsx": "\t"}
_NUMBER_OR_DATE = re.compile(r"[\d\W]*\d[\d\W]*")

Line = tuple[int, str]


@dataclass(frozen=True)
class Header:
    index: int  # among the lines
    separator: str
    names: list[str]


def names_of(cells: Iterable[str]) -> list[str]:
    return [cell.strip().lower() for cell in cells]


def find_header(path: Path, lines: Sequence[Line], columns: Sequence[str]) -> Header | None:
    """The first line that names the columns, unless it is a title that happens to name them."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARS))
    separators = _SEPARATORS_BY_SUFFIX.get(suffix_of(path), _SEPARATORS)
    header = None
    for index, (_, line) in enumerate(lines):
        fits = (Header(index, s, names_of(_cells(line, s))) for s in separators)
        found = next((fit for fit in fits if set(columns) <= set(fit.names)), None)
        if found and (not header or found.names != header.names):
            header = _likelier(path, lines, columns, header, found) if header else found
            if header is not found:
                break
        elif header and sum(map(bool, names_of(_cells(line, header.separator)))) > 1:
            break  # a row of data
    return header


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _likelier(
    path: Path, lines: Sequence[Line], columns: Sequence[str], upper: Header, lower: Header
) -> Header:
    """Either the upper is a title, or the lower is a row with a column's name as its value."""
    below = [line for _, line in lines[lower.index + 1 :] if line.strip()]
    upper_doubts, lower_doubts = (_doubts(h, lines[h.index][1], below) for h in (upper, lower))
    if upper_doubts != lower_doubts:
        return upper if upper_doubts < lower_doubts else lower
    at = lower.names.index(columns[0])
    recurs = any(names_of(_cells(line, lower.separator))[at:][:1] == columns[:1] for line in below)
    if recurs or upper.names.index(columns[0]) == at or len(upper.names) == 1:
        return upper
    raise MweError(
        f"{path}, lines {lines[upper.index][0]} and {lines[lower.index][0]}: either could be the "
        f"header, as both name '{columns[0]}'. Remove the title, or rename the column."
    )


def _doubts(header: Header, line: str, below: Sequence[str]) -> int:
    """How many signs there are that a line is no header."""
    separator = header.separator
    has_other_width = bool(below) and len(_cells(below[0], separator)) != len(header.names)
    is_spaced_like_prose = f"{separator} " in line and not any(
        f"{separator} " in b for b in below[:1]
    )
    has_number = any(map(_NUMBER_OR_DATE.fullmatch, (name[:40] for name in header.names)))
    return has_other_width + is_spaced_like_prose + has_number + ("" in header.names[1:])
