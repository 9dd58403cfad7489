"""Gold sentences as the teacher meets them: which, how often, and with what targets."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..encoder.tags import FAMILIES, PARTS_OF_SPEECH, TAGS, Outputs, family_of
from ..text.sentence import KINDS, TYPES, UNKNOWN_KIND, VERB, Sentence

OUTPUTS = Outputs(TAGS, KINDS, TYPES, PARTS_OF_SPEECH)
IGNORED = -100
BATCH_SENTENCES = 16
LONGEST_SENTENCE = 90
CONTEXT_WORDS = 7  # on each side, where a file judges only one expression of a sentence
LEAST_FAMILY_SHARE = 0.02
# Training ends on whole sentences, which are what the teacher will label.
END_OF_SPOT_CHECKS = 0.85


@dataclass(frozen=True)
class Tuning:
    encoder: str
    layers: int | None
    epochs: int
    most_words: int  # of each gold file, over all passes
    bfloat16: bool


@dataclass(frozen=True)
class Lesson:
    sentence: Sentence
    families: frozenset[str]  # those that its file marks

    def allowed_tags(self) -> np.ndarray:
        """A row a word and a column a tag: true for each tag that the marks don't rule out."""
        sentence = self.sentence
        unmarked = set(FAMILIES) - self.families
        allowed = np.tile(
            _tags("Oo" if unmarked else "O") | _tags("BIbi", unmarked), (len(sentence.words), 1)
        )
        allowed[list(sentence.unjudged)] = True
        for literal in sentence.non_expressions:
            allowed[list(literal.members)] = _tags("Oo")
        roles = ["O"] * len(sentence.words)
        for expression in sorted(
            sentence.expressions, key=lambda e: (e.members[0], -len(e.members))
        ):
            members, first = expression.members, expression.members[0]
            whole = range(first, members[-1] + 1)
            if {roles[at] for at in whole} != {"O"} and [roles[at] for at in whole] != ["o"] * len(
                members
            ):
                continue  # the tags can't say that two expressions share a word, or cross
            begin, inside = "BI" if roles[first] == "O" else "bi"
            is_vague = expression.kind == UNKNOWN_KIND and sentence.unjudged
            own = set(FAMILIES) if is_vague else {family_of(expression.kind)}
            for at in whole:
                roles[at] = begin if at == first else inside if at in members else "o"
                in_gap = _tags("o") | _tags("bi", unmarked)
                allowed[at] = _tags(roles[at], own) if at in members else in_gap
        return allowed

    def classes(self) -> np.ndarray:
        """A column a word. The rows have its expression's kind and type, and its part of speech."""
        classes = np.full((3, len(self.sentence.words)), IGNORED)
        for expression in self.sentence.expressions:
            if expression.kind != UNKNOWN_KIND:
                classes[0, list(expression.members)] = KINDS.index(expression.kind)
            if expression.kind == VERB:
                classes[1, list(expression.members)] = TYPES.index(expression.type)
        for at, tag in enumerate(self.sentence.parts_of_speech):
            if tag in PARTS_OF_SPEECH:
                classes[2, at] = PARTS_OF_SPEECH.index(tag)
        return classes

    def spot_checks(self) -> Iterator[tuple[tuple[int, ...], bool]]:
        """The members of each idiom that was judged alone, and whether it is meant as one."""
        if self.sentence.unjudged:
            yield from ((idiom.members, True) for idiom in self.sentence.expressions)
            yield from ((literal.members, False) for literal in self.sentence.non_expressions)


def _tags(roles: str, families: set[str] | None = None) -> np.ndarray:
    return np.array([t[0] in roles and (families is None or t[2:] in families) for t in TAGS])


def plan_batches(
    files: Sequence[Sequence[Sentence]], epochs: int, most_words: int
) -> list[list[Lesson]]:
    """Each file comes round `epochs` times, or until it has given `most_words`."""
    rng = random.Random(0)
    timed: list[tuple[float, Lesson]] = []
    for file in files:
        sentences = [_cropped(s.contracted()) for s in file if len(s.unjudged) < len(s.words)]
        sentences = [s for s in sentences if len(s.words) <= LONGEST_SENTENCE]
        families = _marked_families(sentences)
        rounds = [
            sentence for _ in range(epochs) for sentence in _most_varied_first(sentences, rng)
        ]
        rounds = rounds[
            : np.searchsorted(np.cumsum([len(s.words) for s in rounds]), most_words) + 1
        ]
        for at, sentence in enumerate(rounds):
            time = rng.uniform(0, END_OF_SPOT_CHECKS) if sentence.unjudged else at / len(rounds)
            timed.append((time, Lesson(sentence, families)))
    lessons = [lesson for _, lesson in sorted(timed, key=lambda pair: pair[0])]
    return [
        batch for pool in _runs(lessons, 30 * BATCH_SENTENCES) for batch in _by_length(pool, rng)
    ]


def _cropped(sentence: Sentence) -> Sentence:
    judged = [at for at in range(len(sentence.words)) if at not in sentence.unjudged]
    if not sentence.unjudged or not judged:
        return sentence
    return sentence.between(max(judged[0] - CONTEXT_WORDS, 0), judged[-1] + 1 + CONTEXT_WORDS)


def _marked_families(sentences: Sequence[Sentence]) -> frozenset[str]:
    marks = (e for sentence in sentences if not sentence.unjudged for e in sentence.expressions)
    counts = Counter(family_of(expression.kind) for expression in marks)
    return frozenset(f for f in counts if counts[f] >= LEAST_FAMILY_SHARE * counts.total())


def _most_varied_first(sentences: Sequence[Sentence], rng: random.Random) -> list[Sentence]:
    """Shuffled. Of idioms that were judged alone, each comes once before any comes twice."""
    seen: Counter[tuple] = Counter()

    def repetition(sentence: Sentence) -> int:
        marks = sentence.expressions + sentence.non_expressions
        if not (sentence.unjudged and marks):
            return 0
        idiom = (
            bool(sentence.expressions),
            *(sentence.words[at].lower() for at in marks[0].members),
        )
        seen[idiom] += 1
        return seen[idiom]

    return sorted(rng.sample(sentences, len(sentences)), key=repetition)


def _by_length(pool: list[Lesson], rng: random.Random) -> list[list[Lesson]]:
    batches = _runs(sorted(pool, key=lambda lesson: len(lesson.sentence.text)), BATCH_SENTENCES)
    return rng.sample(batches, len(batches))


def _runs(lessons: list[Lesson], size: int) -> list[list[Lesson]]:
    return [lessons[start : start + size] for start in range(0, len(lessons), size)]
