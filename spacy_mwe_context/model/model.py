"""All that an application loads: a lexicon, usually a tagger, and a field's own terms."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..common.hashing import MAX_MEMBERS, Table, hash_words, sequence_keys, short_keys
from ..languages.inflection import base_forms
from ..matching.entries import entry_table
from ..matching.lexicon import Lexicon
from ..tagger.features import MODEL_LABELLED
from ..tagger.tagger import Tagger
from ..text.words import words_among


@dataclass(frozen=True)
class Model:
    lang: str
    lexicon: Lexicon
    tagger: Tagger | None = None
    threshold: float = 0.5
    # Entries that are proposed with their own scores, beside whatever the tagger proposes.
    terms: Table = field(default_factory=lambda: entry_table(np.zeros((0, 2), np.uint64)))
    # Stem keys that are never marked.
    banned: np.ndarray = field(default_factory=lambda: np.zeros(0, np.uint64))
    about: dict[str, Any] = field(default_factory=dict)  # sources, licence and so on

    @property
    def known(self) -> Table:
        """The entries that a list or a person vouches for."""
        known = self.terms.where(self.terms.column("listed")).plus(self.lexicon.known)
        return known.where(~np.isin(known.column("keys"), self.banned))

    def was_marked(self, tokens: Sequence[str]) -> bool:
        """Whether people marked these words, in any inflection, in the tagger's training text."""
        words = words_among(tokens, np.zeros(len(tokens), bool))
        if not self.tagger or len(words) > MAX_MEMBERS:
            return False
        stems = hash_words(base_forms(word, self.lang)[1] for word in words)
        row = self.tagger.usage.find(short_keys(sequence_keys(stems[None])))
        return bool(self.tagger.usage["measures"][row, :, :MODEL_LABELLED].any())
