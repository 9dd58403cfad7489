"""Annotated text in any of its formats, as sentences."""

from collections.abc import Iterator
from pathlib import Path

from spacy.vocab import Vocab

from ..common.errors import MweError
from ..text.docs import sentences_of
from ..text.sentence import Sentence
from ..text.spans import SPANS_KEY
from .annotated import read_sentences
from .lines import BadRecords, suffix_of
from .records import read_docbin


def read_gold(
    path: Path, encoding: str, bad: BadRecords, spans_key: str = SPANS_KEY
) -> Iterator[Sentence]:
    if suffix_of(path) != ".spacy":
        yield from read_sentences(path, encoding, bad)
        return
    has_group = False
    for doc in read_docbin(path, Vocab()):
        key = spans_key if spans_key in doc.spans else SPANS_KEY
        has_group = has_group or key in doc.spans
        yield from sentences_of(doc, key)
    if not has_group:
        raise MweError(f'{path}: no Doc has its expressions in doc.spans["{spans_key}"].')
