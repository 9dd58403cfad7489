"""Fitting a finished model to a field: its terms are added, and the user's marks are obeyed."""

from dataclasses import replace

import numpy as np

from ..common.hashing import Table
from ..lexicon.candidates import Candidates
from ..lexicon.compiling import group_entries
from ..lexicon.measures import freedom, has_content_edges
from ..lexicon.scorer import learn_scorer
from ..model.model import Model
from ..text.sentence import KINDS
from .ranking import Ranking

MOST_FIELD_TERMS = 2_000
LEAST_COUNT = 3
LEAST_SPECIFICITY = 0.4
LEAST_PROBABILITY = 0.2
LEAST_FREEDOM = 0.4
# Above any model's own threshold, and below what the tagger is sure of.
FIELD_TERM_SCORE = 0.6
LISTED_TERM_SCORE = 0.8


def adapt(
    base: Model, candidates: Candidates, accepted: Table, listed: Table, rejected: np.ndarray
) -> Model:
    """`accepted` and `rejected` are the user's marks, and `listed` the entries of word lists."""
    banned = np.union1d(np.setdiff1d(base.banned, accepted.column("keys")), rejected)
    listed = listed.where(~base.lexicon.known.has(listed.column("keys")))
    own = accepted.plus(_scored(listed, LISTED_TERM_SCORE)).plus(base.terms)
    known = replace(base, terms=own, banned=banned).known
    ranking = Ranking(
        candidates, learn_scorer(candidates, known, banned), known, banned, base.lexicon
    )
    terms = own.plus(_field_terms(ranking))
    return replace(base, terms=terms.where(~np.isin(terms.column("keys"), banned)), banned=banned)


def _scored(entries: Table, score: float) -> Table:
    return Table(entries.arrays | {"score": entries["score"] * np.float16(score)})


def _field_terms(ranking: Ranking) -> Table:
    candidates, scores = ranking.candidates, ranking.scores("terms")
    groups = np.flatnonzero(
        (ranking.probabilities >= LEAST_PROBABILITY) & (candidates.group_counts >= LEAST_COUNT)
    )
    at = candidates.commonest[groups]
    groups = groups[
        (ranking.specificity(groups) >= LEAST_SPECIFICITY)
        & has_content_edges(candidates, at)
        & (freedom(candidates, at) >= LEAST_FREEDOM)
        & (ranking.kinds[groups] != KINDS.index("VERB"))
    ]
    groups = groups[np.argsort(-scores[groups], kind="stable")[:MOST_FIELD_TERMS]]
    return group_entries(candidates, groups, np.full(len(scores), FIELD_TERM_SCORE), ranking.kinds)
