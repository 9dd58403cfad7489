"""What the Romance languages share: the head comes first, and pronouns cling to the verb."""

from collections.abc import Sequence

from .habits import Forms, Habits


class Romance(Habits):
    has_free_order = True
    longest_gap = 8
    gap_punctuation = (*Habits.gap_punctuation, ",")
    head_comes_first = True
    reflexive = "se"
    plural_endings: tuple[str, ...] = ("s",)

    def cite_noun(self, members: Sequence[Forms]) -> str:
        """An adjective after a plural noun becomes singular with it, and keeps its gender."""
        if len(members) == 2 and all(m.word.endswith(self.plural_endings) for m in members):
            return self.joined([self.singular_of(member) for member in members])
        return super().cite_noun(members)

    def singular_of(self, noun: Forms) -> str:
        word = noun.word
        if not word.endswith(self.plural_endings) or noun.lemma == word:
            return word
        is_regular = word[:-1] in self.dictionary and self.base_forms(word[:-1])[1] == noun.stem
        is_verb_form = word[:-1] != noun.lemma and self.is_infinitive(self.lemma_of(word[:-1]))
        if is_regular and not (is_verb_form and word[:-2] == noun.lemma):
            return word[:-1]
        return super().singular_of(noun)
