"""A command's output: it harms no input, can be written, and is what its suffix says."""

import filecmp
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from itertools import count
from pathlib import Path

from ..common.errors import MweError, warn
from ..common.storage import META, draft_beside, is_stream
from .suffixes import CORPUS_SUFFIXES, STANDARD_STREAM, suffix_of

_PACKED_FORMATS = ("xlsx", "spacy")
_OTHER_NAMES = {
    ".htm": "html",
    ".ndjson": "jsonl",
    ".tab": "tsv",
    ".conllu": "cupt",
    ".xml": "tbx",
}
# A suffix that is in neither table, such as .txt or .out, promises nothing but text.
_FORMATS = """tsv csv jsonl json html cupt conllulex spacy xlsx tbx parquet pdf docx doc odt rtf xls
    ods pptx epub srt vtt png jpg svg zip tar 7z rar lz4 lzma br""".split()  # noqa: SIM905

_being_written: ContextVar[Path | None] = ContextVar("being_written", default=None)


def output_format(given: str | None, path: Path | None, formats: Sequence[str]) -> str:
    """Unless it is given, the one that the output's suffix names, or else the first."""
    suffix = suffix_of(path) if path else ""
    named = _OTHER_NAMES.get(suffix) or (suffix[1:] if suffix[1:] in _FORMATS else "")
    chosen = given.lower() if given else named if named in formats else formats[0]
    if chosen not in formats:
        raise MweError(f"--format must be one of {', '.join(formats)}, not '{given}'.")
    if named not in ("", chosen) or (suffix == ".txt" and chosen in _PACKED_FORMATS):
        fitting = [chosen] if given else formats
        suffixes = " or ".join(".txt" if name == "text" else f".{name}" for name in fitting)
        raise MweError(f"{path}: the output would be no {suffix} file. End its name in {suffixes}.")
    if path and chosen == "xlsx" and path.suffix.lower() != suffix:
        raise MweError(f"{path}: an .xlsx file is compressed already. Leave out {path.suffix}.")
    return chosen


@contextmanager
def claimed_output(output: Path | None, inputs: Iterable[Path]) -> Iterator[None]:
    """Checks the output before any work. Meanwhile no folder counts it among its files."""
    if output is None or output == STANDARD_STREAM or is_stream(output):
        yield
        return
    inputs, target = list(inputs), output.resolve()
    check_is_no_input(output, inputs)
    _check_writable(output, target)
    folders = [path.resolve() for path in inputs if path.is_dir() and not (path / META).exists()]
    may_be_input = suffix_of(target) in CORPUS_SUFFIXES and set(folders) & set(target.parents)
    claim = _being_written.set(target)
    try:
        if may_be_input and target.is_file():
            with _earlier_version_kept(output):
                yield
        else:
            yield
    finally:
        _being_written.reset(claim)


def check_is_no_input(output: Path, inputs: Iterable[Path]) -> None:
    if any(_would_harm(output.resolve(), path) for path in inputs):
        raise MweError(f"{output} is an input too, and would be lost. Give another output.")


def is_being_written(file: Path) -> bool:
    return (output := _being_written.get()) is not None and file.resolve() == output


def _would_harm(target: Path, source: Path) -> bool:
    with suppress(OSError, ValueError):  # unless both exist, nothing can be lost
        written = target.stat()
        read = os.fstat(sys.stdin.fileno()) if source == STANDARD_STREAM else source.stat()
        if os.path.samestat(written, read):
            return True
        if (source / META).is_file() and target.is_file():  # statistics, a model or a pipeline
            is_inside = target.is_relative_to(source.resolve())
            return is_inside and (target.name == META or target.suffix in (".npy", ".npz"))
    return False


def _check_writable(output: Path, target: Path) -> None:
    try:
        start = target if target.is_dir() else target.parent
        folder = next(path for path in (start, *start.parents) if path.exists())
        with tempfile.TemporaryFile(buffering=0, dir=folder) as probe:
            probe.write(b"\0")
        if target.is_file():
            target.open("ab").close()
    except OSError as error:
        raise MweError(f"{output} can't be written: {error.strerror}.") from error


@contextmanager
def _earlier_version_kept(output: Path) -> Iterator[None]:
    """A file in an input folder may be an earlier output, or else the user's own document."""
    copy = draft_beside(output)
    try:
        shutil.copy2(output, copy)
        yield
        if not filecmp.cmp(copy, output, shallow=False):
            names = (output.with_name(f"{output.name}.{number}.bak") for number in count(1))
            kept = copy.rename(next(name for name in names if not name.exists()))
            warn(f"{output} is in an input folder, so what it held before is kept as {kept}.")
    finally:
        copy.unlink(missing_ok=True)
