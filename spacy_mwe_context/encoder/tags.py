"""What the transformer says of each word, and the expressions that follow from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from ..text.sentence import NAME, VERB, Expression

# Annotated files tend to mark all of a family or none of it, so each has its own tags.
FAMILIES = ("verbs", "names", "others")
# Schneider et al.'s (2014) tags: outside, begin and inside, in lower case within a gap.
TAGS = ("O", "o", *(f"{role} {family}" for family in FAMILIES for role in "BIbi"))
PARTS_OF_SPEECH = (
    *("NOUN", "PROPN", "ADJ", "NUM", "VERB", "ADV", "ADP", "AUX", "CCONJ", "DET", "INTJ"),
    *("PART", "PRON", "PUNCT", "SCONJ", "SYM", "X"),
)
WIDEST_GAP_WITHOUT_VERB = 2
MOST_PATHS = 50  # from one first word, so that an unsure model can't take exponential time


def family_of(kind: str) -> str:
    return "verbs" if kind == VERB else "names" if kind == NAME else "others"


@dataclass(frozen=True)
class Outputs:
    """The names of the transformer's outputs, in the order of its columns. A model saves them."""

    tags: Sequence[str]
    kinds: Sequence[str]
    types: Sequence[str]
    parts_of_speech: Sequence[str]

    def columns(self, group: str) -> slice:
        """After the four groups comes one column: the log odds that a word is figurative."""
        start = 0
        for name, names in vars(self).items():
            if name == group:
                return slice(start, start + len(names))
            start += len(names)
        return slice(start, start + 1)

    @property
    def width(self) -> int:
        return self.columns("figurative").stop


class Reading:
    """The transformer's logits for one sentence, with a row a word."""

    def __init__(self, logits: np.ndarray, outputs: Outputs, verb_bias: float = 0) -> None:
        """`verb_bias` is added to the logits of the verbs' tags."""
        self._logits, self._outputs = logits.astype(np.float32), outputs
        tags = self._group("tags") + [verb_bias * tag.endswith("verbs") for tag in outputs.tags]
        tags = np.exp(tags - tags.max(1, keepdims=True))
        self._tags = _without_strays(tags / tags.sum(1, keepdims=True), outputs.tags)

    def _group(self, name: str) -> np.ndarray:
        return self._logits[:, self._outputs.columns(name)]

    def _chances(self, roles: str, family: str = "") -> list[float]:
        """For each word, and for one more after the last, of having a tag with such a role."""
        is_meant = [tag[0] in roles and tag.endswith(family) for tag in self._outputs.tags]
        return [*(self._tags @ is_meant).tolist(), 0.0]

    @property
    def parts_of_speech(self) -> list[str]:
        best = self._group("parts_of_speech").argmax(1)
        return [self._outputs.parts_of_speech[index] for index in best.tolist()]

    def figurative(self, members: Sequence[int]) -> float:
        """The probability that these words, if they spell an idiom, are meant as one."""
        return float(1 + np.tanh(self._group("figurative")[list(members)].mean() / 2)) / 2

    def expressions(self, least: float) -> list[Expression]:
        """All that score at least so much. They may overlap.

        The tags of one expression rise and fall together, so its score is that of its weakest.
        """
        scores: dict[tuple[int, ...], float] = {}
        for family, (begin, inside, gap) in product(FAMILIES, (("B", "I", "obi"), ("b", "i", ""))):
            begins = self._chances(begin, family)
            if max(begins) >= least:
                paths = _paths(begins, self._chances(inside, family), self._chances(gap), least)
                for members, score in paths:
                    skipped = members[-1] + 1 - members[0] - len(members)
                    if family == "verbs" or skipped <= WIDEST_GAP_WITHOUT_VERB:
                        scores[members] = min(scores.get(members, 0) + score, 1)
        return [self.named(members, score) for members, score in sorted(scores.items())]

    def named(self, members: tuple[int, ...], score: float) -> Expression:
        rows, outputs = list(members), self._outputs
        votes = self._tags[rows].sum(0)
        family = max(FAMILIES, key=lambda name: votes @ [t.endswith(name) for t in outputs.tags])
        is_possible = [family_of(kind) == family for kind in outputs.kinds]
        kind = np.where(is_possible, self._group("kinds")[rows].sum(0), -np.inf).argmax()
        type_ = outputs.types[self._group("types")[rows].sum(0).argmax()]
        return Expression(members, outputs.kinds[int(kind)], type_ * (family == "verbs"), score)


def _without_strays(chances: np.ndarray, tags: Sequence[str]) -> np.ndarray:
    """A word is inside an expression within a gap at most as surely as one has begun there.

    Text that leaves a family unmarked puts no check on that family's tags, so they can drift.
    """
    for family in FAMILIES:
        begin, inside = tags.index(f"b {family}"), tags.index(f"i {family}")
        support = 0.0
        for word, (begins, goes_on) in enumerate(chances[:, [begin, inside]].tolist()):
            if goes_on > support:
                chances[word, inside] = support
            support = max(begins, min(goes_on, support))
    return chances / np.maximum(chances.sum(1, keepdims=True), 1e-9)


def _paths(
    begins: list[float], continues: list[float], skips: list[float], least: float
) -> Iterator[tuple[tuple[int, ...], float]]:
    # For each word, the chance that a member comes there, or after a gap that starts there.
    goes_on = list(continues)
    for at in reversed(range(len(goes_on) - 1)):
        goes_on[at] += min(skips[at], goes_on[at + 1])
    for first, chance in enumerate(begins):
        paths: list[tuple[tuple[int, ...], float]] = [((first,), chance)] if chance >= least else []
        at = first
        while paths:
            at += 1
            stops = 1 - goes_on[at]
            for members, score in paths:
                if len(members) > 1 and members[-1] == at - 1 and stops >= least:
                    yield members, min(score, stops)
            longer = [((*members, at), min(score, continues[at])) for members, score in paths]
            gapped = [
                (members, min(score, skips[at], goes_on[at] - continues[at]))
                for members, score in paths
            ]
            alive = [path for path in longer + gapped if path[1] >= least]
            paths = sorted(alive, key=lambda path: -path[1])[:MOST_PATHS]
