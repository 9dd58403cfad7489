"""Dropping what a teacher marks only because another language's annotators did."""

from collections import Counter
from dataclasses import replace

from ..text.sentence import NAME, VERB, Expression
from .examples import Chunk, Examples

LEAST_USUAL_SHARE = 0.02
LEAST_TYPED_SHARE = 0.3  # below it, the labels don't use types at all


def without_foreign_habits(examples: Examples) -> list[Chunk]:
    """The gold text decides two things, on which annotators differ.

    If it marks compounds but no names, it leaves names out on purpose. And a verb with another
    verb or a preposition, which has no type, counts only where the gold text marks such verbs.
    """
    by_model = examples.is_model_labelled
    gold, guessed = (
        Counter(
            (e.kind, bool(e.type))
            for c in examples.chunks
            if by_model[c.file] == flag
            for e in c.expressions
        )
        for flag in (False, True)
    )
    kinds = {kind for kind, _ in gold}
    drops_names = "NOUN" in kinds and NAME not in kinds
    drops_untyped = (
        guessed[VERB, True] * (1 - LEAST_TYPED_SHARE) > guessed[VERB, False] * LEAST_TYPED_SHARE
    )
    drops_untyped &= gold[VERB, False] <= LEAST_USUAL_SHARE * gold[VERB, True]

    def kept(marks: list[Expression]) -> list[Expression]:
        return [
            mark
            for mark in marks
            if not (drops_names and mark.kind == NAME)
            and not (drops_untyped and mark.kind == VERB and not mark.type)
        ]

    return [
        replace(
            chunk, expressions=kept(chunk.expressions), non_expressions=kept(chunk.non_expressions)
        )
        if by_model[chunk.file]
        else chunk
        for chunk in examples.chunks
    ]
