"""The classic measures of terms and collocations.

The association measures are defined for pairs. A longer term is read as a pair of its last word
and all the words before it.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import xlogy

from ..common.hashing import Table, sequence_keys
from ..stats.scanning import stretches
from .phrases import LONGEST_TERM
from .table import Terms
from .words import ARTICLE, LINK


def npmi(both: np.ndarray, left: np.ndarray, right: np.ndarray, total: int) -> np.ndarray:
    """Bouma (2009): from -1 to 1, where 1 means that the two parts only occur together."""
    return np.log(both * total / (left * right)) / np.log(total / both)


def log_likelihood(both: np.ndarray, left: np.ndarray, right: np.ndarray, total: int) -> np.ndarray:
    """Dunning's (1993) G², made negative where the parts meet less often than by chance."""
    cells = (both, left - both, right - both, np.maximum(total - left - right + both, 0))
    margins = (left, total - left, right, total - right)
    sums = [sum(xlogy(count, count) for count in counts) for counts in (cells, margins)]
    return 2 * abs(sums[0] - sums[1] + xlogy(total, total)) * np.sign(both * total - left * right)


def log_dice(both: np.ndarray, left: np.ndarray, right: np.ndarray, total: int) -> np.ndarray:
    """Rychlý (2008): at most 14, whatever the size of the corpus."""
    return 14 + np.log2(2 * both / (left + right))


ASSOCIATIONS: dict[str, Callable[[np.ndarray, np.ndarray, np.ndarray, int], np.ndarray]] = {
    "npmi": npmi,
    "log-likelihood": log_likelihood,
    "log-dice": log_dice,
}


def association(terms: Terms, at: np.ndarray, measure: str) -> np.ndarray:
    lexis = terms.lexis
    stems = lexis.stems[terms.words[at]]
    openings = sequence_keys(stems * (np.arange(LONGEST_TERM) < terms.sizes[at, None] - 1))
    table = Table.from_rows(openings)
    counts = np.zeros(len(table))
    for stretch in stretches(lexis.stats):
        for _, rows, _ in lexis.occurrences(lexis.at_places(stretch), table, LONGEST_TERM - 1):
            np.add.at(counts, rows, 1.0)
    left, right = counts[table.find(openings)], lexis.stem_counts[terms.last_words(at)]
    return ASSOCIATIONS[measure](
        terms.counts[at].astype(float), left, right, lexis.stats.word_count
    )


def is_plain(terms: Terms) -> np.ndarray:
    """C-value rewards length, so it gets only runs of nouns and adjectives.

    Where the head comes first, one linking word does the work of a compound.
    """
    is_joint = np.isin(terms.lexis.parts, (LINK, ARTICLE))
    return is_joint[terms.words].sum(1) <= terms.lexis.habits.head_comes_first


def c_value(terms: Terms, at: np.ndarray) -> np.ndarray:
    """Frantzi, Ananiadou and Mima (2000): the count, less the mean count of the longer terms
    that contain it, times log2 of the length. A single word weighs half as much as a pair.
    """
    table = Table.from_rows(terms.keys[at])
    containers, their_counts = np.zeros((2, len(at) + 1))
    for size in range(2, LONGEST_TERM + 1):
        longer = at[terms.sizes[at] == size]
        rows = np.sort(table.find(terms.inner_keys(longer, size)))
        is_distinct = np.diff(rows, prepend=-1) != 0
        np.add.at(containers, rows, is_distinct.astype(float))
        np.add.at(their_counts, rows, is_distinct * terms.counts[longer, None].astype(float))
    nested = (their_counts / np.maximum(containers, 1))[table.find(terms.keys[at])]
    return np.maximum(np.log2(terms.sizes[at].astype(float)), 0.5) * (terms.counts[at] - nested)
