"""The task that turns a piece of the corpus into a shard."""

import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from spacy.attrs import ORTH, SPACY
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

from ..common.errors import MweError
from ..languages import habits_of
from ..text.passages import passages
from ..text.pipelines import blank_pipeline
from ..text.words import WORD
from .chunks import ChunkTable, Tokens
from .pieces import Tokenised, read_piece
from .runs import distinct
from .shards import CorpusSpellings, Shard
from .strings import offsets_of

BYTES_PER_CACHED_CHUNK = 450
SHORTEST_CASE_OF_LETTERS = 5

_this_thread = threading.local()


def tokenise_piece(piece: Path, shard_path: Path, lang: str, cache_bytes: int) -> int:
    """Writes the shard unless it is there already, and returns its number of words."""
    with suppress(MweError):
        return _words_in(Shard.load(shard_path))
    tokeniser = getattr(_this_thread, "tokeniser", None)
    if tokeniser is None or tokeniser.lang != lang or tokeniser.size() > cache_bytes:
        _this_thread.tokeniser = tokeniser = None
        _this_thread.tokeniser = tokeniser = Tokeniser(lang)
    documents, origins = read_piece(piece)
    shard = replace(tokeniser.shard_of(documents), packed_origins=origins)
    shard.save(shard_path)
    return _words_in(shard)


def _words_in(shard: Shard) -> int:
    return int(np.count_nonzero(shard.roles[shard.tokens] == WORD))


def forget_tokeniser() -> None:
    _this_thread.tokeniser = None


class Tokeniser:
    """Gives spaCy's tokens. A document in capitals gets those that it would have in normal case."""

    def __init__(self, lang: str) -> None:
        self.lang = lang
        self.nlp = blank_pipeline(lang)
        self.nlp.max_length = 2**30
        # Shapes, suffixes and so on, which nothing reads.
        self.nlp.vocab.lex_attr_getters = {}  # type: ignore[attr-defined]
        self.spellings = CorpusSpellings(habits_of(lang))
        self.tables: dict[bool, ChunkTable] = {}  # by whether it is for capitals

    def size(self) -> int:
        chunks = sum(map(len, self.tables.values()))
        return BYTES_PER_CACHED_CHUNK * max(chunks, len(self.spellings))

    def shard_of(self, documents: Sequence[str | Tokenised]) -> Shard:
        parts = []
        for in_capitals, alike in groupby(documents, self._way_for):
            if in_capitals is None:
                parts.append(self._by_docs(alike))
            else:
                parts.append(self._table(in_capitals).tokenise(map(str, alike)))
        return self.spellings.shard_of(*map(np.concatenate, zip(*parts, strict=True)))

    def _way_for(self, document: str | Tokenised) -> bool | None:
        """Whether it is in capitals, or None if its chunks can't be tokenised apart."""
        if isinstance(document, str) and isinstance(self.nlp.tokenizer, Tokenizer):
            return document.isupper()
        return None

    def _table(self, for_capitals: bool) -> ChunkTable:
        if for_capitals not in self.tables:
            nlp = _knowing_capitals(self.nlp) if for_capitals else self.nlp
            self.tables[for_capitals] = ChunkTable(nlp, self.spellings)
        return self.tables[for_capitals]

    def _by_docs(self, documents: Iterable[str | Tokenised]) -> Tokens:
        arrays = []
        for document in documents:
            if isinstance(document, str):
                docs = self.nlp.pipe(passages(document, self.nlp))
            else:
                docs = iter([Doc(self.nlp.vocab, *document)])
            arrays.append(np.concatenate([doc.to_array([ORTH, SPACY]) for doc in docs]))
        hashes, spaces = np.concatenate(arrays).T
        is_start = np.zeros(len(hashes), bool)
        is_start[offsets_of(list(map(len, arrays)))[:-1]] = True
        spellings, tokens = distinct(hashes)
        types = self.spellings.number([self.nlp.vocab.strings[key] for key in spellings.tolist()])
        return types[tokens], spaces > 0, is_start


def _knowing_capitals(nlp: Language) -> Language:
    """The same, with special cases such as "don't" and "Mr." in capitals too."""
    twin = type(nlp)(vocab=nlp.vocab)
    tokenizer: Any = twin.tokenizer
    in_capitals = {
        case.upper(): [{ORTH: token[ORTH].upper()} for token in tokens]
        for case, tokens in tokenizer.rules.items()
        # Short ones such as "id", for "I'd", are more often other words in capitals.
        if len(case) >= SHORTEST_CASE_OF_LETTERS or not case.isalpha()
    }
    tokenizer.rules = in_capitals | tokenizer.rules
    return twin
