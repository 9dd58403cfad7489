"""`annotate` on texts that are in memory."""

from itertools import count, islice

import pytest
import spacy
from spacy.tokens import Doc
from spacy.vocab import Vocab
from support import members

from spacy_mwe_context import MweError, annotate
from spacy_mwe_context.common.errors import MweWarning

TEXT = "We ate ice cream in spite of the green door."


@pytest.fixture
def run(list_model):
    return lambda texts, **options: list(map(members, annotate(texts, model=list_model, **options)))


def test_a_missing_value_keeps_rows_aligned(run):
    texts = ["ice cream", None, float("nan"), "", "hot dog"]
    expected = [["ice cream"], [], [], [], ["hot dog"]]
    assert run(texts) == expected
    pandas = pytest.importorskip("pandas", reason="needs pandas")
    for dtype in (object, "string", "category"):
        assert run(pandas.Series(texts, index=[7, 7, 7, 2, 1], dtype=dtype)) == expected
    with pytest.raises(MweError, match=r'df\["text"\]'):
        annotate(pandas.DataFrame({"text": texts}))


def test_an_endless_stream_is_read_as_it_is_needed(list_model):
    docs = annotate((f"{number} hot dogs" for number in count()), model=list_model)
    assert [doc[0].text for doc in islice(docs, 3)] == ["0", "1", "2"]


def test_the_spans_of_a_doc_that_nobody_holds_can_be_read(list_model):
    group = next(annotate(["ice cream"], model=list_model)).spans["mwe"]
    assert group[0].text == "ice cream"


def test_a_doc_keeps_its_tokens(list_model):
    words = ["No. 1", "hot", "dog", "can't"]
    for texts in (Doc(Vocab(), words), [None, Doc(Vocab(), words), "ice cream"]):
        (doc,) = (doc for doc in annotate(texts, model=list_model) if len(doc) > 2)
        assert ([token.text for token in doc], members(doc)) == (words, ["hot dog"])


def test_a_doc_tells_its_language():
    with pytest.raises(MweError, match="language 'fi'"):
        annotate([spacy.blank("fi")("hyvää päivää")])


def test_a_pipeline_reads_a_doc_from_another_vocab(sm, list_model):
    doc = Doc(Vocab(), ["Zoë", "ate", "hot", "dogs"], user_data={"own": print})
    (doc,) = annotate([doc], model=list_model, pipeline="en_core_web_sm")
    assert (doc[1].lemma_, doc.user_data["own"], members(doc)) == ("eat", print, ["hot dogs"])


def test_labels_include_and_exclude(run):
    assert run(TEXT) == [["ice cream", "in spite of"]]
    assert run(TEXT, labels=["noun"]) == run(TEXT, labels="NOUN") == [["ice cream"]]
    expected = [["in spite of", "green door"]]
    assert run(TEXT, include="Green Doors", exclude="ice creams") == expected
    assert run(TEXT, include=iter(["green door"]), exclude={"ice cream"}) == expected


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"include": ["word"]}, "include: 'word' must have"),
        ({"exclude": [None]}, "exclude: each entry must be a string"),
        ({"labels": ["nouns"]}, "No kind is named"),
        ({"threshold": 2}, "from 0 to 1"),
    ],
)
def test_a_bad_option_is_refused_at_the_call(options, cause, list_model):
    with pytest.raises(MweError, match=cause):
        annotate([], model=list_model, **options)


def test_text_in_another_language_gets_a_warning():
    text = (
        "Die Sitzung findet am Montag statt, und wir haben noch nicht mit ihr darüber gesprochen."
    )
    with pytest.warns(MweWarning, match="--lang de"):
        list(annotate([text] * 3))
