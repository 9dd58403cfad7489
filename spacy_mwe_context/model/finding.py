"""From Docs to their expressions: lay out, propose, choose, present."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from spacy.tokens import Doc

from ..common.errors import needs_extra
from ..formats.wordlists import Listed
from ..matching.choosing import choose
from ..matching.proposals import SCORE_DECIMALS, Batch, Proposal, Proposer
from ..matching.termlist import TermList
from ..matching.wordtypes import Vocabulary, WordTypes
from ..tagger.tagger import Tagging
from ..text.sentence import KINDS
from .model import Model
from .presenting import Presenter
from .userlists import UserList

MOST_SPELLINGS = 60_000


class Found(NamedTuple):
    members: Sequence[int]  # positions of tokens in its Doc
    score: float
    kind: str
    base_form: str
    listed: bool
    type: str
    is_best: bool  # false if it shares a token with a better one, or crosses it


@dataclass(frozen=True)
class Preferences:
    threshold: float
    kinds: frozenset[str] = frozenset(KINDS)
    include: Sequence[Listed] = ()
    exclude: Sequence[Listed] = ()
    overlaps: bool = False


class Finder:
    def __init__(self, model: Model, preferences: Preferences) -> None:
        self.model, self.preferences = model, preferences
        include = UserList(preferences.include, "include", model.habits)
        self._exclude = UserList(preferences.exclude, "exclude", model.habits)
        self._banned = (set(model.banned.tolist()) - include.keys) | self._exclude.keys
        self._proposers = [*_proposers_of(model), *include.proposers]
        self._presenter = Presenter(model, include.entries.plus(model.terms))
        self._word_types: WordTypes | None = None

    def find(self, docs: Sequence[Doc]) -> list[list[Found]]:
        """The expressions of each Doc, from left to right."""
        found: list[list[Found]] = [[] for _ in docs]
        if not any(map(len, docs)):
            return found
        batch, preferences = Batch.of(docs, self._current_word_types()), self.preferences
        proposals = [
            p for source in self._proposers for p in source.propose(batch, preferences.threshold)
        ]
        outcomes = choose(self._without_banned(proposals, batch))
        kept = [outcome for outcome in outcomes if outcome[1] or preferences.overlaps]
        descriptions = self._presenter.describe([proposal for proposal, _ in kept], batch)
        offsets = list(accumulate(map(len, docs), initial=0))
        for (proposal, is_best), description in zip(kept, descriptions, strict=True):
            if description.kind in preferences.kinds or proposal.is_certain:
                number = bisect_right(offsets, proposal.members[0]) - 1
                offset, score = offsets[number], round(proposal.score, SCORE_DECIMALS)
                members = [member - offset for member in proposal.members]
                found[number].append(Found(members, score, *description, is_best))
        return found

    def _without_banned(self, proposals: list[Proposal], batch: Batch) -> list[Proposal]:
        if not (self._banned or self._exclude.proposers):
            return proposals
        excluded = {
            (proposal.members[0], proposal.members[-1])
            for source in self._exclude.proposers
            for proposal in source.propose(batch, 0)
        }
        return [
            proposal
            for proposal in proposals
            if proposal.key not in self._banned
            and (proposal.members[0], proposal.members[-1]) not in excluded
        ]

    def _current_word_types(self) -> WordTypes:
        """Starts afresh when full. A thread that is using the old ones keeps them."""
        word_types, tagger = self._word_types, self.model.tagger
        if word_types is None or len(word_types) > MOST_SPELLINGS:
            vocabulary = tagger.vocabulary if tagger else Vocabulary.empty()
            embeddings = tagger.weights["embeddings"] if tagger else None
            self._word_types = word_types = WordTypes(self.model.habits, vocabulary, embeddings)
        return word_types


def _proposers_of(model: Model) -> list[Proposer]:
    proposers: list[Proposer] = [TermList(model.terms, model.habits)] if len(model.terms) else []
    tagging = Tagging(model.tagger, model.lexicon) if model.tagger else None
    if model.encoder:
        with needs_extra("teacher", "This model"):
            from ..encoder.proposing import Encoding
        return [*proposers, Encoding(model.encoder, model.lexicon, model.habits, tagging)]
    return [*proposers, tagging or TermList(model.lexicon.entries, model.habits)]
