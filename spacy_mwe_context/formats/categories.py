"""Our kinds and types as the categories of PARSEME's edition 2.0, and back."""

from collections.abc import Sequence

from ..text.sentence import NAME, UNKNOWN_KIND, VERB, kind_by_tags, kind_of, type_of

NOT_MWE = "NotMWE"

_OF_KIND = {VERB: "VID", "ADJ": "AdjID", "ADV": "AdvID", "PHRASE": "IntjID"}
_OF_VERBAL_TYPE = {"phrasal-verb": "IVPC.full", "light-verb": "LVC.full", "reflexive": "IRV"}
_VERBAL_PREFIX = {VERB: "", UNKNOWN_KIND: "", "NOUN": "NV.", "ADJ": "AV.", "ADV": "AV."}
_OF_LAST_TAG = {"SCONJ": "ConjID", "CCONJ": "ConjID", "DET": "DetID", "PRON": "PronID"}


def category_of(kind: str, type: str, tags: Sequence[str]) -> str:
    """The nearest category. PARSEME has none for a name, nor for an unknown kind."""
    if type in _OF_VERBAL_TYPE and kind in _VERBAL_PREFIX:
        return _VERBAL_PREFIX[kind] + _OF_VERBAL_TYPE[type]
    if kind == "FUNC":
        return _OF_LAST_TAG.get(tags[-1], "AdpID")
    return _OF_KIND.get(kind, "NID")


def meaning_of(category: str, tags: Sequence[str]) -> tuple[str, str]:
    """The kind and the type. Some files name no kind, and STREUSLE files names under nouns."""
    kind = kind_of(category)
    if kind == UNKNOWN_KIND:
        kind = kind_by_tags(tags)
    elif kind == "NOUN" and 2 * tags.count("PROPN") >= len(tags):
        kind = NAME
    return kind, type_of(category)
