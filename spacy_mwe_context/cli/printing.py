"""Results to standard output or a file, and remarks to standard error."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from ..common.errors import MweError
from ..common.storage import new_file


@contextmanager
def output_stream(path: Path | None) -> Iterator[TextIO]:
    if path is None or path == Path("-"):
        yield sys.stdout
    else:
        with new_file(path) as draft, draft.open("w", encoding="utf-8", newline="") as out:
            yield out


def output_format(given: str | None, path: Path | None, formats: Sequence[str]) -> str:
    """Unless it is given, the one that the output's suffix names, or else the first."""
    suffix = path.suffix.lower().lstrip(".") if path else ""
    chosen = given.lower() if given else suffix if suffix in formats else formats[0]
    if chosen not in formats:
        raise MweError(f"--format must be one of {', '.join(formats)}, not '{given}'.")
    return chosen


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
