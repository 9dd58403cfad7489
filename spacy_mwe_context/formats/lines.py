"""Opening a user's file: compression, encoding, line numbers and the limit on a line."""

import codecs
import io
import lzma
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from xopen import xopen

from ..common.errors import MweError
from ..common.storage import AnyPath, as_paths
from ..text.words import is_encodable
from .outputs import is_being_written
from .suffixes import PACKED_SUFFIXES, STANDARD_STREAM, suffix_of

if sys.version_info >= (3, 14):
    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError

STANDARD_INPUT = STANDARD_STREAM
MAX_LINE_CHARS = 32_000_000
MAX_PACKED_BYTES = 500_000_000

_CHUNK_BYTES = 2**20
_MOST_CHUNKS_TRIED_AS_UTF8 = 64
# UTF-32 comes first, since its little-endian mark begins with that of UTF-16.
_ENCODINGS_BY_BOM = {
    (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE): "utf-32",
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "utf-16",
    (codecs.BOM_UTF8,): "utf-8-sig",
}


class UnreadableFile(MweError):
    """A whole file's fault, which --skip-bad may pass over."""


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
    try:
        with xopen(str(path), "rb", threads=0) as stream:
            yield stream
    except (OSError, EOFError, lzma.LZMAError, zlib.error, ZstdError) as error:
        raise UnreadableFile(
            f"{path} can't be read, or is cut short or damaged: {error}"
        ) from error


def read_whole(path: Path) -> io.BytesIO:
    """For the formats that can't be read from start to end."""
    content = io.BytesIO()
    with open_bytes(path) as stream:
        while chunk := stream.read(_CHUNK_BYTES):
            content.write(chunk)
            if content.tell() > MAX_PACKED_BYTES:
                raise UnreadableFile(f"{path} is over the limit of {MAX_PACKED_BYTES:,} bytes.")
    content.seek(0)
    return content


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[TextIO]:
    """A BOM overrules `encoding`. Bytes that aren't text become halves of surrogate pairs."""
    try:
        io.TextIOWrapper(io.BytesIO(), encoding)
    except LookupError as error:
        raise MweError(f"--encoding: '{encoding}' isn't a known text encoding.") from error
    if suffix_of(path) in PACKED_SUFFIXES:
        check_is_file(path)
        raise MweError(f"{path}: can't read {suffix_of(path)} files here. Save it as text or CSV.")
    with open_bytes(path) as stream:
        buffered: Any = stream if hasattr(stream, "peek") else io.BufferedReader(stream)  # type: ignore[type-var]
        start = buffered.peek(len(codecs.BOM_UTF32))
        marked = next((e for boms, e in _ENCODINGS_BY_BOM.items() if start.startswith(boms)), None)
        if not marked and not codecs.lookup(encoding).name.startswith("utf-8") and _is_utf8(path):
            raise MweError(
                f"{path} is UTF-8, which would be garbled if read as {encoding}. Save it with a "
                "BOM, which overrules --encoding, or save all the files as UTF-8."
            )
        try:
            yield io.TextIOWrapper(buffered, marked or encoding, errors="surrogateescape")
        except UnicodeError as error:
            raise UnreadableFile(f"{path}: {not_text_in(marked or encoding)}.") from error


def not_text_in(encoding: str) -> str:
    return f"not {encoding} text. Name the file's encoding with --encoding, such as cp1252"


def _is_utf8(path: Path) -> bool:
    """Whether it has other characters than ASCII, and the first of them are valid UTF-8."""
    if path.is_file():
        decoder = codecs.getincrementaldecoder("utf-8")()
        with open_bytes(path) as stream, suppress(UnicodeError):
            for _ in range(_MOST_CHUNKS_TRIED_AS_UTF8):
                text = decoder.decode(stream.read(_CHUNK_BYTES))
                if not text.isascii():
                    return "\0" not in text
    return False


def read_lines(path: Path, encoding: str, bad: BadRecords) -> Iterator[tuple[int, str]]:
    """Numbered lines without their line ends."""
    number = 0
    with open_text(path, encoding) as text:
        while line := text.readline(MAX_LINE_CHARS + 1):
            number += 1
            line = line.removesuffix("\n")
            if len(line) > MAX_LINE_CHARS:
                raise MweError(
                    f"{path}, line {number}: over the limit of {MAX_LINE_CHARS:,} characters."
                )
            if "\0" in line:
                bad.report(path, number, "a NUL character. For UTF-16, give --encoding utf-16-le")
            elif not is_encodable(line):
                bad.report(path, number, not_text_in(encoding))
            else:
                yield number, line.lstrip("\ufeff")
