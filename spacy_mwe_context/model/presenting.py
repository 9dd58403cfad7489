"""From a chosen proposal to what its span says: kind, base form, and whether it is listed."""

from typing import NamedTuple

import numpy as np

from ..common.hashing import Table
from ..matching.items import PRECEDES_HYPHEN
from ..matching.proposals import Batch, Proposal
from ..matching.wordtypes import STEM
from ..text.sentence import KINDS, TYPES, VERB
from .citation import fits, listed_base_form
from .model import Model

MOST_REMEMBERED = 60_000
_PHRASE_KINDS = ("ADJ", "ADV", "FUNC")
_VERBAL_TYPES = ("phrasal-verb", "light-verb", "reflexive")


class Description(NamedTuple):
    kind: str
    base_form: str
    listed: bool
    type: str


class Presenter:
    """`own` has the user's and the field's entries, whose spelling goes before the lexicon's."""

    def __init__(self, model: Model, own: Table) -> None:
        self.model, self._own = model, own
        self._remembered: dict[tuple, Description] = {}

    def describe(self, proposals: list[Proposal], batch: Batch) -> list[Description]:
        if len(self._remembered) > MOST_REMEMBERED:
            self._remembered = {}
        remembered = self._remembered
        keys = [(*p[3:], *_layout(p), *self._phrase_with_gap(p, batch)) for p in proposals]
        new = {key: p for key, p in zip(keys, proposals, strict=True) if key not in remembered}
        entry_keys = np.array([proposal.key for proposal in new.values()], np.uint64)
        rows = (
            table.find(entry_keys).tolist() for table in (self._own, self.model.lexicon.entries)
        )
        for (key, proposal), own_row, row in zip(new.items(), *rows, strict=True):
            remembered[key] = self._described(proposal, own_row, row, batch)
        return [remembered[key] for key in keys]

    def _described(self, proposal: Proposal, own_row: int, row: int, batch: Batch) -> Description:
        own, entries = self._own, self.model.lexicon.entries
        # The user's entries take their kind from the lexicon, if they have none.
        kind = KINDS[proposal.kind or (entries["kind"].item(row) if len(own) else 0)]
        type_ = TYPES[own["type"].item(own_row) or entries["type"].item(row) or proposal.type]
        is_listed = own["listed"].item(own_row) or entries["listed"].item(row)
        table, row = (own, own_row) if own["headwords"].item(own_row) else (entries, row)
        base_form = proposal.base_form or self._base_form(proposal, kind, table, row, batch)
        fits_kind = kind in (VERB, KINDS[0]) or type_ not in _VERBAL_TYPES
        return Description(kind, base_form, is_listed or proposal.is_certain, type_ * fits_kind)

    def _base_form(
        self, proposal: Proposal, kind: str, table: Table, row: int, batch: Batch
    ) -> str:
        habits, items, places = self.model.habits, batch.items, proposal.places
        types = [items.types.item(place) for place in places]
        members = [batch.word_types.forms[type_] for type_ in types]
        keeps_hyphens = habits.keeps_hyphens(members, kind)
        keeps_hyphens = keeps_hyphens and (items.hyphens[places[:-1]] & PRECEDES_HYPHEN).all()
        if headwords := table["headwords"].item(row):
            stems = table["stems"][row].tolist()
            found = [batch.word_types.hashes.item(type_, STEM) for type_ in types]
            other_stems = None if [stem for stem in stems if stem] == found else stems
            has_gap, _ = _layout(proposal)
            text, headword = listed_base_form(
                headwords, other_stems, members, kind, has_gap, habits
            )
            if not headword or table is self._own:
                return text
            if kind == VERB and headword.kind != VERB:
                text = habits.cite_verbal_title(text)
            if fits(text, headword, members, kind, bool(keeps_hyphens), habits):
                return text
        if whole := self._phrase_with_gap(proposal, batch):
            return habits.joined(whole)
        edges = self.model.lexicon.inflecting_edges[KINDS.index(kind)].tolist()
        text = habits.cite(members, kind, edges)
        return text.replace(" ", "-") if keeps_hyphens else text

    def _phrase_with_gap(self, proposal: Proposal, batch: Batch) -> list[str]:
        """All the words of a phrase whose members alone would be no base form, or else none."""
        habits, places = self.model.habits, proposal.places
        if not (habits.cited_gap and places and KINDS[proposal.kind] in _PHRASE_KINDS):
            return []
        if not 0 < places[-1] - places[0] + 1 - len(places) <= habits.cited_gap:
            return []
        types = batch.items.types[places[0] : places[-1] + 1].tolist()
        words = [batch.word_types.forms[type_].word for type_ in types]
        return [] if habits.is_function_word(words[-1]) else words  # as in "ne … que"


def _layout(proposal: Proposal) -> tuple[bool, int]:
    """Whether it has a gap, and a number that tells a hyphenated spelling from a plain one."""
    places = proposal.places
    return bool(places) and places[-1] - places[0] >= len(places), len(proposal.members)
