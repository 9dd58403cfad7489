"""From the tokens of a batch to its expressions: lay out, propose, choose, describe."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..hashing import Table, short_keys
from ..sentence import KINDS
from ..tagger.choosing import Proposals, choose, places_of
from ..tagger.citation import listed_base_form, new_base_form
from ..tagger.items import Items, Syntax, lay_out
from ..tagger.matching import MEMBER_BITS
from ..tagger.termlist import TermList
from ..tagger.wordtypes import SPELLING, STEM, Vocabulary, WordTypes
from ..words import HYPHEN, SPACE
from .model import Model

WINDOW_ITEMS = 4096  # so that memory doesn't grow with a document
WINDOW_MARGIN = 48  # more than a match and its rivals reach
MOST_REMEMBERED = 60_000  # spellings, and base forms
SCORE_DECIMALS = 3


class Found(NamedTuple):
    """An item an expression, from left to right. Positions count the batch's tokens."""

    starts: list[int]
    ends: list[int]
    gaps: list[tuple[int, ...]]  # the offsets from its start of tokens that aren't members
    scores: list[float]
    kinds: list[str]
    base_forms: list[str]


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
        self._remembered: dict[int, str] = {}  # base forms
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
        return self._described(chosen, items, word_types, word_types.roles[types])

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

    def _of_wanted_kinds(self, chosen: Proposals) -> Proposals:
        if len(self._own):  # which take their kind from the lexicon, if they have none
            entries = self.model.lexicon.entries
            known_kinds = entries["kind"][entries.find(chosen.keys[:, STEM])]
            chosen = replace(chosen, kinds=np.where(chosen.kinds > 0, chosen.kinds, known_kinds))
        if self._is_wanted.all():
            return chosen
        return chosen.take(self._is_wanted[chosen.kinds] | np.isinf(chosen.scores))

    def _described(
        self, chosen: Proposals, items: Items, word_types: WordTypes, roles: np.ndarray
    ) -> Found:
        firsts, members = np.divmod(chosen.ids, 2**MEMBER_BITS)
        starts, ends = items.tokens[firsts], items.tokens[firsts + np.frexp(members)[1] - 1] + 1
        gaps: list[tuple[int, ...]] = [()] * len(starts)
        is_hyphen, is_not_space = roles == HYPHEN, roles != SPACE
        for index in np.flatnonzero(ends - starts > np.bitwise_count(members)).tolist():
            omits_article = word_types.corrections.fusing and self._omits_article(
                chosen.keys[index]
            )
            may_join = is_hyphen if omits_article else is_not_space
            gaps[index] = _gap(places_of(chosen.ids.item(index)), items, may_join)
        scores = np.minimum(chosen.scores, 1).astype(float).round(SCORE_DECIMALS)
        kinds = [KINDS[kind] for kind in chosen.kinds.tolist()]
        base_forms = self._base_forms(chosen, members & (members + 1) > 0, items, word_types)
        return Found(starts.tolist(), ends.tolist(), gaps, scores.tolist(), kinds, base_forms)

    def _omits_article(self, keys: np.ndarray) -> bool:
        usage = self.model.tagger and self.model.tagger.usage
        return bool(usage and usage["omits_article"][usage.find(short_keys(keys[[STEM]]))])

    def _base_forms(
        self, chosen: Proposals, has_gap: np.ndarray, items: Items, word_types: WordTypes
    ) -> list[str]:
        if len(self._remembered) > MOST_REMEMBERED:
            self._remembered = {}
        remembered = self._remembered
        keys = (chosen.keys[:, SPELLING].view(np.int64) + 2 * chosen.kinds + has_gap).tolist()
        new = [index for index, key in enumerate(keys) if key not in remembered]
        if new:
            lexicon, types = self.model.lexicon, items.types.tolist()
            tables = [
                (t, t.find(chosen.keys[new, STEM]).tolist()) for t in (self._own, lexicon.entries)
            ]
            for number, index in enumerate(new):
                forms = [word_types.forms[types[at]] for at in places_of(chosen.ids.item(index))]
                for entries, rows in tables:
                    if entries["listed"][rows[number]]:
                        text = listed_base_form(
                            forms, has_gap[index], entries, rows[number], self.model.lang
                        )
                        break
                else:
                    text = new_base_form(forms, chosen.kinds.item(index), lexicon.inflecting_edges)
                remembered[keys[index]] = text
        return [remembered[key] for key in keys]


def _gap(places: list[int], items: Items, may_join: np.ndarray) -> tuple[int, ...]:
    """A skipped token between two members is a member too, if it may join them."""
    members = set(items.tokens[places].tolist())
    for before, place in pairwise(places):
        between = range(items.tokens[before] + 1, items.tokens[place])
        if place == before + 1:
            members.update(token for token in between if may_join[token])
    start = min(members)
    return tuple(token - start for token in range(start, max(members)) if token not in members)
