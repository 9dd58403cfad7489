"""Each named feature, on sentences small enough to work out by hand."""

from dataclasses import replace

import numpy as np
import pytest

from spacy_mwe_context import MweError
from spacy_mwe_context.formats.wordlists import Listed
from spacy_mwe_context.languages import habits_of
from spacy_mwe_context.lexicon.compiling import empty_lexicon
from spacy_mwe_context.matching.entries import listed_table, parse_entries
from spacy_mwe_context.matching.trie import places_of
from spacy_mwe_context.matching.wordtypes import FIRST_WORD_ROW, Vocabulary, WordTypes
from spacy_mwe_context.tagger import facts, numbers
from spacy_mwe_context.tagger.network import forward, inputs_of, item_vectors
from spacy_mwe_context.text.sentence import KINDS, Expression, Sentence
from spacy_mwe_context.training.course import Course
from spacy_mwe_context.training.descent import VECTOR_WIDTH, Descent, Rates
from spacy_mwe_context.training.examples import Examples

LISTED = [
    Listed("spill the beans", "VERB", type="idiom"),
    Listed("make up one's mind", "VERB"),
    Listed("make up", "VERB", type="phrasal-verb"),
    Listed("credit card", "NOUN"),
]
TEXTS = [
    "She spilled the beans",
    "The beans were spilled",
    "He made up his mind",
    "Two credit cards",
]


@pytest.fixture(scope="module")
def course():
    habits, examples = habits_of("en"), Examples()
    sentences = [Sentence(text.split(), [True] * len(text.split())) for text in TEXTS]
    sentences[0].expressions.append(Expression((1, 2, 3), "VERB"))
    examples.add_file(sentences, None, is_model_labelled=False)
    lexicon = replace(empty_lexicon(), entries=listed_table(parse_entries(LISTED, habits)))
    return Course(examples, lexicon, WordTypes(habits, Vocabulary.empty(), None))


def named_numbers(course, sentence, words):
    view = course.view(sentence)
    texts = [course.word_types.texts[type_] for type_ in view.items.types]
    spelled = [" ".join(texts[at] for at in places_of(i)) for i in view.matches.ids.tolist()]
    row = numbers.Numbers(numbers.NAMES)(view)[spelled.index(words)]
    return {name for name, value in zip(numbers.NAMES, row, strict=True) if value == 255}


DEPEND_ON_OTHERS = {"usually marked VERB", "has a closer twin"}
VERB_IDIOM = {"listed", "entry's score", "listed as VERB", "listed as idiom"}


@pytest.mark.parametrize(
    ("sentence", "words", "expected"),
    [
        (0, "spilled the beans", {*VERB_IDIOM, "rare entry", "3 words", "gap of 0"}),
        (
            1,
            "beans spilled",
            {*VERB_IDIOM, "reordered", "lacks its determiner", "2 words", "gap of 1"},
        ),
        (
            2,
            "made up mind",
            {"listed", "entry's score", "listed as VERB", "fills a placeholder", "rare entry"}
            | {"3 words", "gap of 1"},
        ),
        (
            2,
            "made up",
            {"listed", "entry's score", "listed as VERB", "listed as phrasal-verb"}
            | {"rare entry", "within a rare entry", "2 words", "gap of 0"},
        ),
    ],
)
def test_the_numbers_that_are_set(sentence, words, expected, course):
    assert named_numbers(course, sentence, words) - DEPEND_ON_OTHERS == expected


def test_every_column_has_its_own_name(course):
    assert len(set(numbers.NAMES)) == numbers.Numbers(numbers.NAMES)(course.view(0)).shape[1]


def test_a_fold_is_not_told_its_own_marks(course):
    def marked_share(fold):
        view = replace(course.view(0), inventory=course.inventories[fold])
        return view.usages[:, 0, 0].max()

    assert marked_share(0) == 0 < marked_share(1)


def test_a_fact_is_hashed_by_its_name_not_its_position(course):
    names, view = ["pool+before.stem", "words", "symbols+kind"], course.view(2)
    forwards, backwards = (facts.Facts(order, KINDS)(view) for order in (names, names[::-1]))
    assert forwards.tolist() == backwards[::-1].tolist()
    assert len(np.unique(forwards[:, 0])) == len(names)


def test_features_of_a_later_release_are_refused():
    with pytest.raises(MweError, match="Upgrade"):
        numbers.Numbers(["phase of the moon"])
    with pytest.raises(MweError, match="Upgrade"):
        facts.Facts(["pool+moon"], KINDS)


def test_applying_equals_the_network_that_was_trained(course):
    random = np.random.default_rng(0)
    descent = Descent(random.normal(size=(FIRST_WORD_ROW, VECTOR_WIDTH)), Rates(0.01, 0.01, 0, 0))
    lesson = course.lesson(0, random)

    def outputs():
        weights, rows = descent.weights, course.word_types.embedding_rows[lesson.items.types]
        vectors = item_vectors(weights, weights["embeddings"][rows].sum(1), lesson.items)
        trained = descent.network.predict(np.hstack(inputs_of(vectors, lesson.features)))
        assert forward(weights, vectors, lesson.features) == pytest.approx(trained, abs=1e-3)
        return 1 / (1 + np.exp(-trained[:, 0]))

    before = abs(outputs() - lesson.targets).max()
    for _ in range(30):
        descent.step(lesson, course.word_types, pace=1)
    assert abs(outputs() - lesson.targets).max() < before / 4
