"""Saying in plain words why an expression stands where it does in the list."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..text.sentence import NAME
from ..text.words import WORD, role_of
from .phrases import LONGEST_TERM
from .ranking import Ranking
from .selection import Selection, described

# The reasons for a high place are where a term beats the usual one, and for any other place where
# it falls short of the high ones.
HIGH_SHARE, LEAST_HIGH = 0.05, 20
SAMPLED_TERMS = 1_000
LEAST_DIFFERENCE = 0.25
# What it means when a signal adds more than that, and less.
_MEANINGS = {
    "frequency": ("it is common as a whole phrase", "it is seldom a whole phrase"),
    "cohesion": ("its words stick together", "its words are common apart"),
    "documents": ("many documents have it", "few documents have it"),
    "variety of neighbours": ("its neighbours vary", "it often has the same word beside it"),
    "special words": ("its words are special to this corpus", "its words are as common elsewhere"),
    "everyday word": ("it has no everyday word", "it has an everyday word"),
    "words that form phrases": ("its words often form phrases", "its words mostly stand alone"),
    "loyal first word": (
        "its first word keeps to few partners",
        "its first word goes with anything",
    ),
    "relatives in the dictionary": (
        "known terms share its words",
        "few known terms share its words",
    ),
    "in the dictionary": ("a dictionary lists it", "no dictionary lists it"),
    "SVM": ("it is used as known expressions are", "it is used unlike known expressions"),
    "length": ("", "its length is unusual for a term"),
    "linking words": ("", "it has a linking word"),
    "capitals": ("", "it ends like a name"),
    "no noun phrase": ("", "it is no noun phrase"),
    "your labels": ("it is like what you accepted", "it is like what you rejected"),
}


def verdict_on(ranking: Ranking, term: np.ndarray) -> dict[str, Any]:
    """`summary`, and `term`: its row, with its `position` and `signals`. `term` has one item."""
    ((row, _),) = described(ranking, term, ranking.scores("terms", term))
    is_name, is_single = row["kind"] == NAME, bool(ranking.terms.sizes[term] == 1)
    order = Selection(0, names=is_name, min_words=2 - is_single).apply(ranking).terms
    position = int(np.flatnonzero(order == term)[0]) + 1
    high = order[: max(int(HIGH_SHARE * len(order)), LEAST_HIGH)]
    is_high = position <= len(high)
    peers = order if is_high else high
    usual = ranking.signals(peers[:: 1 + len(peers) // SAMPLED_TERMS])
    signals = {name: float(values[0]) for name, values in ranking.signals(term).items()}
    leads = {name: value - float(np.median(usual[name])) for name, value in signals.items()}
    options = " --names" * is_name + " --min-words 1" * is_single
    place = f"number {position:,} of {len(order):,} in the list{' with' * bool(options)}{options}"
    summary = f'"{row["expression"]}" is {place}{_why(row["label"], leads, is_high)}.'
    return {"summary": summary, "term": row | {"position": position, "signals": signals}}


def _why(label: int | None, leads: dict[str, float], is_high: bool) -> str:
    if label is not None:
        return f", because you labelled it {label}"
    names = sorted(leads, key=lambda name: -abs(leads[name]))
    pros = [_MEANINGS[n][0] for n in names if leads[n] >= LEAST_DIFFERENCE and _MEANINGS[n][0]]
    cons = [_MEANINGS[n][1] for n in names if leads[n] <= -LEAST_DIFFERENCE]
    reasons, against = (pros, cons) if is_high else (cons, pros)
    if not reasons:
        return ", because it is used much as the other terms are"
    though = f", though {against[0]}" if against else ""
    return f", mainly because {' and '.join(reasons[:2])}{though}"


def unlisted_verdict(words: Sequence[str], count: int) -> str:
    if any(role_of(word) != WORD for word in words):
        cause = "no term runs across punctuation"
    elif len(words) > LONGEST_TERM:
        cause = f"a term has at most {LONGEST_TERM} words"
    elif not count:
        cause = "the corpus doesn't have it, in any inflection"
    else:
        cause = (
            "it is never a noun phrase here, and is neither a known expression nor a frequent one"
        )
    return f'"{" ".join(words)}" is not in the list, because {cause}.'
