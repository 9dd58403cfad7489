"""JSON Lines, Parquet and DocBin files, a record at a time."""

import json
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..common.errors import MweError, needs_extra
from .lines import BadRecords, UnreadableFile, check_is_file, open_bytes

MAX_DOCBIN_BYTES = 2**30
_CHUNK_BYTES = 2**14


def read_jsonl(
    path: Path, lines: Iterable[tuple[int, str]], bad: BadRecords
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Numbered objects, with their keys in lower case."""
    for number, line in lines:
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            record = None
        if isinstance(record, dict):
            yield number, with_plain_keys(record)
        else:
            bad.report(path, number, "not a JSON object. JSON Lines has a whole one on each line")


def with_plain_keys(record: dict[str, Any]) -> dict[str, Any]:
    return {key.strip().lower(): value for key, value in record.items()}


def read_parquet(path: Path, column: str, optional: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Numbered rows with two columns, which are named in lower case."""
    with needs_extra("parquet", f"Reading {path}"):
        import pyarrow
        import pyarrow.parquet
    check_is_file(path)
    try:
        with pyarrow.parquet.ParquetFile(path, buffer_size=2**20, pre_buffer=False) as file:
            names = {name.strip().lower(): name for name in file.schema_arrow.names}
            if column not in names:
                raise MweError(
                    f"{path} has no column '{column}', only {', '.join(names.values())}. "
                    "Choose one with --text-field."
                )
            wanted = {name: names[name] for name in (column, optional) if name in names}
            batches = file.iter_batches(64, columns=list(wanted.values()), use_threads=False)
            for number, row in enumerate((r for batch in batches for r in batch.to_pylist()), 1):
                yield number, {name: row[in_file] for name, in_file in wanted.items()}
    except (pyarrow.ArrowException, OSError, UnicodeError) as error:
        raise UnreadableFile(f"{path} isn't a whole Parquet file: {error}") from error


def read_docbin(path: Path, vocab: Vocab) -> Iterator[Doc]:
    try:
        yield from DocBin().from_bytes(_bounded_docbin(path)).get_docs(vocab)
    except MweError:
        raise
    except (zlib.error, ValueError, KeyError, TypeError, IndexError, AssertionError) as error:
        raise UnreadableFile(f"{path} isn't a whole spaCy DocBin file.") from error


def _bounded_docbin(path: Path) -> bytes:
    """spaCy unpacks the whole file at once, so its unpacked size is measured first."""
    chunks, unpacked, inflater = [], 0, zlib.decompressobj()
    with open_bytes(path) as stream:
        while not inflater.eof and (chunk := stream.read(_CHUNK_BYTES)):
            chunks.append(chunk)
            unpacked += max(len(chunk), len(inflater.decompress(chunk)))
            if unpacked > MAX_DOCBIN_BYTES:
                raise UnreadableFile(f"{path} unpacks to over the limit of 1 GB. Split it.")
    return b"".join(chunks)
