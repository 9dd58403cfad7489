"""Saying in plain words why an expression stands where it does in the list."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..text.sentence import NAME
from ..text.words import WORD, role_of
from .phrases import LONGEST_TERM
from .ranking import Ranking
from .selection import Selection, described

PEERS = 100  # a signal is judged against its median among so many of the best terms
LEAST_DIFFERENCE = 0.25
# What it means when a signal adds more than among those, and less.
_MEANINGS = {
    "frequency": ("it is common as a whole phrase", "it is seldom a whole phrase"),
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
    "length": ("it is short", "its length is unusual for a term"),
    "linking words": ("it has no linking word", "it has a linking word"),
    "capitals": ("it has no capitals", "it ends like a name"),
    "no noun phrase": ("it is a noun phrase", "it is no noun phrase"),
    "your labels": ("it is like what you accepted", "it is like what you rejected"),
}


def verdict_on(ranking: Ranking, term: np.ndarray) -> dict[str, Any]:
    """`summary`, and `term`: its row, with its `position` and `signals`. `term` has one item."""
    ((row, _),) = described(ranking, term, ranking.scores("terms", term))
    is_name, is_single = row["kind"] == NAME, bool(ranking.terms.sizes[term] == 1)
    order = Selection(0, names=is_name, min_words=2 - is_single).apply(ranking).terms
    position = int(np.flatnonzero(order == term)[0]) + 1
    usual = ranking.signals(order[:PEERS])
    signals = {n: float(v[0] - np.median(usual[n])) for n, v in ranking.signals(term).items()}
    signals = dict(sorted(signals.items(), key=lambda pair: -pair[1]))
    options = " --names" * is_name + " --min-words 1" * is_single
    place = f"number {position:,} of {len(order):,} in the list{' with' * bool(options)}{options}"
    summary = f'"{row["expression"]}" is {place}{_why(row["label"], signals)}.'
    return {"summary": summary, "term": row | {"position": position, "signals": signals}}


def _why(label: int | None, signals: dict[str, float]) -> str:
    if label is not None:
        return f", because you labelled it {label}"
    pros = [_MEANINGS[n][0] for n, adds in signals.items() if adds >= LEAST_DIFFERENCE]
    cons = [_MEANINGS[n][1] for n, adds in reversed(signals.items()) if adds <= -LEAST_DIFFERENCE]
    if not pros and not cons:
        return ", because it is used much as the other leading terms are"
    reasons, against = (pros, cons) if sum(signals.values()) >= 0 else (cons, pros)
    reasons, against = (reasons, against) if reasons else (against, [])
    return f", mainly because {' and '.join(reasons[:2])}" + "".join(
        f", though {a}" for a in against[:1]
    )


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
