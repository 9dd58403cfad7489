"""Proposing matches of entries with the scores they carry, without a trained tagger."""

import numpy as np

from ..common.hashing import Table
from .choosing import Proposals
from .items import Items
from .trie import build_trie, match
from .wordtypes import STEM, WordTypes


class TermList:
    """An entry matches unbroken, or with a gap where it has a placeholder."""

    def __init__(self, entries: Table) -> None:
        self.entries = entries
        stems, slots = entries.column("stems"), entries.column("slots")
        self.trie = build_trie(stems, slots, ~entries.column("needs_filler"))

    def propose(self, items: Items, word_types: WordTypes) -> Proposals:
        matches = match(self.trie, items, word_types, with_patterns=False)
        rows = self.entries.find(matches.keys[:, STEM])
        scores = self.entries["score"][rows].astype(np.float32)
        return Proposals.of(matches, scores, self.entries["kind"][rows].astype(np.intp))
