"""Entries: expressions as hashes of their stems, so that any inflection finds them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..common.hashing import MAX_MEMBERS, Table, hash_words, sequence_keys, short_keys
from ..formats.wordlists import Listed
from ..languages import Forms, Habits
from ..languages.habits import HEAD_VERB, PARTICLE
from ..languages.splitting import split_expression, without_fused_articles
from ..text.sentence import KINDS, NAME, TYPES, UNKNOWN_KIND, VERB
from .headwords import Headword, edits_of, packed

COLUMN_TYPES = {
    "kind": np.uint8,
    "type": np.uint8,
    "spelling": np.uint32,  # a short key of the words as listed
    "other_spelling": np.uint32,  # of a second headword: "hands down" beside "hand down"
    "other_kind": np.uint8,
    "headwords": object,  # see headwords.py
    "shape": object,  # see languages/habits.py
    "slots": np.uint16,  # bit i: a placeholder stands before member i
    "needs_filler": bool,  # false if it is also listed without its placeholders
    "listed": bool,  # false for a candidate that the SVM accepted
    "listings": np.uint8,  # how many rows of the lists have it
    "score": np.float16,
    "trust": np.float16,  # the least score that the tagger gives it where it stands as listed
}


@dataclass(frozen=True)
class Entry:
    forms: tuple[Forms, ...]
    headword: Headword
    shape: str
    slots: int = 0
    is_expression: bool = True

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(member.word for member in self.forms)

    @property
    def stems(self) -> tuple[str, ...]:
        return tuple(member.stem for member in self.forms)

    @property
    def kind(self) -> str:
        return self.headword.kind

    @property
    def is_described(self) -> bool:
        return self.kind != UNKNOWN_KIND or bool(self.headword.type)


def parse_entries(listed: Iterable[Listed], habits: Habits) -> list[Entry]:
    """Leaves out single words, and what has more than `MAX_MEMBERS`."""
    entries = (parse_entry(item, habits) for item in listed)
    return [entry for entry in entries if entry]


def parse_entry(listed: Listed, habits: Habits) -> Entry | None:
    words, slots = _without_placeholders(listed.text, habits)
    if len(words) < 2:
        words, slots = without_fused_articles(split_expression(listed.text, habits), habits), 0
    if not 2 <= len(words) <= MAX_MEMBERS:
        return None
    forms = tuple(map(habits.forms, words))
    kind, verb = listed.kind, None
    if kind in ("NOUN", UNKNOWN_KIND) and _is_name(listed.text, forms, habits):
        kind = NAME
    elif kind == VERB:
        verb = habits.listed_verb(forms)
        verb = habits.verb_among(forms) if verb is None else verb
    elif kind == UNKNOWN_KIND and listed.type != "proverb":
        verb = habits.listed_verb(forms)
        is_noun = habits.nouns_have_capitals and listed.text.split()[-1][0].isupper()
        verb = None if is_noun else verb
        kind = VERB if verb is not None and habits.has_free_order else kind
    text = habits.normalise(" ".join(listed.text.split()))
    edits = edits_of(text, words, [member.stem for member in forms])
    headword = Headword(kind, listed.type, bool(slots), edits)
    return Entry(forms, headword, habits.shape_of(forms, verb), slots, listed.is_expression)


def separable_entries(habits: Habits) -> Iterator[Entry]:
    """Verbs that a dictionary has as one word, and a sentence as two: "findet … statt"."""
    for words in habits.separable_verbs():
        forms = tuple(map(habits.forms, words))
        edits = edits_of("".join(words), words, [member.stem for member in forms])
        yield Entry(forms, Headword(VERB, "phrasal-verb", False, edits), PARTICLE + HEAD_VERB)


def _is_name(text: str, forms: Sequence[Forms], habits: Habits) -> bool:
    parts = text.split()
    if not (parts[0][0].isupper() and parts[-1][0].isupper()) or text.isupper():
        return False
    if not habits.nouns_have_capitals:
        return True
    # "Rote Karte" opens with an adjective, and "Stein der Weisen" has an article.
    is_phrase = forms[0].word in habits.dictionary or any(
        m.word in habits.stop_words for m in forms
    )
    return not is_phrase


def _without_placeholders(text: str, habits: Habits) -> tuple[tuple[str, ...], int]:
    """Few placeholders can open an entry: "something else" means what it says."""
    words: tuple[str, ...] = ()
    slots = 0
    for run in text.split():
        if habits.normalise(run) in (habits.placeholders if words else habits.opening_placeholders):
            slots |= 1 << len(words)
        else:
            words = without_fused_articles((*words, *split_expression(run, habits)), habits)
        if len(words) > MAX_MEMBERS:  # it is refused, and going on would take quadratic time
            break
    return words, slots & ~1 & (1 << len(words)) - 1


def padded_hashes(sequences: Sequence[Sequence[str]]) -> np.ndarray:
    sizes = np.array([len(sequence) for sequence in sequences], np.int64)
    hashes = np.zeros((len(sequences), MAX_MEMBERS), np.uint64)
    hashes[np.arange(MAX_MEMBERS) < sizes[:, None]] = hash_words(w for s in sequences for w in s)
    return hashes


def keys_of(entries: Sequence[Entry]) -> np.ndarray:
    return sequence_keys(padded_hashes([entry.stems for entry in entries]))


def entry_table(stems: np.ndarray, **columns: np.ndarray | Sequence) -> Table:
    """From rows of stem hashes. Columns that aren't given are 0, or empty."""
    stems = np.pad(stems, ((0, 0), (0, MAX_MEMBERS - stems.shape[1])))
    filled = {
        name: np.array(columns[name], dtype) if name in columns else np.zeros(len(stems), dtype)
        for name, dtype in COLUMN_TYPES.items()
    }
    return Table.from_rows(sequence_keys(stems), stems=stems, **filled)


