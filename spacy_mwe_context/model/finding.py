"""From the tokens of a batch to its expressions: lay out, propose, choose, present."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..common.hashing import Table
from ..matching.choosing import Proposals, choose
from ..matching.items import Items, Syntax, lay_out
from ..matching.termlist import TermList
from ..matching.trie import MEMBER_BITS
from ..matching.wordtypes import STEM, Vocabulary, WordTypes
from ..text.sentence import KINDS
from .model import Model
from .presenting import SCORE_DECIMALS, Found, Presenter

WINDOW_ITEMS = 4096  # so that memory doesn't grow with a document
WINDOW_MARGIN = 48  # more than a match and its rivals reach
MOST_SPELLINGS = 60_000


@dataclass(frozen=True)
class Preferences:
    threshold: float
    kinds: frozenset[str]
    include: Table
    exclude: np.ndarray  # stem keys


class Finder:
    def __init__(self, model: Model, preferences: Preferences) -> None:
        self.model, self.preferences = model, preferences
        include, terms = preferences.include, model.terms
        banned = np.setdiff1d(model.banned, include.column("keys"))
        self._banned = Table.from_rows(np.append(banned, preferences.exclude))
        self._own = include.plus(terms)
        lists = [terms] if model.tagger else [terms, model.lexicon.entries]
        self._lists = [TermList(entries) for entries in lists if len(entries)]
        self._include = TermList(include) if len(include) else None
        self._word_types: WordTypes | None = None
        self._presenter = Presenter(model, self._own)
        self._is_wanted = np.array([kind in preferences.kinds for kind in KINDS])

    def find(
        self, attributes: np.ndarray, starts: np.ndarray, spelling_of: Callable[[int], str]
    ) -> Found:
        """`attributes` is `Doc.to_array(ATTRIBUTES)`, and `starts` true at sentence starts."""
        nothing = Found([], [], [], [], [], [])
        if len(attributes) < 2:
            return nothing
        word_types = self._current_word_types()
        types = word_types.number(attributes[:, 0].tolist(), spelling_of)
        items = lay_out(word_types, types, attributes[:, 1] > 0, starts, Syntax.of(attributes))
        parts = [part for part in self._proposals(items, word_types) if len(part.ids)]
        if not parts:
            return nothing
        proposals = Proposals.joined(parts)
        if len(self._banned):
            proposals = proposals.take(~self._banned.has(proposals.keys[:, STEM]))
        chosen = self._of_wanted_kinds(proposals.take(choose(proposals)))
        return self._presenter.present(chosen, items, word_types, word_types.roles[types])

    def _current_word_types(self) -> WordTypes:
        """Starts afresh when full. A thread that is using the old ones keeps them."""
        word_types, tagger = self._word_types, self.model.tagger
        if word_types is None or len(word_types) > MOST_SPELLINGS:
            vocabulary = tagger.vocabulary if tagger else Vocabulary.empty()
            embeddings = tagger.weights["embeddings"] if tagger else None
            self._word_types = word_types = WordTypes(self.model.lang, vocabulary, embeddings)
        return word_types

    def _proposals(self, items: Items, word_types: WordTypes) -> Iterator[Proposals]:
        if len(items) <= WINDOW_ITEMS:
            yield from self._proposals_in(items, word_types)
            return
        for core in range(0, len(items), WINDOW_ITEMS):
            start = max(core - WINDOW_MARGIN, 0)
            window = items.window(start, core + WINDOW_ITEMS + WINDOW_MARGIN)
            for part in self._proposals_in(window, word_types):
                part = replace(part, ids=part.ids + (start << MEMBER_BITS))
                yield part.take((part.ids >> MEMBER_BITS) // WINDOW_ITEMS == core // WINDOW_ITEMS)

    def _proposals_in(self, items: Items, word_types: WordTypes) -> Iterator[Proposals]:
        parts = [terms.propose(items, word_types) for terms in self._lists]
        if self.model.tagger:
            parts.append(self.model.tagger.propose(items, word_types, self.model.lexicon))
        for part in parts:
            # Rounded first, so that no score that is shown falls below the threshold.
            rounded = part.scores.astype(float).round(SCORE_DECIMALS)
            yield part.take(np.flatnonzero(rounded >= self.preferences.threshold))
        if self._include:
            part = self._include.propose(items, word_types)
            yield replace(part, scores=np.full(len(part.ids), np.inf, np.float32))

    def _of_wanted_kinds(self, chosen: Proposals) -> Proposals:
        if len(self._own):  # which take their kind from the lexicon, if they have none
            entries = self.model.lexicon.entries
            known_kinds = entries["kind"][entries.find(chosen.keys[:, STEM])]
            chosen = replace(chosen, kinds=np.where(chosen.kinds > 0, chosen.kinds, known_kinds))
        if self._is_wanted.all():
            return chosen
        return chosen.take(self._is_wanted[chosen.kinds] | np.isinf(chosen.scores))
