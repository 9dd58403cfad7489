"""The kind of each term, from how the corpus uses it and what a list says."""

import numpy as np

from ..common.hashing import Table
from ..text.sentence import KINDS, NAME, UNKNOWN_KIND, VERB
from .table import Terms
from .words import ADJECTIVE, PARTICIPLE

MOSTLY = 0.5
NEARLY_ALWAYS = 0.75


def kinds_of(terms: Terms, at: np.ndarray, known: Table) -> np.ndarray:
    """Positions in `KINDS`. The first rule that holds decides."""
    lexis, first, last = terms.lexis, terms.words[at, 0], terms.last_words(at)
    listed = known["kind"][known.find(terms.keys[at])]
    is_phrase = terms.share("phrase", at) >= MOSTLY
    is_proper = lexis.is_of("PROPN")
    # A dictionary has "New York" as an adjective too.
    may_be_name = (is_proper[first] & (listed == 0)) | (listed == KINDS.index("ADJ"))
    with_case = terms.counts[at] - terms.tallies["shouted"][at]
    is_name = np.where(
        with_case > 0,
        terms.tallies["name"][at] > NEARLY_ALWAYS * with_case,
        (listed == KINDS.index(NAME)) | (is_proper[last] & may_be_name),
    )
    # "Fine tuning" has the stems of the verb "fine-tune".
    is_overruled = (listed == KINDS.index(NAME)) | ((listed == KINDS.index(VERB)) & is_phrase)
    is_function = lexis.is_of("ADP", "SCONJ", "CCONJ", "DET", "PRON", "AUX", "PART")
    is_adverb = lexis.is_of("ADV")
    ends_in_adjective = np.isin(lexis.parts[last], (ADJECTIVE, PARTICIPLE))
    rules = (
        (is_name, KINDS.index(NAME)),
        ((listed > 0) & ~is_overruled, listed),
        (terms.share("modifier", at) >= NEARLY_ALWAYS, KINDS.index("ADJ")),
        (is_phrase, KINDS.index("NOUN")),
        (terms.share("verbal", at) >= MOSTLY, KINDS.index(VERB)),
        (terms.tallies["phrase"][at] > 0, KINDS.index("NOUN")),
        (is_function[first] & is_function[last], KINDS.index("FUNC")),
        (is_adverb[first] & ends_in_adjective, KINDS.index("ADJ")),
        ((lexis.is_of("ADP")[first] & ~is_function[last]) | is_adverb[last], KINDS.index("ADV")),
    )
    holds, kinds = zip(*rules, strict=True)
    return np.select(holds, list(map(np.uint8, kinds)), KINDS.index(UNKNOWN_KIND))
