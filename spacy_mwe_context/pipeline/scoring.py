"""Precision, recall and F1 of found expressions against marked ones, gaps respected."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from spacy.scorer import PRFScore
from spacy.tokens import Doc
from spacy.training import Example

from ..text.docs import NON_EXPRESSIONS, unjudged_tokens
from ..text.sentence import kind_of
from ..text.spans import SPANS_KEY, member_tokens

_MAIN = ("p", "r", "f", "per_type")
# `spacy evaluate` prints only scores named as a span categoriser's, by default for this key.
# Ours are given under it too, unless another component writes there.
_DEFAULT_KEY = "sc"


class _Marked(NamedTuple):
    # Each member is a range of characters, counted without whitespace, so tokens may differ.
    members: tuple[tuple[int, int], ...]
    words: tuple[str, ...]
    kind: str

    @property
    def extent(self) -> Hashable:
        """The characters that it covers, as their ranges' outer ends."""
        starts, ends = map(set, zip(*self.members, strict=True))
        return frozenset(starts ^ ends)

    @property
    def characters(self) -> set[int]:
        return {at for start, end in self.members for at in range(start, end)}

    @property
    def has_gap(self) -> bool:
        return any(before[1] != after[0] for before, after in pairwise(self.members))


def score_examples(
    examples: Iterable[Example],
    *,
    spans_key: str = SPANS_KEY,
    is_seen: Callable[[tuple[str, ...]], bool] | None = None,
    **kwargs: Any,
) -> dict[str, Any]:
    """`is_seen` says whether the words of an expression were marked in the model's training."""
    scores: dict[str, PRFScore] = defaultdict(PRFScore)
    by_kind: dict[str, PRFScore] = defaultdict(PRFScore)
    links_found = links_right = links_wanted = links_recalled = 0
    subsets: dict[str, Callable[[_Marked], bool]] = {"": lambda _: True}
    subsets["gapped_"] = lambda marked: marked.has_gap
    if is_seen:
        subsets["unseen_"] = lambda marked: not is_seen(marked.words)
    keys = {spans_key, _DEFAULT_KEY}
    for example in (example for example in examples if spans_key in example.reference.spans):
        if _DEFAULT_KEY in example.predicted.spans:
            keys = {spans_key}
        gold = _marked(example.reference, spans_key)
        found = _judged(_marked(example.predicted, spans_key), example.reference, spans_key)
        for name, belongs in subsets.items():
            scores[name].score_set(
                *({m.extent for m in side if belongs(m)} for side in (found, gold))
            )
        for kind in {marked.kind for marked in found + gold}:
            by_kind[kind].score_set(
                *({m.extent for m in side if m.kind == kind} for side in (found, gold))
            )
        right, count = _links_within(found, gold)
        recalled, wanted = _links_within(gold, found)
        links_right, links_found = links_right + right, links_found + count
        links_recalled, links_wanted = links_recalled + recalled, links_wanted + wanted
    if not scores:
        return {f"mwe_{name}": None for name in _MAIN}
    p, r = links_right / max(links_found, 1), links_recalled / max(links_wanted, 1)
    results = {name: score.to_dict() for name, score in scores.items()}
    results["link_"] = {"p": p, "r": r, "f": 2 * p * r / (p + r) if p + r else 0.0}
    flat: dict[str, Any] = {
        f"mwe_{name}{key}": value for name in results for key, value in results[name].items()
    }
    flat["mwe_per_type"] = {kind: by_kind[kind].to_dict() for kind in sorted(by_kind)}
    return flat | {f"spans_{key}_{name}": flat[f"mwe_{name}"] for key in keys for name in _MAIN}


def _judged(found: list[_Marked], reference: Doc, spans_key: str) -> list[_Marked]:
    """Without those of which partly marked text can't say whether they are right."""
    unjudged = unjudged_tokens(reference, spans_key)
    if not unjudged:
        return found
    ends = _ends(reference)
    unknown = {at for token in unjudged for at in range(ends[token], ends[token + 1])}
    marks = _marked(reference, spans_key) + _marked(reference, spans_key + NON_EXPRESSIONS)
    # Any other word is known to be in no expression, which makes a span that has it wrong.
    possible = unknown.union(*(mark.characters for mark in marks))
    return [m for m in found if not (m.characters & unknown and m.characters <= possible)]


def _ends(doc: Doc) -> list[int]:
    return list(accumulate((len("".join(token.text.split())) for token in doc), initial=0))


def _marked(doc: Doc, spans_key: str) -> list[_Marked]:
    ends, marked = _ends(doc), []
    for span in doc.spans.get(spans_key, ()):
        if tokens := [token for token in member_tokens(span) if not token.is_space]:
            members = tuple((ends[token.i], ends[token.i + 1]) for token in tokens)
            marked.append(_Marked(members, tuple(t.text for t in tokens), kind_of(span.label_)))
    return marked


def _links_within(expressions: list[_Marked], others: list[_Marked]) -> tuple[int, int]:
    """How many links between successive members lie within one of the others, and of how many.

    This is the link-based measure of Schneider et al. (2014), which gives partial credit.
    """
    owners: dict[int, set[int]] = defaultdict(set)
    for index, other in enumerate(others):
        for character in other.characters:
            owners[character].add(index)
    links = [link for marked in expressions for link in pairwise(marked.members)]
    return sum(bool(owners[left[0]] & owners[right[0]]) for left, right in links), len(links)
