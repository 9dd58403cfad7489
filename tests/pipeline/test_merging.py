import random

import numpy as np
import pytest
from spacy.tokens import Span
from support import carried, pipeline_with

from spacy_mwe_context.pipeline import merging


@pytest.fixture(scope="module")
def nlp(list_model):
    """Marks without merging, until `merged` is called."""
    include = ["New York", "French fries", "give something up", "cream cone"]
    nlp = pipeline_with(model=str(list_model), include=include)
    nlp.add_pipe("merge_mwes")
    nlp.disable_pipe("merge_mwes")
    return nlp


def merged(nlp, doc):
    return [token.text for token in nlp.get_pipe("merge_mwes")(doc)]


def test_a_gap_is_never_merged_but_what_lies_in_it_is(nlp):
    doc = nlp("She gave ice cream up")
    assert merged(nlp, doc) == ["She", "gave", "ice cream", "up"]
    assert [tokens for _, tokens, *_ in carried(doc)] == [["gave", "up"], ["ice cream"]]


def test_overlaps_are_resolved_before_merging(nlp):
    assert merged(nlp, nlp("an ice cream cone")) == ["an", "ice", "cream cone"]


def test_other_span_groups_keep_their_text(nlp):
    doc = nlp("ice cream in New York today")
    doc.spans["other"] = [Span(doc, 3, 5, "GPE", kb_id="Q60"), Span(doc, 5, 6, "DATE")]
    doc.spans["other"].attrs["by"] = "me"
    assert merged(nlp, doc) == ["ice cream", "in", "New York", "today"]
    assert [(s.text, s.label_, s.kb_id_) for s in doc.spans["other"]] == [
        ("New York", "GPE", "Q60"),
        ("today", "DATE", ""),
    ]
    assert doc.spans["other"].attrs == {"by": "me"}


@pytest.mark.parametrize("seed", range(40))
def test_no_text_entity_or_span_ever_changes(seed, nlp):
    rng = random.Random(seed)
    pieces = ["ice cream", "New York", "a French fries stall", "gave it up", "hot-dogs", "\n"]
    doc = nlp(" ".join(rng.choices(pieces, k=8)))
    edges = sorted(rng.sample(range(len(doc) + 1), 4))
    doc.ents = [Span(doc, *edges[:2], "A", kb_id="Q1"), Span(doc, *edges[2:], "B")]
    doc.spans["other"] = [Span(doc, *sorted(rng.choices(range(len(doc) + 1), k=2)), "C")]

    def state():
        spans = (*doc.ents, *doc.spans["other"], *doc.spans["mwe"])
        return doc.text, [(s.text, s.label_, s.id_, s._.mwe_score) for s in spans]

    before = state()
    merged(nlp, doc)
    assert state() == before


def test_a_merge_that_would_swallow_an_entity_is_skipped(nlp):
    doc = nlp("a French fries stall")
    doc.ents = [Span(doc, 1, 2, "NORP")]
    assert merged(nlp, doc) == ["a", "French", "fries", "stall"]


def test_lemma_and_part_of_speech_without_a_parse(nlp):
    doc = nlp("hot dogs")
    doc[0].pos_, doc[1].pos_, doc[0].tag_, doc[1].tag_ = "ADJ", "NOUN", "JJ", "NNS"
    merged(nlp, doc)
    assert [(t.lemma_, t.pos_, t.tag_) for t in doc] == [("hot dog", "NOUN", "NNS")]


def test_the_tree_stays_valid(sm):
    sm.add_pipe("mwe_context", config={"merge": True})
    doc = sm("We ate hot dogs in spite of the rain. They ran out of ice cream.")
    assert (doc[2].text, doc[2].lemma_, doc[2].pos_, doc[2].head.text) == (
        "hot dogs",
        "hot dog",
        "NOUN",
        "ate",
    )
    assert [list(sentence.root.subtree) for sentence in doc.sents] == list(map(list, doc.sents))


def test_shared_vectors_do_not_change(list_model):
    nlp = pipeline_with(model=str(list_model), merge=True)
    for word in ("ice", "cream"):
        nlp.vocab.set_vector(word, np.ones(3, "f"))
    vectors = nlp.vocab.vectors
    before = dict(vectors.key2row), vectors.data.tolist()
    assert len(nlp("ice cream and hot dogs")) == 3
    assert (vectors.key2row, vectors.data.tolist()) == before


def test_many_merges_in_one_doc(nlp):
    count = 2 * merging.MERGES_PER_CALL + 1
    assert merged(nlp, nlp("ice cream , " * count)) == ["ice cream", ","] * count
