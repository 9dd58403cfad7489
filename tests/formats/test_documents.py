from itertools import count, islice

import numpy as np
import pytest
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_mwe_context import MweError
from spacy_mwe_context.formats.documents import documents_in


def described(texts):
    return [(document.text, document.id) for document in documents_in(texts)]


def test_missing_values_keep_their_place():
    texts = ["a", None, float("nan"), np.float32("nan"), np.str_("b")]
    assert described(texts) == [("a", 0), ("", 1), ("", 2), ("", 3), ("b", 4)]


def test_one_text_needs_no_list():
    doc = Doc(Vocab(), ["a", "b"])
    assert described("a b") == [("a b", 0)]
    assert [document.doc for document in documents_in(doc)] == [doc]


def test_texts_are_read_as_they_are_needed():
    assert [d.text for d in islice(documents_in(map(str, count())), 2)] == ["0", "1"]


def test_a_pandas_column_gives_its_index_as_ids():
    pandas = pytest.importorskip("pandas", reason="needs pandas")
    frame = pandas.DataFrame({"text": ["a", pandas.NA]}, index=["x", 5], dtype="string")
    assert described(frame.text) == [("a", "x"), ("", 5)]
    with pytest.raises(MweError, match=r'df\["text"\]'):
        documents_in(frame)


@pytest.mark.parametrize("texts", [3, b"ab", {"a": "b"}, [["a", "b"]], ["a", 1.5], ["\ud800"]])
def test_what_is_no_text_is_refused(texts):
    with pytest.raises(MweError, match=r"Pass |surrogate"):
        described(texts)
