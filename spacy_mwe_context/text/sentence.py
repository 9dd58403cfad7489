"""A sentence with its expressions marked: what training reads and scoring compares."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ..common.errors import MweError

UNKNOWN_KIND = "MWE"
NAME = "NAME"
# A kind's position in this tuple is saved in models, so new ones go at the end.
KINDS = (UNKNOWN_KIND, "NOUN", "VERB", "ADJ", "ADV", "FUNC", "PHRASE", NAME)

# The categories of PARSEME and STREUSLE, and universal parts of speech.
_CATEGORIES = {
    "NOUN": "N NN NID",
    "VERB": "V VID LVC VPC IAV IRV MVC IVPC LS",
    "ADJ": "A ADJID",
    "ADV": "PP ADVID",
    "FUNC": "P ADP AUX DET PRON SCONJ CCONJ INF POSS PART ADPID CONJID DETID PRONID",
    "PHRASE": "DISC INTJ SYM INTJID",
    "NAME": "PROPN NE",
}
_KIND_OF = {name: kind for kind, names in _CATEGORIES.items() for name in (kind, *names.split())}


def kind_of(category: str) -> str:
    return _KIND_OF.get(category.strip().upper().split(".")[0], UNKNOWN_KIND)


def kinds_named(labels: Iterable[str]) -> frozenset[str]:
    kinds = frozenset(label.strip().upper() for label in labels)
    if unknown := sorted(kinds - set(KINDS)):
        raise MweError(f"No kind is named {unknown[0]}. The kinds are {', '.join(KINDS)}.")
    return kinds


@dataclass(frozen=True)
class Expression:
    members: tuple[int, ...]  # positions in the sentence, ascending
    kind: str = UNKNOWN_KIND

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
