"""Opening a user's file: compression, encoding, line numbers and the limit on a line."""

import io
import lzma
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from xopen import xopen

from ..common.errors import MweError
from ..common.storage import AnyPath, as_paths
from ..text.words import is_encodable
from .outputs import is_being_written
from .suffixes import STANDARD_STREAM, suffix_of

STANDARD_INPUT = STANDARD_STREAM
MAX_LINE_CHARS = 32_000_000

_OFFICE_SUFFIXES = (".xlsx", ".xls", ".ods", ".numbers", ".docx", ".doc", ".odt", ".pdf", ".zip")


@dataclass
class BadRecords:
    """Decides whether a bad record stops the reading or is skipped and counted."""

    skip: bool = False
    can_skip: bool = False  # whether the command has the option
    count: int = 0

    def report(self, path: Path, line: int, cause: str) -> None:
        self.report_at(f"{path}, line {line}", cause)

    def report_at(self, source: str, cause: str) -> None:
        if not self.skip:
            hint = " --skip-bad skips such records." if self.can_skip else ""
            raise MweError(f"{source}: {cause}.{hint}")
        self.count += 1


def check_is_file(path: Path) -> None:
    if path != STANDARD_INPUT and (path.is_dir() or not path.exists()):
        raise MweError(f"{path}: {'a folder, not a file' if path.is_dir() else 'no such file'}.")


def files_in(paths: AnyPath | Iterable[AnyPath]) -> list[Path]:
    """A folder stands for the files directly in it, which may be none."""
    files = []
    for path in as_paths(paths):
        if path.is_dir():
            files += sorted(
                f for f in path.glob("[!.]*") if f.is_file() and not is_being_written(f)
            )
        else:
            files.append(path)
    for file in files:
        check_is_file(file)
    return files


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    check_is_file(path)
    if suffix_of(path) in _OFFICE_SUFFIXES:
        raise MweError(f"{path}: can't read {suffix_of(path)} files. Save it as text or CSV.")
    try:
        with xopen(str(path), "rb", threads=0) as stream:
            yield stream
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise MweError(f"{path} can't be read, or is cut short or damaged: {error}") from error


def read_lines(path: Path, encoding: str, bad: BadRecords) -> Iterator[tuple[int, str]]:
    """Numbered lines without their line ends."""
    try:
        io.TextIOWrapper(io.BytesIO(), encoding)
    except LookupError as error:
        raise MweError(f"--encoding: '{encoding}' isn't a known text encoding.") from error
    not_text = f"not {encoding} text. Name the file's encoding with --encoding, such as"
    number = 0
    with open_bytes(path) as stream:
        text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
        try:
            while line := text.readline(MAX_LINE_CHARS + 1):
                number += 1
                line = line.removesuffix("\n")
                if len(line) > MAX_LINE_CHARS:
                    raise MweError(
                        f"{path}, line {number}: over the limit of {MAX_LINE_CHARS:,} characters."
                    )
                if "\0" in line:
                    bad.report(path, number, "a NUL character. For UTF-16, give --encoding utf-16")
                elif not is_encodable(line):
                    bad.report(path, number, f"{not_text} cp1252 or utf-16")
                else:
                    yield number, line.lstrip("\ufeff")
        except UnicodeError as error:
            raise MweError(f"{path}, line {number + 1}: {not_text} utf-8.") from error
