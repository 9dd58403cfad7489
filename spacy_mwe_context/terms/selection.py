"""Which terms make the list, in which order, and the row of each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..common.errors import MweError
from ..stats.statistics import BLOCK_ROWS
from ..text.sentence import KINDS, NAME, kinds_named
from .classic import ASSOCIATIONS, is_plain
from .evidence import Evidence, InAnyForm, gather_evidence
from .headwords import headword_of
from .phrases import LONGEST_TERM
from .ranking import CLASSIC_RANKS, UNLABELLED, Ranking, check_rank

COLUMNS = (
    *("expression", "score", "count", "kind", "known", "example", "label"),
    *("variants", "acronym", "documents", "source"),
)
DEFAULT_TOP = 1000


class Chosen(NamedTuple):
    terms: np.ndarray  # best first
    scores: np.ndarray
    left_out: int  # how many more a larger `top` would give


@dataclass(frozen=True)
class Selection:
    top: int = DEFAULT_TOP  # 0 for all
    rank: str = "terms"
    only_new: bool = False
    kinds: Sequence[str] = ()
    min_count: int = 0
    names: bool = False
    min_words: int = 2

    def __post_init__(self) -> None:
        check_rank(self.rank)
        kinds_named(self.kinds)
        if self.top < 0:
            raise MweError("--top must be a number of rows, or 0 for all.")
        if not 1 <= self.min_words <= LONGEST_TERM:
            raise MweError(f"--min-words must be from 1 to {LONGEST_TERM}, not {self.min_words}.")
        if self.min_words == 1 and self.rank in ("general", *ASSOCIATIONS):
            raise MweError(
                f"--rank {self.rank} measures how words hold together, so it can't score a single "
                "word. With --min-words 1, rank by terms or c-value."
            )

    def apply(self, ranking: Ranking) -> Chosen:
        """Terms labelled 1 come first. Those labelled 0 come last, and aren't cut off by `top`."""
        is_labelled = ranking.labels != UNLABELLED
        at = np.flatnonzero(self._is_ranked(ranking) | is_labelled)
        scores = ranking.scores(self.rank, at)
        kept = np.flatnonzero(self._passes_filters(ranking)[at])
        labels = ranking.labels[at[kept]]
        ties = ranking.sums[at[kept]] if self.rank == "terms" else ranking.terms.counts[at[kept]]
        order = kept[np.lexsort((-ties.astype(float), -scores[kept], labels != 1))]
        is_rejected = ranking.labels[at[order]] == 0
        shown = np.append(order[~is_rejected][: self.top or None], order[is_rejected])
        return Chosen(at[shown], scores[shown], len(order) - len(shown))

    def _is_ranked(self, ranking: Ranking) -> np.ndarray:
        if self.rank == "general":
            return ranking.is_candidate
        if self.rank in CLASSIC_RANKS and not self.kinds:
            is_noun = np.isin(ranking.kinds, [KINDS.index("NOUN"), KINDS.index(NAME)])
            return is_noun & is_plain(ranking.terms) if self.rank == "c-value" else is_noun
        return np.ones(len(ranking.terms), bool)

    def _passes_filters(self, ranking: Ranking) -> np.ndarray:
        kinds = kinds_named(self.kinds) or set(KINDS) - {NAME}
        kept = np.isin(ranking.kinds, [KINDS.index(kind) for kind in kinds])
        if self.names:
            kept |= ranking.kinds == KINDS.index(NAME)
        if not self.kinds:
            kept |= ranking.labels != UNLABELLED
        if self.only_new:
            kept &= ~ranking.is_known
        terms = ranking.terms
        return kept & (terms.counts >= self.min_count) & (terms.sizes >= self.min_words)


def described(
    ranking: Ranking, terms: np.ndarray, scores: np.ndarray, lines: int = 1
) -> Iterator[tuple[dict[str, Any], Evidence]]:
    """The row of each term, and what the text shows of it."""
    for start in range(0, len(terms), BLOCK_ROWS):
        at = terms[start : start + BLOCK_ROWS]
        keys, tallies = ranking.terms.keys[at], ranking.terms.tallies
        evidence = gather_evidence(ranking.words, InAnyForm(ranking.words, keys), lines)
        listed = ranking.knowledge.headwords(keys)
        for offset, (term, found) in enumerate(zip(at.tolist(), evidence, strict=True)):
            kind, count = KINDS[ranking.kinds[term]], tallies["count"].item(term)
            is_shouted = tallies["shouted"].item(term) == count
            variants = sorted(found.variants, key=lambda text: (-found.variants[text].count, text))
            values = (
                headword_of(found, ranking.words, kind, listed[offset], is_shouted),
                round(scores.item(start + offset), 4),
                count,
                kind,
                ranking.is_known.item(term),
                "".join(found.lines[0]),
                None if ranking.labels[term] == UNLABELLED else ranking.labels.item(term),
                variants,
                max(sorted(found.acronyms), key=found.acronyms.__getitem__, default=None),
                tallies["documents"].item(term),
                found.sources[0],
            )
            yield dict(zip(COLUMNS, values, strict=True)), found
