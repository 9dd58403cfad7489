"""What the Romance languages share: the head comes first, and pronouns cling to the verb."""

from collections.abc import Mapping, Sequence

from .habits import SHORTEST_ROOT, Forms, Habits, mapping


class Romance(Habits):
    has_free_order = True
    cited_gap = 2  # treebanks mark "pour la première fois" as "pour fois"
    longest_gap = 8
    gap_punctuation = (*Habits.gap_punctuation, ",")
    head_comes_first = True
    reflexive = "se"
    plural_endings: tuple[str, ...] = ("s",)
    # For each ending of a participle, the endings that its infinitive may have.
    participle_verbs: Mapping[str, str] = mapping("")

    def stem_of(self, lemma: str) -> str:
        """The dictionary has many a participle as an adjective of its own: "metido", "rendu"."""
        verbs = (
            root + other
            for ending, others in self.participle_verbs.items()
            if lemma.endswith(ending) and len(root := lemma[: -len(ending)]) >= SHORTEST_ROOT
            for other in others.split("|")
        )
        known = (verb for verb in verbs if verb in self.dictionary and self.is_infinitive(verb))
        return super().stem_of(next(known, lemma))

    def cite(self, members: Sequence[Forms], kind: str, edges: Sequence[bool]) -> str:
        """The article in "lors des" belongs to the noun that follows."""
        *others, last = members
        if kind == "FUNC" and last.stem in self.fusing:
            last = last._replace(word=last.stem)
        return super().cite([*others, last], kind, edges)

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
