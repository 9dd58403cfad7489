"""Pieces: a corpus's documents in equal parts on disk, each of which one task tokenises."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import srsly

from ..formats.corpus import CorpusFile, ReadOptions, read_documents
from ..formats.documents import Document
from .shards import pack_origins

PIECE_CHARS = 3_000_000
DOCUMENT_OVERHEAD_CHARS = 20

Tokenised = tuple[list[str], list[bool]]  # a Doc's tokens, and whether a space follows each


def piece_path(folder: Path, index: int) -> Path:
    return folder / f"{index}.msgpack"


def cut_files(folder: Path, files: Sequence[CorpusFile], options: ReadOptions) -> dict:
    bad = options.bad_records()
    documents = (document for file in files for document in read_documents(file, options, bad))
    return cut_documents(folder, documents) | {"skipped": bad.count}


def cut_documents(folder: Path, documents: Iterable[Document]) -> dict:
    digest = hashlib.sha256()
    pieces = count = 0
    for piece in _pieces(documents):
        texts = [_text_or_tokens(document) for document in piece]
        packed = srsly.msgpack_dumps([texts, pack_origins([(d.id, d.source) for d in piece])])
        piece_path(folder, pieces).write_bytes(packed)
        digest.update(packed)
        pieces, count = pieces + 1, count + len(piece)
    return {"pieces": pieces, "documents": count, "skipped": 0, "digest": digest.hexdigest()}


def read_piece(path: Path) -> tuple[list[str | Tokenised], bytes]:
    """Its documents, and their packed origins."""
    texts, origins = srsly.read_msgpack(path)
    return texts, origins


def _pieces(documents: Iterable[Document]) -> Iterator[list[Document]]:
    piece: list[Document] = []
    length = 0
    for document in documents:
        if not document.text or document.text.isspace():
            continue
        if piece and length + len(document.text) > PIECE_CHARS:
            yield piece
            piece, length = [], 0
        piece.append(document)
        length += len(document.text) + DOCUMENT_OVERHEAD_CHARS
    if piece:
        yield piece


def _text_or_tokens(document: Document) -> str | Tokenised:
    if (doc := document.doc) is None:
        return document.text
    return [token.text for token in doc], [bool(token.whitespace_) for token in doc]
