"""Corpora: from files to documents."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from spacy.vocab import Vocab

from ..common.errors import MweError, warn
from ..text.words import is_encodable
from .arrays import is_whole_json, read_array
from .documents import Document, id_of, is_missing
from .folders import CorpusFile, corpus_files
from .lines import BadRecords, UnreadableFile, read_lines
from .prose.reading import BLOCK_BREAK, read_prose
from .records import read_docbin, read_jsonl, read_parquet
from .suffixes import JSON_SUFFIXES, PACKED_SUFFIXES, PROSE_SUFFIXES, TABLE_SUFFIXES, suffix_of
from .tables import no_header, read_table
from .workbooks import read_sheet_tables, read_sheets

__all__ = ["CorpusFile", "ReadOptions", "corpus_files", "read_documents"]

MAX_DOCUMENT_CHARS = 10_000_000
# spaCy's tokenizer takes quadratic time on some long runs without whitespace.
MAX_RUN_CHARS = 10_000
UNITS = ("line", "paragraph", "file")

_COLUMN_HINT = " Name the column with --text-field."
_RUN_END = re.compile(r"[\s。、，！？]")


@dataclass(frozen=True)
class ReadOptions:
    unit: str = "line"
    encoding: str = "utf-8"
    text_field: str = "text"
    skip_bad: bool = False
    id_field: str = "id"

    def __post_init__(self) -> None:
        if self.unit not in UNITS:
            raise MweError(f"The unit must be one of {', '.join(UNITS)}, not '{self.unit}'.")

    def bad_records(self) -> BadRecords:
        return BadRecords(skip=self.skip_bad, can_skip=True)


def read_documents(file: CorpusFile, options: ReadOptions, bad: BadRecords) -> Iterator[Document]:
    """A blank line, a missing text and an empty file among those named each give an empty one."""
    is_empty, has_text, skipped = True, False, bad.count
    try:
        for document in _documents(file, options, bad):
            if fault := _fault_in(document.text):
                bad.report_at(str(document.source), fault)
            else:
                is_empty, has_text = False, has_text or bool(document.text.strip())
                yield document
    except UnreadableFile as error:
        fault = str(error).rstrip(".")
        if not bad.skip:
            raise MweError(f"{fault}.{' --skip-bad passes over it.' * bad.can_skip}") from error
        bad.count += 1
        warn(f"Skipped {'a file' if is_empty else 'the rest of a file'}. {fault}.")
        return
    if file.is_alone and not has_text:
        raise MweError(f"{file.name} is empty: it has no text that can be read.")
    if file.is_named and is_empty and bad.count == skipped:
        yield Document("", source=file.name)


def _documents(file: CorpusFile, options: ReadOptions, bad: BadRecords) -> Iterator[Document]:
    path, suffix, field = file.path, suffix_of(file.path), options.text_field.strip().lower()
    if suffix in (*PACKED_SUFFIXES, ".parquet", ".spacy") and not path.stat().st_size:
        return iter(())
    if suffix in PROSE_SUFFIXES:
        return read_prose(file, options.unit, options.encoding)
    if suffix == ".xlsx":
        return _from_workbook(file, field, options, bad)
    if suffix in JSON_SUFFIXES:
        return _from_json(file, field, options, bad)
    if suffix == ".parquet":
        rows = read_parquet(path, field, options.id_field.strip().lower())
        return _from_records(file, "row", rows, options, bad)
    if suffix == ".spacy":
        docs = enumerate(read_docbin(path, Vocab()), 1)
        return (Document(doc.text, source=f"{file.name}, document {n}") for n, doc in docs)
    lines = read_lines(path, options.encoding, bad)
    if suffix in TABLE_SUFFIXES:
        rows = read_table(path, lines, [field], bad, hint=_COLUMN_HINT)
        return _from_records(file, "line", rows, options, bad)
    texts = lines if options.unit == "line" else _joined(file, lines, options.unit)
    return (Document(text, source=f"{file.name}, line {number}") for number, text in texts)


def _from_json(
    file: CorpusFile, field: str, options: ReadOptions, bad: BadRecords
) -> Iterator[Document]:
    path, encoding = file.path, options.encoding
    if is_whole_json(path, encoding):
        counted_in, records = "item", read_array(path, encoding, field, bad)
    else:
        counted_in, records = "line", read_jsonl(path, read_lines(path, encoding, bad), bad)
    first = list(islice(records, 1))
    is_text = all(field in record and isinstance(record[field], str | None) for _, record in first)
    if not is_text and not file.is_named and suffix_of(path) == ".json":
        # Folders often have settings or a catalogue beside their documents.
        warn(f"Left out {file.name}, which has no field '{field}'.")
        return iter(())
    return _from_records(file, counted_in, chain(first, records), options, bad)


def _from_workbook(
    file: CorpusFile, field: str, options: ReadOptions, bad: BadRecords
) -> Iterator[Document]:
    has_table = False
    for title, rows in read_sheet_tables(file.path, [field], bad):
        has_table = True
        yield from _from_records(file, f"sheet {title}, row", rows, options, bad)
    if has_table:
        return
    if field != ReadOptions.text_field:
        raise MweError(f"{file.name}: {no_header([field])}.{_COLUMN_HINT}")
    warn(f"{file.name} has no column '{field}', so all its text is read. --text-field names one.")
    for title, cell_rows in read_sheets(file.path):
        for number, cells in cell_rows:
            if text := BLOCK_BREAK.join(cell for cell in cells if isinstance(cell, str)):
                yield Document(text, source=f"{file.name}, sheet {title}, row {number}")


def _from_records(
    file: CorpusFile,
    counted_in: str,
    records: Iterable[tuple[int, Mapping[str, Any]]],
    options: ReadOptions,
    bad: BadRecords,
) -> Iterator[Document]:
    text_field, id_field = options.text_field.strip().lower(), options.id_field.strip().lower()
    has_records = has_ids = False
    for number, record in records:
        has_records, has_ids = True, has_ids or id_field in record
        source, text = f"{file.name}, {counted_in} {number}", record.get(text_field)
        if isinstance(text, str) or (text_field in record and is_missing(text)):
            yield Document(
                text if isinstance(text, str) else "", id_of(record.get(id_field)), source
            )
        else:
            bad.report_at(
                source, f"no text in a field '{text_field}'. Name another with --text-field"
            )
    if has_records and not has_ids and id_field != ReadOptions.id_field:
        raise MweError(f"{file.name} has no field '{options.id_field}', which --id-field names.")


def _joined(
    file: CorpusFile, lines: Iterable[tuple[int, str]], unit: str
) -> Iterator[tuple[int, str]]:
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
                f"{file.name}, line {start}: this {unit} is over the limit of "
                f"{MAX_DOCUMENT_CHARS:,} characters for a document. Choose a smaller --unit."
            )
    if document:
        yield start, "\n".join(document).rstrip()


def _fault_in(text: str) -> str | None:
    if len(text) > MAX_DOCUMENT_CHARS:
        return f"the document is over the limit of {MAX_DOCUMENT_CHARS:,} characters"
    if not is_encodable(text):
        return "the text has half of a surrogate pair"
    if len(text) > MAX_RUN_CHARS and _has_overlong_run(text):
        return f"over the limit of {MAX_RUN_CHARS:,} characters without whitespace"
    return None


def _has_overlong_run(text: str) -> bool:
    # An overlong run covers one of these windows, and in ordinary text none takes long to check.
    step = MAX_RUN_CHARS // 2
    windows = range(0, len(text) - step + 1, step)
    if all(_RUN_END.search(text, start, start + step) for start in windows):
        return False
    return any(len(run) > MAX_RUN_CHARS for run in _RUN_END.split(text))
