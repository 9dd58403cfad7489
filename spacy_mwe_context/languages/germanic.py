"""What German and Dutch share: separable verbs, and a verb that can stand far from its words."""

from collections.abc import Iterator, Sequence

from .habits import HEAD_VERB, PARTICLE, Forms, Habits


class VerbLast(Habits):
    verb_comes_last = True
    has_free_order = True
    longest_gap = 24
    gap_punctuation = (*Habits.gap_punctuation, ",", "(", ")", "-", "–", "'")
    infinitive_marker = ""  # in "Fuß zu fassen" it is no particle
    dummy_subject = ""  # as in "es gibt", which is cited as it is said

    def orders(self, shape: str) -> Iterator[tuple[int, ...]]:
        # A particle before its verb is written as one word with it.
        return iter([(1, 0)]) if shape == PARTICLE + HEAD_VERB else super().orders(shape)

    def cite(self, members: Sequence[Forms], kind: str, edges: Sequence[bool]) -> str:
        if len(members) == 2 and members[1].word == self.dummy_subject:
            members = members[::-1]
        if len(members) == 2 and members[0].word == self.dummy_subject:
            return self.joined([member.word for member in members])
        return super().cite(members, kind, edges)

    def cite_verb(self, infinitive: str, others: Sequence[Forms]) -> str:
        rest = [member.word for member in others if member.stem != self.reflexive]
        reflexive = [self.reflexive] * (len(rest) < len(others))
        if (
            rest
            and rest[-1] in self.particles
            and (len(rest) == 1 or rest[-1] != self.infinitive_marker)
        ):
            infinitive = rest.pop() + infinitive
        return self.joined([*reflexive, *rest, infinitive])
