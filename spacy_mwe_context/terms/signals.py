"""The signs that something is a term. The default ranking is their sum, with round weights."""

import numpy as np

from ..common.hashing import POSITION_WEIGHTS, hash_words, short_keys
from ..matching.lexicon import measure_of
from ..text.sentence import KINDS, NAME, UNKNOWN_KIND
from .knowledge import Knowledge
from .table import Terms
from .words import ARTICLE, LINK, OTHER, SYMBOL

WEIGHTS = {
    "frequency": 1,
    "cohesion": 1,
    "documents": 0.25,
    "variety of neighbours": 1,
    "special words": 0.5,
    "everyday word": -0.25,
    "words that form phrases": 0.5,
    "loyal first word": 0.5,
    "relatives in the dictionary": 0.25,
    "in the dictionary": 1,
    "SVM": 1,
    "length": -0.5,
    "linking words": -1,
    "capitals": -1.5,
    "no noun phrase": -1,
}
NESTED_WORTH = 0.25  # of an occurrence inside a longer phrase, against one that stands alone
# Added to a word's share of general text, since a rare word may be missing from it by chance.
USUAL_RATE_FLOOR = 1e-5
RAREST_RATE = 1e-6
TYPICAL_RATE = 1e-4
USUAL_NPMI = 0.5
_KIND_DISTANCES = {"NOUN": 0, NAME: 0, "ADJ": 1}
OTHER_KIND_DISTANCE = 3


class Signals:
    """Its own arrays have an item a word of the corpus."""

    def __init__(self, terms: Terms, knowledge: Knowledge) -> None:
        self.terms, self.knowledge = terms, knowledge
        words = terms.lexis
        self._is_content = ~np.isin(words.parts, (LINK, ARTICLE))
        self._is_content[words.nothing] = False
        main_link = hash_words(words.habits.linking_words[:1])
        self._link_cost = (words.parts == ARTICLE) + (words.parts == LINK) * np.where(
            np.isin(words.current_stems, main_link), 1, 2
        )
        self._rates = np.maximum(words.stem_counts, 1) / words.stats.word_count
        self._usual_rates = self._rates_in_general_text()
        self._relatives = self._dictionary_nouns_by_edge()
        self._phrase_shares, self._loyalty = self._habits_in_phrases()

    def __call__(
        self, at: np.ndarray, kinds: np.ndarray, probabilities: np.ndarray
    ) -> dict[str, np.ndarray]:
        """What each signal adds to the score. The other arrays have an item for each of `at`."""
        terms, words = self.terms, self.terms.words[at]
        first, last = words[:, 0], terms.last_words(at)
        is_content = self._is_content[words]
        lengths = np.maximum(is_content.sum(1), 1)

        def mean(values: np.ndarray) -> np.ndarray:
            return (values[words] * is_content).sum(1) / lengths

        is_function = np.isin(terms.lexis.parts, (OTHER, LINK, ARTICLE, SYMBOL))
        is_fragment = (is_function[first] | is_function[last]) & (terms.share("modifier", at) == 0)
        distances = np.array([_KIND_DISTANCES.get(kind, OTHER_KIND_DISTANCE) for kind in KINDS])
        # Normalised PMI means little at a low count. At a high one, it keeps "good thing" down.
        counts = terms.counts[at].astype(float)
        log_rate = np.log(counts / (terms.lexis.stats.word_count + 1))
        pmi = log_rate - lengths * mean(np.log(self._rates))
        npmi = np.where(lengths > 1, pmi / -log_rate / np.maximum(lengths - 1, 1), USUAL_NPMI)
        values = {
            "cohesion": np.log(counts) * (npmi - USUAL_NPMI),
            "frequency": np.log(terms.tallies["whole"][at] + NESTED_WORTH * terms.counts[at]),
            "documents": np.log(terms.tallies["documents"][at]),
            "variety of neighbours": np.log(terms.variety(at)),
            "words that form phrases": mean(np.log(self._phrase_shares)),
            "loyal first word": np.log(self._loyalty[first]),
            "relatives in the dictionary": self._relatives[0][first] + self._relatives[1][last],
            "in the dictionary": self.knowledge.known.has(terms.keys[at]),
            "SVM": np.sqrt(probabilities),
            "length": abs(lengths - 2),
            "linking words": self._link_cost[words].sum(1),
            "no noun phrase": distances[kinds] + OTHER_KIND_DISTANCE * is_fragment,
        }
        if not terms.lexis.habits.nouns_have_capitals:
            values["capitals"] = terms.share("capitalised", at) * (kinds != KINDS.index(NAME))
        rates = self._rates
        if self._usual_rates is not None:
            values["special words"] = mean(np.log(rates / (self._usual_rates + USUAL_RATE_FLOOR)))
            rates = self._usual_rates + RAREST_RATE
        commonest = np.where(is_content, rates[words], RAREST_RATE).max(1)
        values["everyday word"] = np.log(commonest / TYPICAL_RATE)
        return {
            name: np.float32(WEIGHTS[name]) * value.astype(np.float32)
            for name, value in values.items()
        }

    def _rates_in_general_text(self) -> np.ndarray | None:
        reference, words = self.knowledge.word_reference, self.terms.lexis
        if reference is None:
            return None
        rows = reference.ngrams.find(short_keys(words.current_stems * POSITION_WEIGHTS[0]))
        counts = np.expm1(measure_of(reference.ngrams, rows, "log reference count"))
        return counts / reference.reference_words

    def _dictionary_nouns_by_edge(self) -> list[np.ndarray]:
        """The logarithm of how many listed nouns begin with each word, and end with it."""
        known, words = self.knowledge.known, self.terms.lexis
        is_noun = np.isin(known.column("kind"), [KINDS.index("NOUN"), KINDS.index(UNKNOWN_KIND)])
        stems = known.column("stems")[is_noun]
        lasts = stems[np.arange(len(stems)), np.count_nonzero(stems, axis=1) - 1]
        edges = (np.sort(stems[:, 0]), np.sort(lasts))
        return [
            np.log1p(edge.searchsorted(words.stems, "right") - edge.searchsorted(words.stems))
            for edge in edges
        ]

    def _habits_in_phrases(self) -> tuple[np.ndarray, np.ndarray]:
        """The share of a word's uses that are in a phrase, and the mean count of pairs it opens.

        "Axial" scores high on both. "Different" opens many pairs, each of them once.
        """
        terms, lexis = self.terms, self.terms.lexis
        in_phrases, uses, pairs = np.zeros((3, len(lexis.counts)))
        for at in terms.blocks():
            at = at[(terms.tallies["phrase"][at] > 0) & (terms.sizes[at] > 1)]
            words = terms.words[at]
            lengths = self._is_content[words].sum(1)
            is_plain = (lengths == terms.sizes[at]) | lexis.habits.head_comes_first
            wholes = terms.tallies["whole"][at] * is_plain
            np.add.at(in_phrases, words, wholes[:, None].astype(float))
            is_pair = lengths == 2
            np.add.at(uses, words[is_pair, 0], terms.tallies["phrase"][at[is_pair]].astype(float))
            np.add.at(pairs, words[is_pair, 0], 1.0)
        in_phrases, uses, pairs = (lexis.sum_by_stem(x) + 1 for x in (in_phrases, uses, pairs))
        return in_phrases / (lexis.stem_counts + 2), uses / pairs
