"""What Polish and Russian share: free word order, and adjectives that agree in case."""

from collections.abc import Sequence

from .habits import Forms, Habits


class Slavic(Habits):
    has_free_order = True
    longest_gap = 8
    gap_punctuation = (*Habits.gap_punctuation, ",")

    def cite_noun(self, members: Sequence[Forms]) -> str:
        """The first noun goes into the nominative, with the adjectives beside it."""
        adjectives = [self.is_adjective(member) for member in members]
        if all(adjectives):
            return self.joined([member.word for member in members])
        head = adjectives.index(False)
        noun = self.singular_of(members[head])
        # An adjective after the head belongs to a later noun, if there is one.
        end = len(members) if all(adjectives[head + 1 :]) else head
        words = [
            self.agreeing(m.lemma, noun) if at < end else m.word for at, m in enumerate(members)
        ]
        words[head] = noun
        return self.joined(words)

    def is_adjective(self, member: Forms) -> bool:
        return member.word_class == "ADJ"

    def agreeing(self, adjective: str, noun: str) -> str:
        """The nominative of the adjective, in the gender that the noun's ending suggests."""
        return adjective
