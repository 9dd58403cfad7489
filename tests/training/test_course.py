"""What a file teaches, when it marks only some things."""

from dataclasses import replace

import numpy as np
import pytest

from spacy_mwe_context.formats.wordlists import Listed
from spacy_mwe_context.languages import habits_of
from spacy_mwe_context.lexicon.compiling import empty_lexicon
from spacy_mwe_context.matching.entries import keys_of, listed_table, parse_entries
from spacy_mwe_context.matching.trie import places_of
from spacy_mwe_context.matching.wordtypes import Vocabulary, WordTypes
from spacy_mwe_context.text.sentence import Expression, Sentence
from spacy_mwe_context.training.conventions import without_foreign_habits
from spacy_mwe_context.training.course import Course
from spacy_mwe_context.training.examples import Examples
from spacy_mwe_context.training.trust import with_trust

LISTED = {
    "en": [("on the rocks", "ADV"), ("credit card", "NOUN"), ("give up", "VERB")],
    "de": [("ins Gras beißen", "VERB"), ("rote Karte", "NOUN"), ("nach Hause gehen", "VERB")],
}


def sentence(text, *marks, **others):
    return Sentence(text.split(), [True] * len(text.split()), list(marks), **others)


def course_of(lang, *files):
    habits, examples = habits_of(lang), Examples()
    for file in files:
        examples.add_file(file, None, is_model_labelled=False)
    entries = listed_table(parse_entries((Listed(*row) for row in LISTED[lang]), habits))
    lexicon = replace(empty_lexicon(), entries=entries)
    return Course(examples, lexicon, WordTypes(habits, Vocabulary.empty(), None))


def targets(course, chunk):
    view = course.view(chunk)
    texts = [course.word_types.texts[type_] for type_ in view.items.types]
    spelled = (" ".join(texts[at] for at in places_of(i)) for i in view.matches.ids.tolist())
    pairs = zip(spelled, course.judged(chunk, view)[0].tolist(), strict=True)
    return {words: target for words, target in pairs if not np.isnan(target)}


def test_a_spot_check_teaches_only_its_idiom():
    text, unjudged = "on the rocks by credit card", frozenset({3, 4, 5})
    idiom = Expression((0, 1, 2))
    course = course_of(
        "en",
        [
            sentence(text, idiom, unjudged=unjudged),
            sentence(text, non_expressions=[idiom], unjudged=unjudged),
        ],
        [sentence(text, Expression((4, 5), "NOUN"))],
    )
    assert targets(course, 0) == {"on the rocks": 1}
    assert targets(course, 1) == {"on the rocks": 0}
    assert targets(course, 2) == {"on the rocks": 0, "on rocks": 0, "credit card": 1}


def test_the_orders_of_a_verb_are_counted_together():
    verb = Expression((1, 2), "VERB")
    course = course_of(
        "de", [sentence("er freut sich", verb), sentence("dass sich freut", verb)] * 2
    )
    assert course.view(0).pool_keys.tolist() == course.view(1).pool_keys.tolist()


def test_an_entry_is_trusted_until_gold_text_leaves_it_unmarked():
    marked = sentence("sie freut sich über die rote Karte", Expression((1, 2), "VERB"))
    course = course_of("de", [marked, sentence("wir gehen nach Hause")] * 10)
    entries = with_trust(course, None).entries
    keys = keys_of(parse_entries((Listed(*row) for row in LISTED["de"]), habits_of("de")))
    unseen_idiom, unjudged_compound, unmarked_verb = entries["trust"][entries.find(keys)].tolist()
    assert min(unseen_idiom, unjudged_compound) > 0.6
    assert unmarked_verb < 0.2


@pytest.mark.parametrize(
    ("gold", "kept"),
    [
        ([("NOUN", ""), ("VERB", "idiom")], [("VERB", "idiom")]),
        ([("VERB", "idiom"), ("VERB", "")], [("NAME", ""), ("VERB", "idiom"), ("VERB", "")]),
    ],
)
def test_gold_text_decides_on_names_and_untyped_verbs(gold, kept):
    examples = Examples()
    guessed = [("NAME", ""), ("VERB", "idiom"), ("VERB", "")]
    for labels, by_model in ((gold, False), (guessed, True)):
        marks = [Expression((0, 1), *label) for label in labels]
        examples.add_file([sentence("a b", *marks)], None, by_model)
    assert [(e.kind, e.type) for e in without_foreign_habits(examples)[1].expressions] == kept
