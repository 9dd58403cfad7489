"""What the SVM sees of a candidate: named numbers, hashed facts about its words, and a kernel."""

from dataclasses import dataclass, field, replace

import numpy as np

from ..common.errors import MweError
from ..common.hashing import Table, hash_words, mix
from ..stats.statistics import PAPER_COLUMNS
from ..text.sentence import KINDS, NAME
from .candidates import Candidates
from .kernel import Kernel, Parts
from .measures import cohesion, freedom

FEATURE_SETS = ("extended", "paper")
HASH_BITS = 19
PAPER_MEANINGS = {
    "x1": "occurrences that have a prefix",
    "x2": "different prefixes",
    "x3": "occurrences that have a suffix",
    "x4": "different suffixes",
    "x5": "occurrences that have a prefix or a suffix",
    "x6": "different circumfixes",
    "x7": "how often any sequence stands inside those circumfixes",
    "x8": "how many different sequences stand inside each of them, summed",
    "x9": "words in it",
    "x10": "occurrences in the corpus",
    "x11": "occurrences of each of its words",
}


@dataclass(frozen=True)
class Features:
    numbers: dict[str, np.ndarray]
    facts: dict[str, np.ndarray]  # columns under 2**HASH_BITS
    kernel: Parts = field(default_factory=dict)

    def number_matrix(self) -> np.ndarray:
        return np.array(list(self.numbers.values()), np.float32).T

    def fact_matrix(self) -> np.ndarray:
        rows = len(self.numbers["x9"])
        return np.array(list(self.facts.values()), np.int32).reshape(-1, rows).T


class Describer:
    """`known` is a table of entries, whose families of first and last words become features."""

    def __init__(self, candidates: Candidates, feature_set: str, known: Table | None) -> None:
        if feature_set not in FEATURE_SETS:
            raise MweError(f"--features must be {' or '.join(FEATURE_SETS)}, not '{feature_set}'.")
        self.candidates = candidates
        self.feature_set = feature_set
        self.kernel = Kernel(candidates)
        self.families = _Families(candidates, known) if known is not None and len(known) else None

    def __call__(self, at: np.ndarray) -> Features:
        features = self.without_reading(at)
        return replace(features, kernel=features.kernel | self.contexts(at))

    def contexts(self, at: np.ndarray) -> Parts:
        """The parts of the kernel for which the text must be read."""
        return {} if self.feature_set == "paper" else self.kernel.context_parts(at)

    def without_reading(self, at: np.ndarray) -> Features:
        numbers = paper_numbers(self.candidates, at)
        if self.feature_set == "paper":
            return Features(numbers, {})
        numbers |= _context_ratios(self.candidates, at) | _word_numbers(self.candidates, at)
        if self.families:
            numbers |= self.families.numbers(at)
        return Features(numbers, _facts(self.candidates, at, numbers), self.kernel.word_parts(at))


def paper_numbers(candidates: Candidates, at: np.ndarray) -> dict[str, np.ndarray]:
    """Logarithms, since counts span orders of magnitude."""
    numbers = {name: _log(candidates.column(name, at)) for name in PAPER_COLUMNS}
    numbers["x9"] = candidates.sizes[at]
    word_counts = _log(candidates.facts.counts[candidates.words[at]])
    return numbers | {f"x11 of word {n}": column for n, column in enumerate(word_counts.T, 1)}


def _log(counts: np.ndarray) -> np.ndarray:
    return np.log1p(counts.astype(np.float32))


def _context_ratios(candidates: Candidates, at: np.ndarray) -> dict[str, np.ndarray]:
    def column(name: str) -> np.ndarray:
        return candidates.column(name, at).astype(np.float32)

    count = column("x10")
    return {f"x{n} / x10": column(f"x{n}") / count for n in range(1, 7)} | {
        "cohesion": cohesion(candidates, at),
        "freedom of its edges": freedom(candidates, at),
        "last word given the rest": np.log(count / column("head")),
        "first word given the rest": np.log(count / column("tail")),
        "same word before it": column("extended_left") / count,
        "same word after it": column("extended_right") / count,
        "opens a segment": column("opens_segment") / count,
        "first word capitalised": column("first_capitalised") / count,
        "last word capitalised": column("last_capitalised") / count,
        "hyphenated": column("hyphenated") / count,
    }


