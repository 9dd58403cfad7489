"""Fitting a finished model to a field: its terms are added, and the user's marks are obeyed."""

from dataclasses import replace

import numpy as np

from ..common.hashing import Table
from ..formats.wordlists import Listed
from ..lexicon.candidates import Candidates
from ..matching.entries import keys_of, listed_table, parse_entry
from ..model.model import Model
from ..text.sentence import KINDS
from .knowledge import Knowledge
from .phrases import LONGEST_TERM
from .ranking import UNLABELLED, Ranking
from .selection import described

LEADING_TERMS = 500
MOST_FIELD_TERMS = 2_000
# A field term that isn't a leading one needs these, or "great work" would be one.
LEAST_COUNT = 3
LEAST_PROBABILITY = 0.2  # by the SVM
# A leading term that recurs beats nearly all that the tagger proposes. The others pass any model's
# own threshold, and give way where the tagger is sure.
LEADING_TERM_SCORE = 0.99
FIELD_TERM_SCORE = 0.6
LISTED_TERM_SCORE = 0.8


def adapt(
    base: Model, candidates: Candidates, accepted: Table, listed: Table, rejected: np.ndarray
) -> Model:
    """`accepted` and `rejected` are the user's marks, and `listed` the entries of word lists."""
    banned = np.union1d(np.setdiff1d(base.banned, accepted.column("keys")), rejected)
    listed = listed.where(~base.lexicon.known.has(listed.column("keys")))
    own = accepted.plus(_with(listed, score=LISTED_TERM_SCORE)).plus(base.terms)
    own = own.where(~np.isin(own.column("keys"), banned))
    model = replace(base, terms=own, banned=banned)
    ranking = Ranking(candidates, Knowledge.of(model))
    ranked = best_terms(ranking, ranking.sums, MOST_FIELD_TERMS)
    # The list that the user corrected was in the order from before the labels.
    corrected = best_terms(ranking, ranking.sums_before_labels, LEADING_TERMS)
    leading = np.union1d(ranked[:LEADING_TERMS], corrected)
    is_likely = (ranking.terms.counts >= LEAST_COUNT) & (ranking.probabilities >= LEAST_PROBABILITY)
    return with_terms(model, ranking, leading, ranked[is_likely[ranked]])


def best_terms(ranking: Ranking, sums: np.ndarray, most: int) -> np.ndarray:
    """Unlabelled nouns and adjectives. The tagger is a better judge of the other kinds."""
    kinds = [KINDS.index(kind) for kind in ("NOUN", "ADJ")]
    at = np.flatnonzero(np.isin(ranking.kinds, kinds) & (ranking.labels == UNLABELLED))
    return at[np.argsort(-sums[at], kind="stable")[:most]]


def with_terms(model: Model, ranking: Ranking, leading: np.ndarray, others: np.ndarray) -> Model:
    """The model with more terms, which are given by their positions in the ranking."""
    at = np.union1d(leading, others)
    is_leading = np.isin(at, leading)
    is_firm = is_leading & (ranking.terms.counts[at] > 1)
    scores = np.where(is_firm, LEADING_TERM_SCORE, FIELD_TERM_SCORE)
    # Or an accepted "wind turbine" would hide "wind turbine blade". Of equals, the longer wins.
    scores[is_leading & _holds_accepted(ranking, at)] = 1
    entries, entry_scores = [], []
    for row, _ in described(ranking, at, scores):
        if entry := parse_entry(Listed(row["expression"], row["kind"]), model.habits):
            entries.append(entry)
            entry_scores.append(row["score"])
    found = listed_table(entries)
    by_key = Table.from_rows(keys_of(entries), score=np.array(entry_scores))
    terms = model.terms.plus(_with(found, listed=False, score=0))
    raised = by_key["score"][by_key.find(terms.keys)]
    # A listed entry with the score 1 would pass for one that the user accepted.
    raised[terms["listed"]] = np.minimum(raised[terms["listed"]], LEADING_TERM_SCORE)
    best = np.maximum(terms["score"], raised)
    terms = Table(terms.arrays | {"score": best.astype(terms["score"].dtype)})
    return replace(model, terms=terms.where(~np.isin(terms.column("keys"), model.banned)))


def _holds_accepted(ranking: Ranking, at: np.ndarray) -> np.ndarray:
    holds = np.zeros(len(at), bool)
    for size in range(3, LONGEST_TERM + 1):
        has_size = ranking.terms.sizes[at] == size
        inner = ranking.terms.inner_keys(at[has_size], size)
        holds[has_size] = np.isin(inner, ranking.knowledge.accepted).any(1)
    return holds


def _with(entries: Table, **values: float) -> Table:
    columns = {name: np.full_like(entries[name], value) for name, value in values.items()}
    for column in columns.values():
        column[-1] = 0
    return Table(entries.arrays | columns)
