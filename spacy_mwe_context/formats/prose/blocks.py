"""What the readers of prose give, and the limits that they share."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ...common.errors import MweError
from ..headers import Line
from ..lines import BadRecords, UnreadableFile, read_lines

MAX_FILE_CHARS = 50_000_000
MAX_FILE_LINES = 5_000_000


class Block(NamedTuple):
    """A paragraph, heading, list item or cell, on one line."""

    text: str
    place: str  # where it starts, such as "line 3" or "page 12"


def one_line(text: str) -> str:
    return " ".join(text.split())


def whole_lines(path: Path, encoding: str) -> Iterator[Line]:
    """Markup that lacks a line is another text, so a bad line makes the file unreadable."""
    length = 0
    try:
        for number, line in read_lines(path, encoding, BadRecords()):
            length += len(line)
            check_length(path, length, number)
            yield number, line
    except MweError as error:
        raise UnreadableFile(str(error)) from error


def check_length(path: Path, chars: int, lines: int) -> None:
    if chars > MAX_FILE_CHARS or lines > MAX_FILE_LINES:
        raise UnreadableFile(
            f"{path} is over the limit of {MAX_FILE_CHARS:,} characters and "
            f"{MAX_FILE_LINES:,} lines. Split it."
        )
