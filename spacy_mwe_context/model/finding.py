"""From the tokens of a batch to its expressions: lay out, propose, choose, describe."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..hashing import Table
from ..sentence import KINDS
from ..tagger.choosing import Proposals, choose
from ..tagger.citation import listed_base_form, new_base_form
from ..tagger.items import FOLLOWS_HYPHEN, Items, Syntax, lay_out
from ..tagger.matching import MEMBER_BITS
from ..tagger.termlist import TermList
from ..tagger.wordtypes import SPELLING, STEM, Vocabulary, WordTypes
from .model import Model

WINDOW_ITEMS = 4096  # so that memory doesn't grow with a document
WINDOW_MARGIN = 48  # more than a match and its rivals reach
MOST_REMEMBERED = 60_000  # spellings, and base forms
SCORE_DECIMALS = 3


class Found(NamedTuple):
    members: list[int]  # positions among the batch's tokens
    score: float
    kind: str
    base_form: str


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
        self._base_forms: dict[tuple[int, bool, int], str] = {}

    def find(
        self, attributes: np.ndarray, starts: np.ndarray, spelling_of: Callable[[int], str]
    ) -> list[Found]:
        """`attributes` is `Doc.to_array(ATTRIBUTES)`, and `starts` true at sentence starts."""
        if len(attributes) < 2:
            return []
        word_types = self._current_word_types()
        types = word_types.number(attributes[:, 0].tolist(), spelling_of)
        items = lay_out(word_types, types, attributes[:, 1] > 0, starts, Syntax.of(attributes))
        parts = list(self._proposals(items, word_types))
        if not parts:
            return []
        proposals = Proposals.joined(parts)
        if len(self._banned):
            proposals = proposals.take(~self._banned.has(proposals.keys[:, STEM]))
        return list(self._described(choose(proposals, len(items)), proposals, items, word_types))

    def _current_word_types(self) -> WordTypes:
        """Starts afresh when full. A thread that is using the old ones keeps them."""
        word_types, tagger = self._word_types, self.model.tagger
        if word_types is None or len(word_types) > MOST_REMEMBERED:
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

    def _described(
        self,
        chosen: dict[int, list[int]],
        proposals: Proposals,
        items: Items,
        word_types: WordTypes,
    ) -> Iterator[Found]:
        tokens = items.tokens.tolist()
        after_hyphen = set(np.flatnonzero(items.hyphens & FOLLOWS_HYPHEN).tolist())
        kinds = self._kinds(proposals).tolist()
        scores = proposals.scores.astype(float).round(SCORE_DECIMALS).tolist()
        spellings = proposals.keys[:, SPELLING].tolist()
        if len(self._base_forms) > MOST_REMEMBERED:
            self._base_forms = {}
        for index, places in chosen.items():
            kind, score = kinds[index], scores[index]
            if score <= 1 and KINDS[kind] not in self.preferences.kinds:
                continue
            members = [tokens[place] for place in places]
            if not after_hyphen.isdisjoint(places):
                joined = (p for p in after_hyphen.intersection(places) if p - 1 in places)
                members = sorted(members + [tokens[place] - 1 for place in joined])
            has_gap = places[-1] - places[0] >= len(places)
            base_form = self._base_forms.get((spellings[index], has_gap, kind))
            if base_form is None:
                forms = [word_types.forms[items.types[place]] for place in places]
                base_form = self._base_form(proposals.keys[index, STEM], forms, has_gap, kind)
                self._base_forms[spellings[index], has_gap, kind] = base_form
            yield Found(members, min(score, 1.0), KINDS[kind], base_form)

    def _kinds(self, proposals: Proposals) -> np.ndarray:
        """A user's own expression takes its kind from the model, if the model has one for it."""
        if not len(self._own):
            return proposals.kinds
        entries = self.model.lexicon.entries
        known_kinds = entries["kind"][entries.find(proposals.keys[:, STEM])]
        return np.where(proposals.kinds > 0, proposals.kinds, known_kinds)

    def _base_form(
        self, key: np.uint64, forms: Sequence[tuple[str, str, str]], has_gap: bool, kind: int
    ) -> str:
        for entries in (self._own, self.model.lexicon.entries):
            row = entries.keys.searchsorted(key)
            if entries.keys[row] == key and entries["listed"][row]:
                return listed_base_form(forms, has_gap, entries, int(row), self.model.lang)
        return new_base_form(forms, kind, self.model.lexicon.inflecting_edges[kind].tolist())
