"""A term's headword: its base form, spelled as the corpus spells it."""

from collections.abc import Sequence

from ..languages import Forms, Habits
from ..model.citation import listed_base_form
from ..text.sentence import NAME, UNKNOWN_KIND, VERB
from .evidence import Evidence, Variant
from .words import LINK, NOUN, Words

LEAST_SHARE_OF_CASE = 0.25  # against the commonest spelling


def headword_of(
    evidence: Evidence, words: Words, kind: str, headwords: str, is_shouted: bool
) -> str:
    """`headwords` are a list's, packed. `is_shouted`: it occurs only in text in capitals."""
    by_use = sorted(evidence.variants.items(), key=_usualness)
    # "Added value" has the stems of "add value", but is no inflection of it.
    parts = words.parts[by_use[0][1].words].tolist()
    if kind != VERB and not words.habits.endings:
        by_use = [item for item in by_use if words.parts[item[1].words].tolist() == parts]
    forms = {text: [words.forms(word) for word in variant.words] for text, variant in by_use}
    listed = _listed_headword(headwords, forms[by_use[0][0]], kind, words.model_habits)

    def is_listed(text: str) -> bool:
        return bool(listed) and _letters(listed) == _letters("".join(m.word for m in forms[text]))

    def fitness(item: tuple[str, Variant]) -> tuple[bool, ...]:
        members = forms[item[0]]
        is_base = _base_words(members, kind, words) == [member.word for member in members]
        has_plain_head = kind == "NOUN" and _has_plain_head(item[1], members, words)
        return is_listed(item[0]), has_plain_head, is_base

    text, variant = max(by_use, key=fitness) if len(by_use) > 1 and kind != NAME else by_use[0]
    written = [member.word for member in forms[text]]
    base = written if any(fitness((text, variant))) else _base_words(forms[text], kind, words)
    if is_shouted:
        cased = [word.capitalize() if kind == NAME else word for word in base]
    else:
        cased = _cased(base, [variant for _, variant in by_use], kind, words)
    return _respelled(text, variant.spellings, cased)


def _cased(base: Sequence[str], by_use: Sequence[Variant], kind: str, words: Words) -> list[str]:
    """Headings and the start of a sentence add capitals, so the fewest that are usual are right."""
    usual = by_use[0]
    if kind != NAME and usual.inside_segments:
        least = LEAST_SHARE_OF_CASE * usual.inside_segments
        common = (variant for variant in by_use if variant.inside_segments >= least)
        usual = min(common, key=lambda variant: sum(map(str.istitle, variant.spellings)))
    cased = [_in_case_of(*pair) for pair in zip(base, usual.spellings, strict=True)]
    if kind != NAME and not usual.inside_segments and _opens_with_common_word(usual, words):
        cased[0] = base[0]
    return cased


def _listed_headword(headwords: str, members: Sequence[Forms], kind: str, habits: Habits) -> str:
    """It may be a plural, as "human rights" is. A list of bare titles has plain plurals too."""
    if not headwords:
        return ""
    members = [habits.forms(member.word) for member in members]
    text, headword = listed_base_form(headwords, None, members, kind, False, habits)
    return "" if headword and headword.kind == UNKNOWN_KIND and not headword.type else text


def _usualness(item: tuple[str, Variant]) -> tuple:
    text, variant = item
    return text.isupper(), -variant.inside_segments, -variant.count, text.swapcase()


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _has_plain_head(variant: Variant, members: Sequence[Forms], words: Words) -> bool:
    """Then the text has the words that agree with the head right, where rules might not."""
    parts = words.parts[variant.words].tolist()
    if words.habits.head_comes_first:
        head = members[parts.index(NOUN) if NOUN in parts else 0]
    else:
        head = members[parts.index(LINK, 1) - 1 if LINK in parts[1:] else -1]
    return head.word == head.lemma


def _base_words(members: Sequence[Forms], kind: str, words: Words) -> list[str]:
    """Word for word, with the same stems, so that a label on the headword finds the term."""
    written = [member.word for member in members]
    base, habits = written, words.habits
    if kind == "NOUN":
        cited = habits.singular_of(members[0]) if len(members) == 1 else habits.cite_noun(members)
        base = _split_like(cited, written)
        if habits.head_comes_first and base[0] == written[0]:  # an adjective can't change alone
            return written
    elif kind == VERB and not habits.verb_comes_last:
        base = [habits.infinitive_of(members[0]) or written[0], *written[1:]]
    forms_of = words.model_habits.base_forms
    pairs = zip(base, written, strict=True)
    return base if all(a == b or forms_of(a)[1] == forms_of(b)[1] for a, b in pairs) else written


def _split_like(text: str, written: Sequence[str]) -> list[str]:
    """Parts again what a base form joins, such as "d'" and the word after it."""
    words = []
    for word in written:
        text = text.lstrip()
        is_joined = text.startswith(word) and not text[len(word) :][:1].isspace()
        words.append(word if is_joined else text.partition(" ")[0])
        text = text[len(words[-1]) :]
    return words


def _opens_with_common_word(variant: Variant, words: Words) -> bool:
    first = variant.words[0]
    is_capital_noun = words.habits.nouns_have_capitals and words.parts[first] == NOUN
    return (
        variant.spellings[0].istitle() and not is_capital_noun and words.classes[first] != b"PROPN"
    )


def _in_case_of(word: str, model: str) -> str:
    if word == model:
        return word
    if len(word) == len(model) and word == model.lower():
        return model
    cased = (b if b.lower() == a else a for a, b in zip(word, model, strict=False))
    spelled = "".join(cased) + word[len(model) :]
    return spelled[0].upper() + spelled[1:] if model[0].isupper() else spelled


def _respelled(text: str, old: Sequence[str], new: Sequence[str]) -> str:
    """The text with other words, and the same hyphens and spaces between them."""
    parts = []
    for before, after in zip(old, new, strict=True):
        joint, _, text = text.partition(before)
        parts += [joint, after]
    return "".join(parts)
