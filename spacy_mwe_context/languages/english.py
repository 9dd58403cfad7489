"""English: the verb comes first, idioms take modifiers, and only the head of a noun inflects."""

import re
from collections.abc import Iterator, Sequence

from .habits import CONTENT_WORD, DETERMINER, HEAD_VERB, Forms, Habits, listing, mapping

# "Best man" and "higher education" aren't forms of "good man" and "high education".
_UNINFLECTED = re.compile(r".*(er|est)|more|most|less|least|worse|worst|media")
_PLURALS = (
    (r"(.*[^aeiou])ies", r"\1y"),
    (r"(.*(?:ss|x|ch|sh))es", r"\1"),
    (r"(.{2,}[^sui'])s", r"\1"),
)
# "Meeting" is a lemma and a form of "meet". These patterns suggest such a word's verb, best first.
_PARTICIPLES = (
    (r"(.*[aeiou])([bdgmnprt])\2(?:ing|ed)", r"\1\2"),
    (r"((?:.*[^aeiou])?[aeiou][^aeiouwxy]|.*[aeiouy].*(?:[cgsuvz]|[bcdfgkpt]l))(?:ing|ed)", r"\1e"),
    (r"(.*[aeiouy].*[^e])(?:ing|ed)", r"\1"),
)
# The dictionary has obsolete spellings as lemmas of some forms: "playe" for "playing".
_OBSOLETE_LEMMAS = {
    **{
        f"{verb}e": verb
        for verb in listing(
            "annex assail craft cross deposit develop even fix grow guard intern long mix play "
            "prefix proclaim smooth spring swear swing thank think unfold wing"
        )
    },
    **{
        verb + verb[-1]: verb
        for verb in listing("cancel extol label model output prefer signal travel")
    },
    **mapping(
        "determin>determine exemplifie>exemplify fantasie>fantasy panick>panic traffick>traffic"
    ),
}
_STOP_WORDS_WITH_CONTENT = listing(
    "back bottom call empty front full last move name part serious show side top well"
)
_POSSESSIVES = listing("one's someone's somebody's something's")
_PASSIVE_SHAPE = re.compile(f"{HEAD_VERB}{DETERMINER}?{CONTENT_WORD}{{1,2}}")


