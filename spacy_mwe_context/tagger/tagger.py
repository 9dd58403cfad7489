"""A trained tagger: what it holds, and the scored matches that it proposes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..matching.lexicon import Lexicon
from ..matching.proposals import Batch, Proposal, passing
from ..matching.wordtypes import Vocabulary
from ..text.sentence import KINDS, NAME, VERB
from . import facts, numbers
from .network import Features, Weights, forward, item_vectors
from .view import Inventory, View, candidates

WHOLE_IDIOMS_FIRST = "a listed idiom beats what lies within it"


@dataclass(frozen=True)
class Design:
    """What a tagger's weights stand for, by name. The defaults are those of a new tagger."""

    numbers: Sequence[str] = numbers.NAMES
    facts: Sequence[str] = facts.NAMES
    kinds: Sequence[str] = KINDS
    rules: Sequence[str] = (WHOLE_IDIOMS_FIRST,)


@dataclass(frozen=True)
class Tagger:
    design: Design
    vocabulary: Vocabulary
    inventory: Inventory
    weights: Weights


class Describer:
    def __init__(self, design: Design) -> None:
        self.numbers = numbers.Numbers(design.numbers)
        self.facts = facts.Facts(design.facts, design.kinds)

    def __call__(self, view: View) -> Features:
        return Features(view.slots, self.numbers(view), self.facts(view))


class Tagging:
    """A tagger at work with its lexicon."""

    def __init__(self, tagger: Tagger, lexicon: Lexicon) -> None:
        self._tagger, self._lexicon = tagger, lexicon
        self._describe = Describer(tagger.design)
        aligned = self._describe.numbers.aligned(tagger.weights["numbers"])
        self._weights = tagger.weights | {"numbers": aligned}
        self._kinds = np.array([KINDS.index(kind) for kind in tagger.design.kinds])

    def propose(self, batch: Batch, threshold: float) -> list[Proposal]:
        inventory, proposals = self._tagger.inventory, []
        for window in batch.windows():
            matches = candidates(inventory, window.items, batch.word_types)
            if not len(matches):
                continue
            view = View(matches, window.items, batch.word_types, self._lexicon, inventory)
            scores, kinds = self._judge(view)
            is_whole = view.is_listed & (matches.sizes > 2) & (kinds != KINDS.index(NAME))
            is_whole &= WHOLE_IDIOMS_FIRST in self._tagger.design.rules
            kept = passing(window, matches, scores, threshold)
            columns = (
                scores,
                kinds,
                view.entry_keys,
                view.usual("type"),
                np.zeros_like(is_whole),
                is_whole,
            )
            omits_articles = inventory.usage["omits_article"].take(view.usage_rows[kept, 0])
            proposals += batch.proposals(
                window, matches.take(kept), omits_articles, *(column[kept] for column in columns)
            )
        return proposals

    def _judge(self, view: View) -> tuple[np.ndarray, np.ndarray]:
        """Each match's probability, and its likeliest kind."""
        items, matches = view.items, view.matches
        vectors = view.word_types.vectors.take(items.types, axis=0)
        vectors = item_vectors(self._weights, vectors, items)
        outputs = forward(self._weights, vectors, self._describe(view))
        slope, offset = self._weights["calibration"]
        scores = (1 + np.tanh((slope * outputs[:, 0] + offset) / 2)) / 2
        is_one_token = items.first_tokens(matches.first) == items.last_tokens(matches.last)
        trust = view.entry("trust") * (is_plain_use(view) & ~is_one_token)
        if view.word_types.habits.has_free_order:
            # Gold text that marks only verbs makes the network call any strange entry one.
            is_no_verb = (trust > scores) & (view.entry_kinds != KINDS.index(VERB))
            outputs[is_no_verb, 1 + self._tagger.design.kinds.index(VERB)] = -np.inf
        scores, kinds = np.maximum(scores, trust), self._kinds.take(outputs[:, 1:].argmax(1))
        # Most hyphenated tokens are plain words, but "trata-se" is a verb and its pronoun.
        scores[is_one_token & ~view.is_listed & (kinds != KINDS.index(VERB))] = -1
        return scores, kinds


def is_plain_use(view: View) -> np.ndarray:
    """It has all of its entry's words, and no gap that makes a chance meeting of them likely."""
    is_loose = view.word_types.habits.has_free_order & (view.entry_kinds == KINDS.index(VERB))
    is_in_order = is_loose | ~view.variant("is_reordered")
    is_filled = view.is_filled & (view.matches.gaps & ~view.entry("slots") == 0)
    has_usual_gap = is_filled | ~view.is_gapped | (is_loose & _has_short_gap(view))
    lacks_filler = view.entry("needs_filler") & ~view.is_gapped & ~is_loose
    inflects = (view.entry_kinds == KINDS.index("NOUN")) | (view.entry_kinds == KINDS.index(VERB))
    has_usual_form = is_in_order & (view.is_spelled_as_listed | inflects)
    return has_usual_form & has_usual_gap & ~lacks_filler & ~view.variant("lacks_determiner")


def _has_short_gap(view: View) -> np.ndarray:
    """It stays within a clause, and is the longer the more words there are to confirm the match.

    A verb that leaves its place stays close, unless its language moves it there by rule.
    """
    items_per_word = np.where(
        view.variant("is_reordered"), 2 * view.word_types.habits.verb_comes_last, 1
    )
    is_short = view.gap_words <= items_per_word * (view.matches.sizes - 1)
    return is_short & ~view.has_verb_in_gap & ~view.has_punctuation_in_gap
