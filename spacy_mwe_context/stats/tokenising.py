"""The task that turns a piece of the corpus into a shard."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from spacy.attrs import ORTH, SPACY
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

from ..common.errors import MweError
from ..text.passages import passages
from ..text.pipelines import blank_pipeline
from ..text.words import WORD
from .pieces import Tokenised, read_piece
from .runs import distinct
from .shards import Shard

BYTES_PER_CACHED_CHUNK = 700

_this_thread = threading.local()


def tokenise_piece(piece: Path, shard_path: Path, lang: str, cache_bytes: int) -> int:
    """Writes the shard unless it is there already, and returns its number of words."""
    try:
        shard = Shard.load(shard_path)
    except MweError:
        tokeniser = getattr(_this_thread, "tokeniser", None)
        if tokeniser is None or tokeniser.lang != lang or tokeniser.size() > cache_bytes:
            _this_thread.tokeniser = tokeniser = None
            _this_thread.tokeniser = tokeniser = Tokeniser(lang)
        documents, origins = read_piece(piece)
        shard = replace(tokeniser.shard_of(documents), packed_origins=origins)
        shard.save(shard_path)
    return int(np.count_nonzero(shard.roles[shard.tokens] == WORD))


def forget_tokeniser() -> None:
    _this_thread.tokeniser = None


class Tokeniser:
    """spaCy's tokenizer, with the same results and a cache that works on long documents."""

    def __init__(self, lang: str) -> None:
        self.lang = lang
        self.nlp = blank_pipeline(lang)
        self.nlp.max_length = 2**30
        # Shapes, suffixes and so on, which nothing reads.
        self.nlp.vocab.lex_attr_getters = {}  # type: ignore[attr-defined]
        self.cached: set[str] = set()
        self.has_cache = isinstance(self.nlp.tokenizer, Tokenizer)
        if isinstance(self.nlp.tokenizer, Tokenizer):
            self.nlp.tokenizer.max_cache_size = 2**30

    def size(self) -> int:
        return BYTES_PER_CACHED_CHUNK * max(len(self.cached), len(self.nlp.vocab))

    def shard_of(self, documents: Sequence[str | Tokenised]) -> Shard:
        arrays, starts, length = [], [], 0
        for document in documents:
            starts.append(length)
            for doc in self._docs_of(document):
                arrays.append(doc.to_array([ORTH, SPACY]))
                length += len(doc)
        hashes, spaces = np.concatenate(arrays).T
        spellings, tokens = distinct(hashes)
        is_start = np.zeros(length, bool)
        is_start[starts] = True
        strings = self.nlp.vocab.strings
        return Shard.of(tokens, spaces > 0, is_start, [strings[key] for key in spellings.tolist()])

    def _docs_of(self, document: str | Tokenised) -> Iterable[Doc]:
        if isinstance(document, str):
            return self.nlp.pipe(map(self._with_chunks_cached, passages(document)))
        return [Doc(self.nlp.vocab, *document)]

    def _with_chunks_cached(self, passage: str) -> str:
        # After a text's first special case, such as "don't" or a line break, spaCy stops adding
        # to its cache. So each new chunk is first shown to it alone.
        if self.has_cache:
            for chunk in set(passage.split()) - self.cached:
                self.nlp.tokenizer(chunk)
                self.cached.add(chunk)
        return passage
