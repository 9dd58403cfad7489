"""Corpora: from files and folders to documents."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from spacy.vocab import Vocab

from ..common.errors import MweError
from ..text.words import is_encodable
from .lines import STANDARD_INPUT, BadRecords, read_lines, suffix_of
from .records import JSONL_SUFFIXES, read_docbin, read_jsonl, read_parquet_column
from .tables import read_table

MAX_DOCUMENT_CHARS = 10_000_000
# spaCy's tokenizer takes quadratic time on some long runs without whitespace.
MAX_RUN_CHARS = 10_000
UNITS = ("line", "paragraph", "file")
FOLDER_SUFFIXES = (".txt", ".md", ".jsonl", ".ndjson", ".csv", ".tsv", ".parquet", ".spacy")

_WHITESPACE = re.compile(r"\s")


@dataclass(frozen=True)
class ReadOptions:
    unit: str = "line"
    encoding: str = "utf-8"
    text_field: str = "text"
    skip_bad: bool = False

    def __post_init__(self) -> None:
        if self.unit not in UNITS:
            raise MweError(f"The unit must be one of {', '.join(UNITS)}, not '{self.unit}'.")

    def bad_records(self) -> BadRecords:
        return BadRecords(skip=self.skip_bad, can_skip=True)


@dataclass(frozen=True)
class CorpusFile:
    path: Path
    may_be_empty: bool  # true of a file that the user didn't name, but only its folder


def corpus_files(paths: Iterable[Path]) -> list[CorpusFile]:
    files: dict[Path, CorpusFile] = {}
    for path in paths:
        if path.is_dir():
            found = sorted(file for file in path.rglob("*") if _is_corpus_file(file, path))
            if not found:
                raise MweError(f"{path} has no corpus files ({', '.join(FOLDER_SUFFIXES)}).")
            for file in found:
                files.setdefault(file.resolve(), CorpusFile(file, may_be_empty=True))
        elif path.exists() or path == STANDARD_INPUT:
            files[path.resolve()] = CorpusFile(path, may_be_empty=path == STANDARD_INPUT)
        else:
            raise MweError(f"{path}: no such file or folder.")
    if not files:
        raise MweError("Give at least one corpus file or folder.")
    return list(files.values())


def _is_corpus_file(file: Path, folder: Path) -> bool:
    is_hidden = any(part.startswith(".") for part in file.relative_to(folder).parts)
    return suffix_of(file) in FOLDER_SUFFIXES and not is_hidden and file.is_file()


def read_documents(file: CorpusFile, options: ReadOptions, bad: BadRecords) -> Iterator[str]:
    """The file's documents. A blank line of a text file gives an empty one."""
    has_text = False
    for number, text in _records(file.path, options, bad):
        if fault := _fault_in(text, options.text_field):
            bad.report(file.path, number, fault)
        else:
            has_text = has_text or bool(text.strip())
            yield text
    if not has_text and not file.may_be_empty:
        raise MweError(f"{file.path} is empty: it has no text that can be read.")


def _records(path: Path, options: ReadOptions, bad: BadRecords) -> Iterator[tuple[int, Any]]:
    suffix, field = suffix_of(path), options.text_field.lower()
    if suffix == ".parquet":
        return read_parquet_column(path, field)
    if suffix == ".spacy":
        return enumerate((doc.text for doc in read_docbin(path, Vocab())), 1)
    lines = read_lines(path, options.encoding, bad)
    if suffix in JSONL_SUFFIXES:
        return ((number, record.get(field)) for number, record in read_jsonl(path, lines, bad))
    if suffix in (".csv", ".tsv"):
        rows = read_table(path, lines, [field], bad, hint=" Name the column with --text-field.")
        return ((number, row[field]) for number, row in rows)
    return lines if options.unit == "line" else _joined(path, lines, options.unit)


def _joined(path: Path, lines: Iterable[tuple[int, str]], unit: str) -> Iterator[tuple[int, str]]:
    document: list[str] = []
    start = length = 0
    for number, line in lines:
        if not line.strip() and (unit == "paragraph" or not document):
            if document:
                yield start, "\n".join(document)
            document, length = [], 0
            continue
        start = start if document else number
        document.append(line)
        length += len(line) + 1
        if length > MAX_DOCUMENT_CHARS + 1:
            raise MweError(
                f"{path}, line {start}: this {unit} is over the limit of "
                f"{MAX_DOCUMENT_CHARS:,} characters for a document. Choose a smaller --unit."
            )
    if document:
        yield start, "\n".join(document).rstrip()


def _fault_in(text: Any, field: str) -> str | None:
    if not isinstance(text, str):
        return f"no text in a field '{field}'. Name another with --text-field"
    if len(text) > MAX_DOCUMENT_CHARS:
        return f"the document is over the limit of {MAX_DOCUMENT_CHARS:,} characters"
    if not is_encodable(text):
        return "the text has half of a surrogate pair"
    if _has_overlong_run(text):
        return f"over the limit of {MAX_RUN_CHARS:,} characters without whitespace"
    return None


def _has_overlong_run(text: str) -> bool:
    # An overlong run covers one of these windows, and in ordinary text none takes long to check.
    step = MAX_RUN_CHARS // 2
    windows = range(0, len(text) - step + 1, step)
    if all(_WHITESPACE.search(text, start, start + step) for start in windows):
        return False
    return any(len(run) > MAX_RUN_CHARS for run in text.split())
