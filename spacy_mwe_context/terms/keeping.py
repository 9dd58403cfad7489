"""Carrying what someone typed into an earlier list over to the list that replaces it."""

from collections.abc import Sequence

from ..formats.termlists import Row
from ..languages import Habits
from ..languages.splitting import split_expression
from .selection import COLUMNS

_LABELS = {"1": 1, "0": 0}


def with_typed_cells(
    rows: Sequence[Row], typed: Sequence[Row], habits: Habits
) -> tuple[list[Row], list[str]]:
    """The rows and their columns. A typed row whose term is no longer listed goes at the end."""

    def stems(row: Row) -> tuple[str, ...]:
        words = split_expression(str(row["expression"] or ""), habits)
        return tuple(habits.base_forms(word)[1] for word in words)

    added = list(dict.fromkeys(name for row in typed for name in row if name not in COLUMNS))
    merged = [dict(row) for row in rows] if typed else list(rows)
    untouched = {stems(row): row for row in reversed(merged)} if typed else {}
    for old in typed:
        cells = {name: old[name] for name in ("label", *added) if old.get(name) not in (None, "")}
        if "label" in cells:
            cells["label"] = _LABELS.get(str(cells["label"]).strip(), cells["label"])
        if row := untouched.pop(stems(old), None):
            row.update(cells)
        else:
            merged.append(dict.fromkeys(COLUMNS) | _with_numbers(old) | cells)
    return merged, [*COLUMNS, *added]


def _with_numbers(row: Row) -> Row:
    """A table's cells are all read as text, which a spreadsheet would sort apart from numbers."""
    numbers = {}
    for name, parse in (("score", float), ("count", int), ("documents", int)):
        if str(row.get(name)).replace(".", "", name == "score").isdecimal():
            numbers[name] = parse(row[name])
    return row | numbers