class English(Habits):
    name = "english.v2"
    clitic_cut = re.compile(r"(?:n['’]t|['’](?:s|re|ll|ve|d|m))$", re.IGNORECASE)
    lemmas = mapping(
        "lives>life leaves>leaf halves>half shelves>shelf calves>calf lay>lay gone>go singing>sing "
        "wives>wife midwives>midwife thieves>thief asses>ass bloke>bloke reed>reed spade>spade "
        "loaves>loaf morals>moral sales>sale "
        "myself,yourself,himself,herself,itself,ourselves,yourselves,themselves>oneself"
    )
    stems = mapping(
        "life>live leaf,left>leave felt>feel broke,broken>break shot>shoot bit,bitten>bite "
        "ground>grind rose>rise wound>wind thought>think bore,born,borne>bear drunk>drink "
        "stole,stolen>steal lost>lose bent>bend bound>bind won>win sat>sit fed>feed spent>spend "
        "done,doing>do going>go given>give worn>wear torn>tear blown>blow drawn>draw grown>grow "
        "struck>strike drove,driven>drive rode>ride dove>dive spat>spit hung>hang sunk>sink "
        "built>build burnt>burn dug>dig spun>spin shook>shake woke>wake sold>sell being,'m,'re>be "
        "lying,lay,laid,lain>lie dying>die tying>tie singe>sing stuck>stick spoke,spoken>speak "
        "fallen>fall spilt>spill smelt>smell slung>sling sprung>spring swollen>swell beaten>beat "
        "hidden>hide split>split led>lead meant>mean cannot>can towards>toward "
        "breathing>breathe evening>evening means>mean remains>remain programme>program rung>ring "
        "spelt>spell trod>tread"
    )
    probes = listing("children took cards running feet carried women cities swam boxes")

    placeholders = (*_POSSESSIVES, *listing("someone somebody something sb sth"))
    opening_placeholders = _POSSESSIVES[1:]
    determiners = listing("a the my your his her its our their")
    reflexive = "oneself"
    dummy_object = "it"
    idioms_take_modifiers = True
    longest_gap = 5
    gap_punctuation = (*Habits.gap_punctuation, "'s", "'", "‘")
    linking_words = listing("of for in on at to")
    participles = re.compile("ed$")
    verbal_nouns = re.compile("ings?$")

    def is_function_word(self, word: str) -> bool:
        return word in self.stop_words and word not in _STOP_WORDS_WITH_CONTENT

    def lemma_of(self, word: str) -> str:
        if word in self.lemmas:
            return self.lemmas[word]
        if word.endswith(("er", "st", "re", "ss", "se", "ia")) and _UNINFLECTED.fullmatch(word):
            return word
        lemma = self.dictionary.lemma(word) if word.isalpha() or "'" in word else None
        if lemma or not word.endswith("s"):
            return _OBSOLETE_LEMMAS.get(lemma or "") or lemma or word
        return next(_rewritings(word, _PLURALS), word)

    def stem_of(self, lemma: str) -> str:
        if not lemma.endswith(("ing", "ed")):
            return lemma
        verb = next((v for v in _rewritings(lemma, _PARTICIPLES) if v in self.dictionary), lemma)
        return _OBSOLETE_LEMMAS.get(verb, verb)

    def infinitive_of(self, forms: Forms) -> str:
        return "lay" if forms.word in ("lay", "lays", "laid", "laying") else forms.stem

    def verb_among(self, members: Sequence[Forms]) -> int:
        """The first word, except in a passive such as "a decision was made"."""
        first, last = members[0], members[-1]
        is_participle = last.word != last.stem and not last.word.endswith("s")
        is_passive = first.word_class == "NOUN" and last.word_class == "VERB" and is_participle
        return len(members) - 1 if is_passive else 0

    def listed_verb(self, members: Sequence[Forms]) -> int | None:
        """A noun often looks like a verb, so an object or a particle must follow."""
        first = members[0].word
        has_participle = any(
            self.base_forms(form)[1] == first and form in self.dictionary
            for form in (f"{first}ing", f"{first[:-1]}ing", f"{first}{first[-1]}ing")
        )
        is_phrase = any(self.is_function_word(m.word) and m.word != "of" for m in members[1:3])
        return (
            0
            if has_participle and is_phrase and members[1].word not in ("of", "and", "'s")
            else None
        )

    def orders(self, shape: str) -> Iterator[tuple[int, ...]]:
        yield tuple(range(len(shape)))
        if _PASSIVE_SHAPE.fullmatch(shape):
            yield (*range(1, len(shape)), 0)

    def cite_verbal_title(self, title: str) -> str:
        """A verb with an object is active, unlike that of "dressed to kill"."""
        verb, _, rest = title.partition(" ")
        has_object = rest.partition(" ")[0] in self.determiners
        return (
            f"{self.infinitive_of(self.forms(verb))} {rest}"
            if has_object and verb.endswith(("ed", "ing"))
            else title
        )

    def cite_verb(self, infinitive: str, others: Sequence[Forms]) -> str:
        words = (self.reflexive if m.stem == self.reflexive else m.word for m in others)
        return self.joined([infinitive, *words])

    def cite_noun(self, members: Sequence[Forms]) -> str:
        words = [member.word for member in members]
        links = (at for at in range(1, len(words) - 1) if words[at] in self.linking_words)
        head = next(links, 0) - 1
        words[head] = self.singular_of(members[head])
        return self.joined(words)

    def singular_of(self, noun: Forms) -> str:
        is_plural = noun.word.endswith(("s", "men", "children", "feet", "teeth", "mice", "geese"))
        return noun.lemma if is_plural else noun.word

    def keeps_hyphens(self, members: Sequence[Forms], kind: str) -> bool:
        """As in "brother-in-law" and "editor-in-chief"."""
        return kind == "NOUN" and len(members) == 3 and members[1].word in self.linking_words


def _rewritings(word: str, rules: Sequence[tuple[str, str]]) -> Iterator[str]:
    for pattern, template in rules:
        if match := re.fullmatch(pattern, word):
            yield match.expand(template)
