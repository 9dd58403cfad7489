import numpy as np
import pytest

from spacy_mwe_context.encoder.tags import TAGS, Reading
from spacy_mwe_context.teacher.lessons import OUTPUTS, Lesson
from spacy_mwe_context.text.sentence import Expression, Sentence

EVERY_FAMILY = frozenset({"verbs", "names", "others"})


def sentence(*marks, **others):
    return Sentence(list("abcdef"), [True] * 6, list(marks), **others)


def allowed(lesson):
    return [{tag for tag, ok in zip(TAGS, row, strict=True) if ok} for row in lesson.allowed_tags()]


def reading(tags):
    logits = np.zeros((len(tags), OUTPUTS.width))
    logits[:, : len(TAGS)] = np.log(tags + 1e-9)
    return Reading(logits, OUTPUTS)


@pytest.mark.parametrize(
    "marks",
    [
        [Expression((0, 1), "NAME"), Expression((2, 3, 4), "VERB")],
        [Expression((0, 4), "VERB"), Expression((2, 3), "NAME")],
    ],
)
def test_tags_give_their_expressions_back(marks):
    tags = Lesson(sentence(*marks), EVERY_FAMILY).allowed_tags()
    found = reading(tags).expressions(0.1)
    assert [(e.members, e.kind) for e in found] == [(e.members, e.kind) for e in marks]
    assert min(e.score for e in found) > 0.99


def test_an_expression_scores_as_its_weakest_tag():
    tags = Lesson(sentence(Expression((0, 1, 2), "VERB")), EVERY_FAMILY).allowed_tags() * 1.0
    tags[2, [TAGS.index("I verbs"), TAGS.index("O")]] = 0.7, 0.3
    scores = {e.members: round(e.score, 2) for e in reading(tags).expressions(0.1)}
    assert scores == {(0, 1): 0.3, (0, 1, 2): 0.7}


def test_a_file_of_verbs_rules_out_no_other_family():
    tags = allowed(Lesson(sentence(Expression((0, 1), "VERB")), frozenset({"verbs"})))
    assert tags[:2] == [{"B verbs"}, {"I verbs"}]
    assert {"O", "B others", "I names"} <= tags[2]
    assert "B verbs" not in tags[2]


def test_unjudged_words_rule_out_nothing():
    literal = sentence(non_expressions=[Expression((0, 1))], unjudged=frozenset(range(2, 6)))
    assert allowed(Lesson(literal, frozenset())) == [{"O", "o"}] * 2 + [set(TAGS)] * 4
