"""Results to standard output or a file, and remarks to standard error."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from ..common.storage import new_text_file
from ..formats.outputs import output_format
from ..formats.suffixes import STANDARD_STREAM

__all__ = ["output_format"]


@contextmanager
def output_stream(path: Path | None) -> Iterator[TextIO]:
    if path is None or path == STANDARD_STREAM:
        yield sys.stdout
    else:
        with new_text_file(path) as out:
            yield out


def remark(text: str) -> None:
    print(text, file=sys.stderr)


def remark_skipped(count: int, what: str = "bad record") -> None:
    if count:
        remark(f"Skipped {count:,} {what}{'s' * (count > 1)}.")


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """The first column is set to the left, and the others to the right."""
    lines = [
        list(header),
        *([f"{c:,}" if isinstance(c, int) else str(c) for c in row] for row in rows),
    ]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for first, *rest in lines:
        cells = (cell.rjust(width) for cell, width in zip(rest, widths[1:], strict=True))
        print("  ".join([first.ljust(widths[0]), *cells]).rstrip())


def percentages(measures: dict[str, float]) -> list[str]:
    return [f"{100 * value:.1f}" for value in measures.values()]
