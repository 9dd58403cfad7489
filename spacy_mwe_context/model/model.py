"""All that an application loads: a lexicon, usually a tagger, and a field's own terms."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..common.hashing import MAX_MEMBERS, Table, hash_words, sequence_keys, short_keys
from ..languages import Habits
from ..languages.splitting import split_expression, without_fused_articles
from ..matching.entries import entry_table
from ..matching.lexicon import Lexicon
from ..tagger.tagger import Tagger
from ..tagger.view import MODEL_LABELLED


@dataclass(frozen=True)
class Model:
    habits: Habits  # the rules of its language, as they were when it was made
    lexicon: Lexicon
    tagger: Tagger | None = None
    threshold: float = 0.5
    # Entries that are proposed with their own scores, beside whatever the tagger proposes.
    terms: Table = field(default_factory=lambda: entry_table(np.zeros((0, 2), np.uint64)))
    # Stem keys that are never marked.
    banned: np.ndarray = field(default_factory=lambda: np.zeros(0, np.uint64))
    about: dict[str, Any] = field(default_factory=dict)  # sources, licence and so on
    encoder: Mapping[str, bytes] = field(default_factory=dict)  # an accurate model's files, by name

    @property
    def lang(self) -> str:
        return self.habits.lang

    @property
    def known(self) -> Table:
        """The entries that a list or a person vouches for."""
        known = self.terms.where(self.terms.column("listed")).plus(self.lexicon.known)
        return known.where(~np.isin(known.column("keys"), self.banned))

    def was_marked(self, tokens: Sequence[str]) -> bool:
        """Whether people marked these words, in any inflection, in the tagger's training text."""
        written = " ".join(token for token in tokens if token != "-")
        words = without_fused_articles(split_expression(written, self.habits), self.habits)
        if not self.tagger or len(words) > MAX_MEMBERS:
            return False
        usage, variants = self.tagger.inventory.usage, self.tagger.inventory.variants
        key = sequence_keys(hash_words(self.habits.base_forms(word)[1] for word in words)[None])
        pool = variants["pool"][variants.find(key)] if variants.has(key)[0] else short_keys(key)
        return bool(usage["measures"][usage.find(pool), :, :MODEL_LABELLED].any())
