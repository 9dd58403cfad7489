"""From what the transformer read in a batch, and from a dictionary's idioms, to proposals."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from ..common.hashing import MAX_MEMBERS, Table, sequence_keys
from ..languages import Habits
from ..languages.habits import CONTENT_WORD, HEAD_VERB
from ..matching.proposals import Batch, Proposal
from ..matching.termlist import TermList
from ..matching.trie import places_of
from ..matching.wordtypes import SPELLING, STEM
from ..text.sentence import KINDS, NAME, TYPES, Expression, Sentence
from ..text.spellings import PAD
from .tags import Reading

LEAST_SCORE = 0.05
# The transformer knows no dictionary, so its tags miss idioms that it can judge once they are
# pointed out. This is the most that such a judgement alone can score.
IDIOM_WEIGHT = 0.9
WIDEST_IDIOM_GAP = 2


@dataclass(frozen=True)
class Passage:
    """Some words of a batch that the transformer reads together."""

    sentence: Sentence
    tokens: Sequence[int]  # for each word, the token that holds it
    core: range  # the tokens at which the expressions that it answers for start


def is_idiomatic(entries: Table) -> np.ndarray:
    """Whether an entry is of the sort that can be meant literally or figuratively."""
    shapes = [shape or "" for shape in entries["shape"].tolist()]
    content = np.array([shape.count(CONTENT_WORD) + shape.count(HEAD_VERB) for shape in shapes])
    has_noun = np.array([CONTENT_WORD in shape for shape in shapes])
    is_phrase = np.array(list(map(len, shapes))) > np.maximum(content, 2)
    is_called_idiom = np.isin(entries["type"], [TYPES.index("idiom"), TYPES.index("proverb")])
    is_compound = np.isin(entries["kind"], [KINDS.index("NOUN"), KINDS.index(NAME)])
    return (
        entries["listed"]
        & has_noun
        & (is_called_idiom | (is_phrase & (content > 1) & ~is_compound))
    )


class Judge:
    def __init__(self, known: Table, habits: Habits, judges_idioms: bool) -> None:
        """A transformer `judges_idioms` if it learned from figurative and literal uses."""
        idioms = known.where(is_idiomatic(known)[:-1] & judges_idioms)
        self._idioms = TermList(idioms, habits, is_judged=True)

    def propose(
        self, batch: Batch, passages: Sequence[Passage], readings: Sequence[Reading]
    ) -> list[Proposal]:
        items = batch.items
        places = items.places_by_token()
        proposals = {}
        for passage, reading in zip(passages, readings, strict=True):
            for expression in reading.expressions(LEAST_SCORE):
                tokens = sorted({passage.tokens[member] for member in expression.members})
                own = [place for token in tokens for place in places.get(token, ())]
                is_whole = 2 <= len(own) <= MAX_MEMBERS and PAD not in items.types[own[0] : own[-1]]
                if is_whole and tokens[0] in passage.core:
                    proposals[tuple(own)] = _proposal(batch, own, expression)
        for idiom in self._judged_idioms(batch, passages, readings):
            tagged = proposals.get(tuple(idiom.places), idiom)
            proposals[tuple(idiom.places)] = idiom._replace(score=max(idiom.score, tagged.score))
        return list(proposals.values())

    def _judged_idioms(
        self, batch: Batch, passages: Sequence[Passage], readings: Sequence[Reading]
    ) -> Iterator[Proposal]:
        entries, starts = self._idioms.entries, [passage.core.start for passage in passages]
        for window, matches, rows in self._idioms.matches(batch):
            gap_words = matches.last - matches.first + 1 - matches.sizes
            is_as_listed = matches.keys[:, STEM] == entries["keys"][rows]
            is_near = gap_words <= np.where(is_as_listed, WIDEST_IDIOM_GAP, 1)
            fuller = {
                *zip(rows[is_as_listed].tolist(), matches.last[is_as_listed].tolist(), strict=True)
            }
            for at in np.flatnonzero(is_near).tolist():
                row, places = (
                    rows.item(at),
                    [p + window.start for p in places_of(matches.ids.item(at))],
                )
                if places[0] not in window.core or (
                    not is_as_listed[at] and (row, matches.last.item(at)) in fuller
                ):
                    continue
                tokens = batch.items.first_tokens(np.array(places)).tolist()
                number = int(np.searchsorted(starts, tokens[0], "right")) - 1
                members = tuple(i for i, t in enumerate(passages[number].tokens) if t in tokens)
                named = readings[number].named(
                    members, IDIOM_WEIGHT * readings[number].figurative(members)
                )
                proposal = _proposal(batch, places, named)
                kind = entries["kind"].item(row) or proposal.kind
                yield proposal._replace(key=entries["keys"].item(row), kind=kind, is_whole=True)


def _proposal(batch: Batch, places: list[int], expression: Expression) -> Proposal:
    keys = sequence_keys(batch.word_types.hashes[batch.items.types[places]].T).tolist()
    kind, type_ = KINDS.index(expression.kind), TYPES.index(expression.type)
    score = expression.score or 0
    return Proposal(
        batch.members_at(places), places, score, kind, keys[STEM], keys[SPELLING], type_
    )


def passages_of(sentences: Sequence[Sentence]) -> list[Passage]:
    """For a batch whose tokens are the words of these sentences."""
    edges = accumulate((len(sentence.words) for sentence in sentences), initial=0)
    extents = (range(start, end) for start, end in pairwise(edges))
    return [Passage(s, extent, extent) for s, extent in zip(sentences, extents, strict=True)]
