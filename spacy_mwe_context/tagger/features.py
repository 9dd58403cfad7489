"""What the network sees of a match: the items in and around it, numbers, and hashed facts."""

from dataclasses import dataclass

import numpy as np

from ..common.hashing import POSITION_WEIGHTS, Table, multipliers, short_keys
from ..matching.items import TAG_COLUMNS, Items
from ..matching.lexicon import NGRAM_MEASURES, Lexicon
from ..matching.trie import MAX_GAP_WORDS, Matches
from ..matching.wordtypes import SPELLING, STEM, SYMBOL, WordTypes
from ..text.sentence import KINDS
from ..text.words import WORD

SLOTS = ("before2", "before", "first", "second", "last", "after", "after2", "gap", "gap_end")
FACT_BITS = 21
NUMBERS = 89  # the columns that `describe` joins
# Set only in training, so that the habits of a partly marked file needn't become the model's.
PARTLY_MARKED_COLUMN = 0

# Where the counts of a `usage` table come from.
SOURCES = GOLD, PARTLY_MARKED, MODEL_LABELLED = range(3)
USAGE_MEASURES = ("share marked", "times seen")

_ATOMS = (
    *(f"{slot}.{aspect}" for slot in SLOTS for aspect in ("stem", "symbol", "word")),
    *("stems", "symbols", "words", "gapped", "listing", "setting", "nothing"),
    *(f"{slot}.{tag}" for slot in ("first", "last") for tag in TAG_COLUMNS),
)
_TEMPLATES = (
    *("stems+gapped", "words", "symbols+gapped", "symbols+listing"),
    *("stems+before.stem", "stems+after.stem", "stems+before.symbol", "stems+after.symbol"),
    *("stems+gap.symbol", "stems+gap_end.symbol", "stems+first.symbol", "stems+first.word"),
    *("symbols+first.stem", "symbols+last.stem", "symbols+before.symbol", "symbols+after.symbol"),
    *("stems+setting", "symbols+setting"),
    *("before.stem+first.stem", "last.stem+after.stem", "first.stem+listing", "last.stem+listing"),
)
_SYNTAX_TEMPLATES = ("stems+first.tag", "stems+last.tag", "stems+last.dep", "stems+first.dep")
_PAIRS = np.array(
    [
        [_ATOMS.index(atom) for atom in [*template.split("+"), "nothing"][:2]]
        for template in (*_TEMPLATES, *_SYNTAX_TEMPLATES)
    ]
).T
_PAIR_WEIGHTS = short_keys(multipliers("template", _PAIRS.size)).reshape(2, -1, 1) | np.uint32(1)

_LOG_COUNT = list(NGRAM_MEASURES).index("log count")
_RARE = 57  # as a byte: about 90 occurrences
_MEMBER_SLOTS = slice(SLOTS.index("first"), SLOTS.index("last") + 1)
_NEIGHBOUR_SLOTS = [SLOTS.index("before"), SLOTS.index("after")]
_LINKED_SLOTS = slice(SLOTS.index("before"), SLOTS.index("after") + 1)
_LINKS = (_LINKED_SLOTS.stop - _LINKED_SLOTS.start) ** 2
_LARGEST_SIZE = 6
_KIND_BYTES, _SIZE_BYTES, _GAP_BYTES = (
    255 * np.eye(size, dtype=np.uint8)
    for size in (len(KINDS), _LARGEST_SIZE + 1, MAX_GAP_WORDS + 1)
)


@dataclass(frozen=True)
class Features:
    """A row a match, but a column a match in `facts`."""

    slots: np.ndarray  # positions of items
    numbers: np.ndarray  # bytes
    facts: np.ndarray
    kinds: np.ndarray  # a first guess, from the lexicon and from usage
    is_listed: np.ndarray
    lexicon_scores: np.ndarray
    is_rare_entry: np.ndarray  # listed, seldom met, and with two content words or a placeholder
    is_within_idiom: np.ndarray  # within a longer one of those


