"""A sentence with its expressions marked: what training reads and scoring compares."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from ..common.errors import MweError

UNKNOWN_KIND = "MWE"
NAME = "NAME"
VERB = "VERB"
# Tables hold a kind or a type as its position here. A saved model lists the names it was made with.
KINDS = (UNKNOWN_KIND, "NOUN", VERB, "ADJ", "ADV", "FUNC", "PHRASE", NAME)
TYPES = ("", "idiom", "phrasal-verb", "light-verb", "reflexive", "proverb")

# The categories of PARSEME and STREUSLE, and universal parts of speech.
_CATEGORIES = {
    "NOUN": "N NN NID NV",
    "VERB": "V VID LVC VPC IAV IRV MVC IVPC LS",
    "ADJ": "A ADJID AV",
    "ADV": "PP ADVID PREP_PHRASE",
    "FUNC": "P ADP CONJ PREP AUX DET PRON SCONJ CCONJ INF POSS PART ADPID CONJID DETID PRONID",
    "PHRASE": "DISC PROVERB INTJ SYM INTJID",
    "NAME": "PROPN NE",
}
_KIND_OF = {name: kind for kind, names in _CATEGORIES.items() for name in (kind, *names.split())}


def kind_of(category: str) -> str:
    return _KIND_OF.get(category.strip().upper().split(".")[0], UNKNOWN_KIND)


_TYPE_OF = {name.upper(): name for name in TYPES} | {
    "VID": "idiom",
    "VPC": "phrasal-verb",
    "IVPC": "phrasal-verb",
    "LVC": "light-verb",
    "IRV": "reflexive",
}


def type_of(category: str) -> str:
    parts = category.strip().upper().replace(" ", "-").replace("_", "-").split(".")
    return next((_TYPE_OF[part] for part in parts if part in _TYPE_OF), "")


def kind_by_tags(tags: Sequence[str]) -> str:
    """A guess from the members' universal parts of speech, for a file that names no kind."""
    if not all(tags):
        return UNKNOWN_KIND
    if tags[-1] in ("ADP", "SCONJ", "CCONJ") or set(tags) <= {"DET", "PRON", "ADP"}:
        return "FUNC"
    if tags[0] in ("NOUN", "PROPN", "ADJ") and {"NOUN", "PROPN"} & set(tags):
        return "NOUN"
    return "ADV" if tags[0] in ("ADP", "ADV") or tags[-1] == "ADV" else UNKNOWN_KIND


def kinds_named(labels: Iterable[str]) -> frozenset[str]:
    kinds = frozenset(label.strip().upper() for label in labels)
    if unknown := sorted(kinds - set(KINDS)):
        raise MweError(f"No kind is named {unknown[0]}. The kinds are {', '.join(KINDS)}.")
    return kinds


@dataclass(frozen=True)
class Expression:
    members: tuple[int, ...]  # positions in the sentence, ascending
    kind: str = UNKNOWN_KIND
    type: str = ""
    score: float | None = None  # the probability that a model gave it

    @property
    def has_gap(self) -> bool:
        return self.members[-1] - self.members[0] >= len(self.members)


@dataclass
class Sentence:
    words: list[str]
    spaces: list[bool]
    expressions: list[Expression] = field(default_factory=list)
    parts_of_speech: list[str] = field(default_factory=list)  # universal tags, or "" for none
    # The lines of the file that it came from, so that writing it back loses nothing.
    source_lines: list[str] = field(default_factory=list)
    non_expressions: list[Expression] = field(default_factory=list)  # judged, and found to be none
    unjudged: frozenset[int] = frozenset()  # words of which the file says nothing
    # The first and last position of words that are written as one, and how that is spelled.
    contractions: list[tuple[int, int, str]] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(w + " " * space for w, space in zip(self.words, self.spaces, strict=True))

    def moved(self, words: list[str], spaces: list[bool], places: Sequence[range]) -> "Sentence":
        """The same marks on other words. `places` says where each of the present words lies."""

        def carried(expressions: list[Expression]) -> list[Expression]:
            sets = ({at for member in e.members for at in places[member]} for e in expressions)
            pairs = zip(expressions, sets, strict=True)
            return [replace(e, members=tuple(sorted(at))) for e, at in pairs if len(at) > 1]

        tags = [""] * len(words)
        for tag, place in reversed(list(zip(self.parts_of_speech, places, strict=False))):
            tags[place.start : place.stop] = [tag] * len(place)
        return Sentence(
            words,
            spaces,
            carried(self.expressions),
            tags,
            non_expressions=carried(self.non_expressions),
            unjudged=frozenset(at for word in self.unjudged for at in places[word]),
        )

    def contracted(self, stays_apart: Callable[[Sequence[str]], bool] | None = None) -> "Sentence":
        """With each contraction as the one word that people write."""
        written = {
            first: (last, form)
            for first, last, form in self.contractions
            if not (stays_apart and stays_apart(self.words[first : last + 1]))
        }
        if not written:
            return self
        words: list[str] = []
        spaces: list[bool] = []
        places: list[range] = []
        while (first := len(places)) < len(self.words):
            last, form = written.get(first, (first, self.words[first]))
            places += [range(len(words), len(words) + 1)] * (last + 1 - first)
            words.append(form)
            spaces.append(self.spaces[last])
        return self.moved(words, spaces, places)

    def between(self, start: int, stop: int) -> "Sentence":
        kept = range(len(self.words))[start:stop]
        places = [
            range(at - start, at - start + 1) if at in kept else range(0)
            for at in range(len(self.words))
        ]
        return self.moved(self.words[start:stop], self.spaces[start:stop], places)
