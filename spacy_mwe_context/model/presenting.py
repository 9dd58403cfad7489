"""From chosen matches to what a span shows: its tokens, score, kind and base form."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..common.hashing import Table, short_keys
from ..matching.choosing import Proposals, places_of
from ..matching.items import Items
from ..matching.trie import MEMBER_BITS
from ..matching.wordtypes import SPELLING, STEM, WordTypes
from ..text.sentence import KINDS
from ..text.words import HYPHEN, SPACE
from .citation import listed_base_form, new_base_form
from .model import Model

MOST_BASE_FORMS = 60_000
SCORE_DECIMALS = 3


class Found(NamedTuple):
    """An item an expression, from left to right. Positions count the batch's tokens."""

    starts: list[int]
    ends: list[int]
    gaps: list[tuple[int, ...]]  # the offsets from its start of tokens that aren't members
    scores: list[float]
    kinds: list[str]
    base_forms: list[str]


class Presenter:
    """`own` has the user's and the field's entries, whose spelling goes before the lexicon's."""

    def __init__(self, model: Model, own: Table) -> None:
        self.model, self._own = model, own
        self._remembered: dict[int, str] = {}  # base forms

    def present(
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
        if len(self._remembered) > MOST_BASE_FORMS:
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
