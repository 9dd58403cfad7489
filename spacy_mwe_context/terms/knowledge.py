"""What a model and the user's lists tell the ranking."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from ..common.hashing import Table
from ..common.storage import AnyPath
from ..formats.lines import BadRecords, files_in
from ..formats.wordlists import read_known
from ..languages import Habits, habits_of
from ..matching.entries import listed_table, parse_entries
from ..matching.lexicon import Lexicon
from ..matching.wordtypes import Vocabulary
from ..model.model import Model
from ..model.saving import has_packaged_model, load_model


def _no_keys() -> np.ndarray:
    return np.zeros(0, np.uint64)


@dataclass(frozen=True)
class Knowledge:
    habits: Habits  # the model's, which made its keys
    known: Table
    accepted: np.ndarray = field(default_factory=_no_keys)  # the stem keys that were labelled 1
    rejected: np.ndarray = field(default_factory=_no_keys)
    reference: Lexicon | None = None  # its counts stand for general text
    word_reference: Lexicon | None = None  # the same for single words, by the current habits
    vocabulary: Vocabulary | None = None  # for parts of speech

    @classmethod
    def of(cls, model: Model) -> "Knowledge":
        """The packaged model fills in what a model of lists, or of the first release, lacks."""
        terms, models = model.terms, [model]
        if not (_has_classes(model) and _has_words(model)) and has_packaged_model(model.lang):
            models.append(load_model(None, model.lang))
        return cls(
            model.habits,
            model.known,
            terms.column("keys")[terms.column("listed") & (terms.column("score") == 1)],
            model.banned,
            model.lexicon if model.lexicon.reference_words else None,
            next((m.lexicon for m in models if _has_words(m)), None),
            next((m.tagger.vocabulary for m in models if m.tagger and _has_classes(m)), None),
        )

    @classmethod
    def load(
        cls,
        lang: str,
        model: AnyPath | None,
        lexicon: AnyPath | Iterable[AnyPath],
        encoding: str,
        bad: BadRecords,
    ) -> "Knowledge":
        if model is None and not has_packaged_model(lang):
            knowledge = cls(habits_of(lang), listed_table([]))
        else:
            knowledge = cls.of(load_model(model, lang))
        listed = [item for path in files_in(lexicon) for item in read_known(path, encoding, bad)]
        if not listed:
            return knowledge
        own = listed_table(parse_entries(listed, knowledge.habits))
        return replace(knowledge, known=knowledge.known.plus(own))

    def headwords(self, keys: np.ndarray) -> list[str]:
        """The packed headwords of each known key, and nothing for the others."""
        return [packed or "" for packed in self.known["headwords"][self.known.find(keys)].tolist()]


def _has_classes(model: Model) -> bool:
    return bool(model.tagger and len(model.tagger.vocabulary.classes))


def _has_words(model: Model) -> bool:
    return model.habits.name == habits_of(model.lang).name and model.lexicon.reference_words > 0
