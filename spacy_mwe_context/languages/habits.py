"""What the package needs to know of a language, with defaults for one that has no module.

A word has a *lemma*, which is shown, and a *stem*, which is matched. All the forms of a word
should have one stem, and it does little harm if two words share one.

A model's hashes depend on these rules, so released rules never change: a change is a subclass
with a new `name`.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import permutations
from types import MappingProxyType
from typing import NamedTuple

from ..text import words as word_rules
from ..text.sentence import VERB
from .dictionary import Dictionary

LONGEST_INFLECTED_WORD = 40
SHORTEST_ROOT = 3
LONGEST_FUNCTION_WORD = 4  # spaCy's lists of stop words have many nouns and verbs among longer ones
# The *shape* of an expression has one of these letters for each of its words.
HEAD_VERB, REFLEXIVE, PARTICLE, DETERMINER, FUNCTION_WORD, CONTENT_WORD = "VRPDFC"

_UNSPACED_JOINT = re.compile(f"(?<=[{word_rules.UNSPACED}]) (?=[{word_rules.UNSPACED}])")
_CLITIC_JOINT = re.compile(r" (?=n't\b|'\w{0,2}(?: |$))|(?<=\w') (?=\w)")


class Forms(NamedTuple):
    word: str  # normalised
    lemma: str
    stem: str
    word_class: str = ""  # its usual part of speech, if a model knows it


def listing(text: str) -> tuple[str, ...]:
    return tuple(text.split())


def mapping(text: str) -> Mapping[str, str]:
    """From "me,te>se des>de", in which each word before a ">" maps to the one after it."""
    pairs = (pair.split(">") for pair in text.split())
    return MappingProxyType({word: to for words, to in pairs for word in words.split(",")})


class Habits:
    name = "default.v2"

    # Words and their forms
    joining_marks: tuple[str, ...] = ("/", "#")
    clitic_cut: re.Pattern[str] | None = None  # where a token holds two words
    lemmas: Mapping[str, str] = mapping("")  # corrections to the dictionary
    stems: Mapping[str, str] = mapping("")  # by word or by lemma
    endings: re.Pattern[str] | None = None  # cut from a lemma, since the dictionary has gaps
    respellings: Mapping[int, str | int] = MappingProxyType({})  # letters that should match alike
    # Words that fuse with the article after them. Treebanks write "au" as "à le", so such an
    # article is skipped, and both spellings match alike.
    fusing: tuple[str, ...] = ()
    fused_articles: tuple[str, ...] = ()
    probes: tuple[str, ...] = ()  # inflected words that show whether the dictionary has changed

    # Entries
    placeholders: tuple[str, ...] = ()  # a dictionary's stand-ins for words of the sentence
    opening_placeholders: tuple[str, ...] = ()  # those that are stand-ins as a first word too
    determiners: tuple[str, ...] = ()  # stems that an idiom can lose or swap
    reflexive = ""  # the stem of all reflexive pronouns
    dummy_object = ""  # as in "give it up", which a list may have beside "give up"
    particles: tuple[str, ...] = ()  # of separable verbs

    # Verbs and word order
    # For each ending of an infinitive, the endings of some other forms of such a verb.
    conjugations: Mapping[str, str] = mapping("")
    irregular_verbs: re.Pattern[str] | None = None
    copulas: tuple[str, ...] = ()  # verbs such as "be", which add nothing to an entry's meaning
    verb_comes_last = False  # in a dictionary's entry
    has_free_order = False
    idioms_take_modifiers = False  # as in "on very thin ice"
    cited_gap = 0  # so many words within an unlisted phrase stay in its base form
    longest_gap = 4  # items, in all the gaps of one expression
    gap_punctuation: tuple[str, ...] = ('"', "“", "”", "„", "«", "»")

    # Nouns
    nouns_have_capitals = False
    head_comes_first = False  # "chiffre d'affaires", but "credit card"
    linking_words: tuple[
        str, ...
    ] = ()  # stems that may stand within a term, such as "of"; commonest first
    participles: re.Pattern[str] | None = None  # endings of verb forms that can be adjectives
    verbal_nouns: re.Pattern[str] | None = None  # and of those that can be nouns

    def __init__(self, lang: str) -> None:
        self.lang = lang
        self.dictionary = Dictionary(lang, guesses=not self.probes)

    def __reduce__(self) -> tuple:
        return type(self), (self.lang,)

    @cached_property
    def stop_words(self) -> frozenset[str]:
        from ..text.pipelines import shared_pipeline  # the command line starts without spaCy

        return frozenset(shared_pipeline(self.lang).Defaults.stop_words)

    def is_function_word(self, word: str) -> bool:
        return word in self.stop_words and len(word) <= LONGEST_FUNCTION_WORD

    def is_symbol(self, word: str) -> bool:
        """A number, a sign or a lone letter. In an unspaced script, one character is a word."""
        letters = "".join(filter(str.isalpha, word))
        is_lone = len(letters) == 1 and letters != letters.upper() and not word[-1].isdigit()
        return not letters or is_lone or word.endswith(".")

    def normalise(self, text: str) -> str:
        return word_rules.normalise(text)

    def pieces(self, token: str) -> list[str]:
        pieces = word_rules.pieces(token)
        if self.clitic_cut and self.clitic_cut.search(token):
            return [part for piece in pieces for part in self._without_clitic(piece)]
        return pieces

    def _without_clitic(self, piece: str) -> list[str]:
        cut = self.clitic_cut and self.clitic_cut.search(piece)
        if cut and 0 < cut.start() < len(piece) and self.takes_clitic(piece[: cut.start()]):
            return [piece[: cut.start()], piece[cut.start() :]]
        return [piece]

    def takes_clitic(self, host: str) -> bool:
        return True

    def role_of(self, piece: str) -> int:
        return word_rules.role_of(piece)

    def ends_sentence(self, piece: str) -> bool:
        return word_rules.ends_sentence(piece)

    def base_forms(self, word: str) -> tuple[str, str]:
        """The lemma and the stem of a normalised word."""
        if len(word) > LONGEST_INFLECTED_WORD:
            return word, word
        if word.endswith(".") and word.strip("."):  # "B." may be the last word of a sentence
            return word, word.rstrip(".")
        lemma = self.lemma_of(word)
        if word in self.stems:
            return lemma, self.stems[word]
        root = lemma if lemma == word else self.lemma_of(lemma)
        return lemma, self.stems.get(root) or self.stem_of(root)

    def forms(self, word: str) -> Forms:
        return Forms(word, *self.base_forms(word))

    def lemma_of(self, word: str) -> str:
        return self.lemmas.get(word) or self.dictionary.lemma(word) or word

    def stem_of(self, lemma: str) -> str:
        return self._without_ending(lemma).translate(self.respellings)

    def _without_ending(self, lemma: str) -> str:
        ending = self.endings and self.endings.search(lemma, SHORTEST_ROOT)
        return lemma[: ending.start()] if ending else lemma

    def is_infinitive(self, word: str) -> bool:
        if self.irregular_verbs and self.irregular_verbs.fullmatch(word):
            return True
        return any(
            self.dictionary.lemma(word.removesuffix(ending) + other) == word
            for ending, others in self.conjugations.items()
            if word.endswith(ending)
            for other in others.split("|")
        )

    def infinitive_of(self, forms: Forms) -> str | None:
        """The dictionary takes many a verb form for a noun, so the stem is tried too."""
        roots = self._without_ending(forms.lemma), forms.stem
        guesses = (forms.lemma, *(root + ending for root in roots for ending in self.conjugations))
        return next(filter(self.is_infinitive, guesses), None)

    def verb_among(self, members: Sequence[Forms]) -> int | None:
        """Which member of a verbal expression is its verb, as far as can be told."""

        def likelihood(at: int) -> tuple[bool, ...]:
            member = members[at]
            is_tagged = member.word_class in (VERB, "AUX")
            is_noun, is_inflected = member.word_class == "NOUN", member.word != member.lemma
            return self.is_infinitive(member.lemma), is_tagged, not is_noun, is_inflected

        order = range(len(members))[:: -1 if self.verb_comes_last else 1]
        verbs = [
            at
            for at in order
            if members[at].stem != self.reflexive and self.infinitive_of(members[at])
        ]
        return max(verbs, key=likelihood, default=None)

    def listed_verb(self, members: Sequence[Forms]) -> int | None:
        """Which word of a dictionary's entry is an infinitive at the place where verbs stand."""
        for at in range(len(members))[:: -1 if self.verb_comes_last else 1]:
            if self.is_infinitive(members[at].word):
                return at
            if not self.is_function_word(members[at].word) or self.verb_comes_last:
                break
        return None

    def shape_of(self, members: Sequence[Forms], verb: int | None) -> str:
        def letter(at: int, member: Forms) -> str:
            if at == verb:
                return HEAD_VERB
            if member.stem in self.determiners:
                return DETERMINER
            if verb is not None and member.stem == self.reflexive:
                return REFLEXIVE
            is_function = self.is_function_word(member.word) or not any(
                map(str.isalnum, member.word)
            )
            return FUNCTION_WORD if is_function else CONTENT_WORD

        return "".join(letter(at, member) for at, member in enumerate(members))

    def orders(self, shape: str) -> Iterator[tuple[int, ...]]:
        """The orders in which the words of a verbal expression can stand, by their positions."""
        yield tuple(range(len(shape)))
        if self.has_free_order:
            movable = [(at,) for at, letter in enumerate(shape) if letter in HEAD_VERB + REFLEXIVE]
            rest = tuple(at for at in range(len(shape)) if (at,) not in movable)
            for parts in permutations([*movable[:3], rest]):
                if len(order := tuple(at for part in parts for at in part)) == len(shape):
                    yield order

    def separable_verbs(self) -> Iterator[tuple[str, str]]:
        """Each particle and verb that the dictionary has as one word."""
        for lemma in sorted(self.dictionary.lemmas()) if self.particles else ():
            for particle in self.particles if lemma.startswith(self.particles) else ():
                verb = lemma.removeprefix(particle)
                if verb != lemma and self.is_infinitive(verb):
                    yield particle, verb

    def cite(self, members: Sequence[Forms], kind: str, edges: Sequence[bool]) -> str:
        """The base form of an expression that no list has. Only a word that inflects changes.

        `edges` says whether the first and the last word of this kind varied in the model's corpus.
        """
        if not self.probes:  # a language without rules of its own
            words = [member.word for member in members]
            for edge in (0, -1):
                words[edge] = members[edge].lemma if edges[edge] else words[edge]
            return self.joined(words)
        verb = self.verb_among(members) if kind == VERB else None
        if verb is not None:
            others = [member for at, member in enumerate(members) if at != verb]
            return self.cite_verb(self.infinitive_of(members[verb]) or members[verb].lemma, others)
        return self.cite_noun(members) if kind == "NOUN" else self.joined([m.word for m in members])

    def cite_verbal_title(self, title: str) -> str:
        """A list of bare titles may have a verbal expression only in an inflected form."""
        return title

    def cite_verb(self, infinitive: str, others: Sequence[Forms]) -> str:
        rest = [member.word for member in others if member.stem != self.reflexive]
        verb = self.with_reflexive(infinitive) if len(rest) < len(others) else infinitive
        return self.joined([verb, *rest])

    def with_reflexive(self, infinitive: str) -> str:
        return f"{infinitive} {self.reflexive}"

    def cite_noun(self, members: Sequence[Forms]) -> str:
        """Where adjectives agree with their noun, no one word can change alone."""
        words = [member.word for member in members]
        if self.head_comes_first and members[1].stem in self.linking_words:
            words[0] = self.singular_of(members[0])
        return self.joined(words)

    def singular_of(self, noun: Forms) -> str:
        return noun.word if self.is_infinitive(noun.lemma) else noun.lemma

    def keeps_hyphens(self, members: Sequence[Forms], kind: str) -> bool:
        """Whether words that are written with hyphens have them in their base form too."""
        return kind not in ("NOUN", VERB)

    def joined(self, words: Sequence[str]) -> str:
        text = " ".join(words)
        if "'" in text:
            text = _CLITIC_JOINT.sub("", text)
        return text if text.isascii() else _UNSPACED_JOINT.sub("", text)