def _word_numbers(candidates: Candidates, at: np.ndarray) -> dict[str, np.ndarray]:
    facts, words, groups = candidates.facts, candidates.words[at], candidates.group_of[at]
    numbers = {
        "two words": candidates.sizes[at] == 2,
        "share of stop words": facts.is_stop[words].sum(1) / candidates.sizes[at],
        "only letters": facts.is_alphabetic[words].sum(1) == candidates.sizes[at],
        "count with variants": _log(candidates.group_counts[groups]),
    }
    for side, (name, word) in enumerate(
        {"first": words[:, 0], "last": candidates.last_words(at)}.items()
    ):
        numbers[f"{name} word is a stop word"] = facts.is_stop[word]
        numbers[f"{name} word is inflected"] = facts.is_inflected[word]
        numbers[f"{name} word varies"] = np.sqrt(candidates.variation[groups, side])
    return numbers


def _facts(
    candidates: Candidates, at: np.ndarray, numbers: dict[str, np.ndarray]
) -> dict[str, np.ndarray]:
    facts, words, sizes = candidates.facts, candidates.words[at], candidates.sizes[at]
    first, last = words[:, 0], candidates.last_words(at)
    shape = facts.is_stop[words] @ (8, 16, 32, 64) + sizes
    varies = (numbers["first word varies"] > 0) + 2 * (numbers["last word varies"] > 0)
    parts = {
        "first word": (facts.stems[first],),
        "last word": (facts.keys[last],),
        "first word in this shape": (facts.keys[first], shape),
        "last word in this shape": (facts.stems[last], shape),
        "inner word": (facts.keys[words[:, 1]] * (sizes > 2), sizes),
        "ending of the first word": (facts.endings[first],),
        "ending of the last word": (facts.endings[last],),
        "last word if the first varies": (facts.stems[last], varies % 2),
        "shape of stop words": (shape,),
        "variation in this shape": (shape, varies),
        "cohesion in this shape": (shape, 10 + 10 * numbers["cohesion"]),
        "freedom in this shape": (shape, 5 * numbers["freedom of its edges"]),
        "count in this shape": (shape, numbers["count with variants"]),
    }
    return {
        name: mix(hash_words([name]), *values) >> np.uint64(64 - HASH_BITS)
        for name, values in parts.items()
    }


class _Families:
    """How many *other* known entries begin or end with the same stem as a candidate."""

    CLASSES = ("nouns", "verbs", "others")

    def __init__(self, candidates: Candidates, known: Table) -> None:
        self.candidates = candidates
        self.known = known.where(known.column("kind") != KINDS.index(NAME))
        kinds, stems = self.known.column("kind"), self.known.column("stems")
        is_noun, is_verb = kinds == KINDS.index("NOUN"), kinds == KINDS.index("VERB")
        classes = np.stack([is_noun, is_verb, ~(is_noun | is_verb)], axis=1)
        self.own_class = np.pad(classes, ((0, 1), (0, 0)))
        last_stems = stems[np.arange(len(stems)), np.count_nonzero(stems, axis=1) - 1]
        self.sizes_by_word = []
        for edge_stems in (stems[:, 0], last_stems):
            distinct, family = np.unique(edge_stems, return_inverse=True)
            sizes = np.stack([np.bincount(family, column) for column in classes.T], axis=1)
            table = Table.from_rows(distinct, sizes=sizes.astype(np.float32))
            self.sizes_by_word.append(table["sizes"][table.find(candidates.facts.stems)])

    def numbers(self, at: np.ndarray) -> dict[str, np.ndarray]:
        own = self.own_class[self.known.find(self.candidates.keys[self.candidates.group_of[at]])]
        edges = {"begin": self.candidates.words[at, 0], "end": self.candidates.last_words(at)}
        return {
            f"known {name} that {edge} so": column
            for (edge, words), sizes in zip(edges.items(), self.sizes_by_word, strict=True)
            for name, column in zip(self.CLASSES, np.log1p(sizes[words] - own).T, strict=True)
        }