def listed_table(entries: Iterable[Entry]) -> Table:
    """One row for all the entries that have the same stems, the nearest to a base form first."""
    alike: dict[tuple[str, ...], list[Entry]] = {}
    for entry in sorted(entries, key=_distance_from_base_form):
        alike.setdefault(entry.stems, []).append(entry)
    groups = list(alike.values())
    distinct = list(map(_distinct_headwords, groups))

    def spellings(index: int) -> np.ndarray:
        return short_keys(sequence_keys(padded_hashes([found[index].words for found in distinct])))

    def first_known(names: Sequence[str], values: Iterable[str]) -> int:
        return next(filter(None, map(names.index, values)), 0)

    return entry_table(
        padded_hashes(list(alike)),
        kind=[first_known(KINDS, (entry.kind for entry in group)) for group in groups],
        type=[first_known(TYPES, (entry.headword.type for entry in group)) for group in groups],
        spelling=spellings(0),
        other_spelling=spellings(-1),
        other_kind=[KINDS.index(found[-1].kind) for found in distinct],
        headwords=[packed([entry.headword for entry in found]) for found in distinct],
        shape=[max((e.shape for e in group), key=lambda s: HEAD_VERB in s) for group in groups],
        slots=[max(entry.slots for entry in group) for group in groups],
        needs_filler=[all(entry.slots for entry in group) for group in groups],
        listed=np.ones(len(groups)),
        listings=[min(len(group), 255) for group in groups],
        score=np.ones(len(groups)),
    )


def _distance_from_base_form(entry: Entry) -> tuple:
    inflected = sum(member.word != member.lemma for member in entry.forms)
    derived = sum(member.word != member.stem for member in entry.forms)
    has_punctuation = bool(re.search(r"[^\w\0 ']", entry.headword.edits))
    return entry.kind == NAME, inflected, derived, not entry.is_described, has_punctuation


def _distinct_headwords(group: Sequence[Entry]) -> list[Entry]:
    """Lists of bare titles have plain plurals too, which are no headwords beside their singular."""
    kept: list[Entry] = []
    for entry in group:
        lemmas = [member.lemma for member in entry.forms]
        twins = [k for k in kept if k.slots == entry.slots and lemmas == [m.lemma for m in k.forms]]
        if not twins or (entry.is_described and all(t.words != entry.words for t in twins)):
            kept.append(entry)
    return kept
