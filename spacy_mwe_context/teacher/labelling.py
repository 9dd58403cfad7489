"""From the teacher's readings to model-labelled sentences."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from ..encoder.judging import LEAST_SCORE, Judge, passages_of
from ..encoder.tags import Reading
from ..languages import Habits
from ..matching.choosing import choose
from ..matching.proposals import Batch
from ..matching.wordtypes import Vocabulary, WordTypes
from ..text.sentence import KINDS, TYPES, Expression, Sentence

BATCH_SENTENCES = 100
LEAST_MARKED_SCORE = 0.45


def labelled(
    readings: Iterable[tuple[Sentence, Reading]], judge: Judge, habits: Habits
) -> Iterator[Sentence]:
    """What the teacher doubts is kept too, as a non-expression with its score, to learn from."""
    word_types, rest = WordTypes(habits, Vocabulary.empty(), None), iter(readings)
    while part := list(islice(rest, BATCH_SENTENCES)):
        sentences = [
            replace(s, expressions=[], non_expressions=[], parts_of_speech=reading.parts_of_speech)
            for s, reading in part
        ]
        passages = passages_of(sentences)
        offsets = [passage.core.start for passage in passages]
        spaces = np.array([space for sentence in sentences for space in sentence.spaces])
        types = word_types.number([word for sentence in sentences for word in sentence.words])
        batch = Batch(word_types, types, spaces, np.isin(np.arange(len(types)), offsets), None)
        proposals = judge.propose(batch, passages, [reading for _, reading in part])
        likely = [proposal for proposal in proposals if proposal.score >= LEAST_MARKED_SCORE]
        doubted = [(p, False) for p in proposals if LEAST_SCORE <= p.score < LEAST_MARKED_SCORE]
        for proposal, is_chosen in [*choose(likely), *doubted]:
            number = bisect_right(offsets, proposal.members[0]) - 1
            members = tuple(member - offsets[number] for member in proposal.members)
            score = proposal.score if is_chosen else min(proposal.score, 1 - proposal.score)
            sentence = sentences[number]
            marks = sentence.expressions if is_chosen else sentence.non_expressions
            marks.append(Expression(members, KINDS[proposal.kind], TYPES[proposal.type], score))
        yield from sentences