def describe(
    matches: Matches, items: Items, word_types: WordTypes, lexicon: Lexicon, usage: Table
) -> Features:
    """`usage` says how often entries and patterns were marked in training."""
    slots = _slots(matches)
    hashes = word_types.hashes.take(items.types, axis=0)
    keys = short_keys(matches.keys)
    is_gapped = matches.gaps > 0
    gap_words = matches.last - matches.first + 1 - matches.sizes

    entries, entry_rows = lexicon.entries, lexicon.entries.find(matches.keys[:, STEM])
    is_listed, entry_kinds = entries["listed"][entry_rows], entries["kind"][entry_rows]
    entry_slots, entry_scores = entries["slots"][entry_rows], entries["score"][entry_rows]
    ngrams = _ngram_measures(matches, hashes[:, STEM], lexicon.ngrams)
    slot_types = items.types.take(slots)
    is_filled = (entry_slots & matches.gaps) > 0
    is_rare_entry = is_listed & (ngrams[:, _LOG_COUNT] < _RARE) & (is_filled == is_gapped)
    content_words = word_types.is_content.take(slot_types[:, _MEMBER_SLOTS]).sum(1)
    is_rare_entry &= (content_words > 1) | (is_filled & (matches.sizes > 2))
    is_within_idiom = _lies_within(matches, is_rare_entry & (matches.sizes > 2), len(items))
    flags = (
        np.zeros_like(is_listed),  # PARTLY_MARKED_COLUMN
        is_listed,
        entries["spelling"][entry_rows] == keys[:, SPELLING],
        is_filled,
        is_rare_entry,
        is_within_idiom,
        entries["needs_filler"][entry_rows] & ~is_gapped,
        matches.gaps & (matches.gaps - 1) > 0,
    )

    usage_rows = usage.find(keys[:, [STEM, SYMBOL]])
    by_gap = usage["measures"].reshape(-1, len(USAGE_MEASURES) * len(SOURCES))
    usages = by_gap.take(2 * usage_rows + is_gapped[:, None], axis=0)
    usual_kinds = usage["kind"][usage_rows]
    strength = np.maximum(usages[:, 0, : len(SOURCES)].max(1), is_listed * np.uint8(80))

    numbers = np.concatenate(
        [
            np.array(flags).T * np.uint8(255),
            (255 * entry_scores.astype(np.float32)).astype(np.uint8)[:, None],
            usages.reshape(len(matches), -1),
            ngrams,
            _rivals(matches, strength, len(items)),
            _KIND_BYTES.take(entry_kinds, axis=0)[:, 1:],
            _KIND_BYTES.take(usual_kinds[:, 0], axis=0)[:, 1:],
            _SIZE_BYTES.take(np.minimum(matches.sizes, _LARGEST_SIZE), axis=0)[:, 2:],
            _GAP_BYTES.take(gap_words, axis=0),
            _links(slots, items),
        ],
        axis=1,
    )
    touches_word = word_types.roles.take(slot_types[:, _NEIGHBOUR_SLOTS]) == WORD
    own_atoms = (
        *keys.T,
        is_gapped,
        2 * entry_kinds + is_listed,
        touches_word[:, 0] + 2 * touches_word[:, 1],
    )
    facts = _facts(slots, short_keys(hashes), own_atoms, items)
    kinds = np.where(entry_kinds > 0, entry_kinds, usual_kinds[:, 0])
    kinds = np.where(kinds > 0, kinds, usual_kinds[:, 1])
    return Features(
        slots,
        numbers,
        facts,
        kinds,
        is_listed,
        entry_scores * ~is_gapped,
        is_rare_entry,
        is_within_idiom,
    )


def _slots(matches: Matches) -> np.ndarray:
    """Position 0 is always padding, and stands for a slot that a match doesn't have."""
    first, last, is_gapped = matches.first, matches.last, matches.gaps > 0
    members = matches.members
    gap_start = first + np.frexp(~members & (members + 1))[1] - 1
    gap_end = first + np.frexp(~members & ((1 << last - first) - 1))[1] - 1
    second = matches.second * (matches.sizes > 2)
    around = (first - 2, first - 1, first, second, last, last + 1, last + 2)
    return np.array([*around, gap_start * is_gapped, gap_end * is_gapped]).T


def _ngram_measures(matches: Matches, stems: np.ndarray, ngrams: Table) -> np.ndarray:
    """Of the members, and of the pairs of words that cross the two edges."""
    pairs = stems[:-1] * POSITION_WEIGHTS[0] + stems[1:] * POSITION_WEIGHTS[1]
    keys = np.array([matches.keys[:, STEM], pairs[matches.first - 1], pairs[matches.last]]).T
    measures = ngrams["measures"].take(ngrams.find(short_keys(keys)), axis=0)
    return measures.reshape(len(matches), -1)


def _rivals(matches: Matches, strength: np.ndarray, length: int) -> np.ndarray:
    """The strongest matches that share an edge word with each."""
    starting, ending = np.zeros((2, length), np.uint8)
    np.maximum.at(starting, matches.first, strength)
    np.maximum.at(ending, matches.last, strength)
    same_edge = starting[matches.first] - strength, ending[matches.last] - strength
    return np.array([*same_edge, starting[matches.last], ending[matches.first]]).T


def _lies_within(matches: Matches, is_outer: np.ndarray, length: int) -> np.ndarray:
    if not is_outer.any():
        return is_outer
    reach = np.zeros(length, np.intp)
    np.maximum.at(reach, matches.first[is_outer], matches.last[is_outer])
    return (np.maximum.accumulate(reach)[matches.first] >= matches.last) & ~is_outer


def _links(slots: np.ndarray, items: Items) -> np.ndarray:
    """Which of the inner slots is the head of which. On the diagonal, whether it lies right."""
    if items.syntax is None:
        return np.zeros((len(slots), _LINKS), np.uint8)
    places = slots[:, _LINKED_SLOTS]
    offsets = items.syntax.heads[places]
    links = (places + offsets)[:, :, None] == places[:, None, :]
    links = links.reshape(len(slots), _LINKS)
    links[:, :: places.shape[1] + 1] = offsets > 0
    return (links & np.repeat(offsets != 0, places.shape[1], axis=1)) * np.uint8(255)


def _facts(
    slots: np.ndarray,
    item_keys: np.ndarray,
    own_atoms: tuple[np.ndarray, ...],
    items: Items,
) -> np.ndarray:
    """Rows of weights, one for each template. Row 0 stands for a fact about a missing tag."""
    count, base = len(slots), 3 * len(SLOTS)
    atoms = np.zeros((len(_ATOMS), count), np.uint32)
    atoms[:base] = item_keys.take(slots, axis=0).reshape(count, base).T
    atoms[base : base + len(own_atoms)] = own_atoms
    used = slice(len(_TEMPLATES))
    if items.syntax:
        edges = slots[:, [SLOTS.index("first"), SLOTS.index("last")]]
        atoms[_ATOMS.index("first.pos") :] = (
            items.syntax.tags.take(edges, axis=0).reshape(count, -1).T
        )
        used = slice(None)
    pairs = atoms.take(_PAIRS[:, used], axis=0)
    weighted = pairs * _PAIR_WEIGHTS[:, used]
    facts = (weighted[0] + weighted[1]) >> np.uint32(32 - FACT_BITS)
    facts[len(_TEMPLATES) :] *= pairs[1, len(_TEMPLATES) :] > 0
    return facts
