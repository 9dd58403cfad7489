"""What a span says, and that it says the same wherever its Doc goes."""

import json
import re

import pytest
import spacy
from spacy import displacy
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab
from support import assert_parseme_accepts, members, pipeline_with, said, write

from spacy_mwe_context import MweError, train
from spacy_mwe_context.formats import marked
from spacy_mwe_context.formats.marked_page import html_page
from spacy_mwe_context.pipeline.merging import merge_expressions
from spacy_mwe_context.text.spans import make_span

HOSTILE = '<script>alert("a & b")</script> --> &amp;'
COPIES = {
    "DocBin": lambda doc: next(
        DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(Vocab())
    ),
    "bytes": lambda doc: Doc(Vocab()).from_bytes(doc.to_bytes()),
    "JSON": lambda doc: Doc(Vocab()).from_json(json.loads(json.dumps(doc.to_json()))),
    "copy": Doc.copy,
    "joined": lambda doc: Doc.from_docs([Doc(doc.vocab, ["Well", ","]), doc]),
}


@pytest.fixture
def doc():
    doc = spacy.blank("en")("She gave it up for an ice cream cone at last")
    doc.spans["mwe"] = [
        make_span(doc, [1, 3], 0.875, "VERB", "give up", True, "phrasal-verb"),
        make_span(doc, [3, 4], 0.5, "FUNC", "up for", is_best=False),
        make_span(doc, [6, 7], 0.75, "NOUN", "ice cream", True, is_best=False),
        make_span(doc, [6, 7, 8], 0.6, "NOUN", "ice cream cone", is_best=False),
        make_span(doc, [7, 8], 1, "NOUN", "cream cone"),
        make_span(doc, [9, 10], 0.9, "ADV", HOSTILE, type="idiom"),
    ]
    return doc


@pytest.mark.parametrize("way", COPIES)
def test_all_survives_every_way_of_copying_a_doc(way, doc):
    assert said(doc)[0] == [["gave", "up"], 0.875, "give up", "VERB", True, "phrasal-verb"]
    assert said(doc)[-1][2] == HOSTILE
    copy = COPIES[way](doc)
    assert said(copy) == said(doc)
    assert said(merge_expressions(copy, "mwe")) == said(merge_expressions(doc, "mwe"))


def test_displacy_shows_the_kind_alone(doc):
    page = displacy.render(doc, style="span", options={"spans_key": "mwe"})
    assert "<script" not in page
    shown = " ".join(re.sub(r"<[^>]*>", "", page).split())
    assert shown == "She gave VERB it up FUNC for an ice NOUN NOUN cream NOUN cone at ADV last"


def test_another_components_span_says_nothing(doc):
    span = Span(doc, 0, 2, "X", kb_id="Q60")
    assert (span._.mwe_score, span._.mwe_listed, span._.mwe_type) == (None, False, "")


def test_spans_of_a_later_release_are_refused(doc):
    with pytest.raises(MweError, match="newer than this release reads"):
        _ = Span(doc, 0, 2, "X", kb_id="<!--v3 1.000-->")._.mwe_score


def test_merging_takes_the_best_and_drops_what_it_cuts(doc):
    merge_expressions(doc, "mwe")
    assert [token.text for token in doc][-3:] == ["ice", "cream cone", "at last"]
    assert members(doc) == ["gave up", "up for", "ice cream cone", "cream cone", "at last"]
    assert said(doc)[-1][1:] == [0.9, HOSTILE, "ADV", False, "idiom"]


def test_every_output_copes_with_overlaps(doc):
    one = marked.Marked(doc, "mwe")
    assert marked.bracketed(one) == "She [gave {it} up] for an ice [cream cone] [at last]\n"
    assert marked.joined(one, "_") == "She gave it up for an ice cream_cone at_last\n"
    rows = json.loads(marked.json_line(one))["expressions"]
    assert [row.get("overlap", False) for row in rows] == [False, True, True, True, False, False]
    assert (rows[0]["listed"], rows[0]["type"]) == (True, "phrasal-verb")
    cupt = "".join(marked.cupt_file([one]))
    assert_parseme_accepts(cupt)
    assert "\t1:IVPC.full\n" in cupt and "\t3;4;5:NID\n" in cupt
    text, others = "".join(html_page([one])).split('<p class="overlaps">')
    assert re.findall("<mark>(.*?)</mark>", others) == ["up for", "ice cream", "ice cream cone"]
    assert "give up (0.88, phrasal verb, listed)" in text
    assert "<script" not in text


def test_brackets_never_cross(doc):
    doc.spans["mwe"] = [make_span(doc, at, 1, "VERB", "") for at in ([0, 2], [1, 3], [2, 3])]
    assert marked.bracketed(marked.Marked(doc, "mwe")).startswith("[She {gave} it] up for")


def test_overlaps_adds_to_the_best_and_changes_no_merge(list_model):
    def run(**config):
        return pipeline_with(model=str(list_model), include=["cream cone"], **config)(text)

    text = "an ice cream cone and a hot dog"
    assert members(run()) == ["cream cone", "hot dog"]
    assert members(run(overlaps=True)) == ["ice cream", "cream cone", "hot dog"]
    assert said(run(overlaps=True, merge=True)) == said(run(merge=True))


def test_a_lists_entries_are_listed_and_have_its_types(demo_stats, tmp_path):
    entries = (
        "ice cream\tNOUN\t\nhot dog\tNOUN\t\npost office\tNOUN\t\nfind out\tVERB\tphrasal-verb"
    )
    lexicon = write(tmp_path / "a.tsv", f"expression\tpos\ttype\n{entries}\n")
    train(demo_stats, tmp_path / "model", lexicon=lexicon)
    nlp = pipeline_with(model=str(tmp_path / "model"), include=["green door"])
    assert [row[4:] for row in said(nlp("Ice cream, a green door, found out"))] == [
        [True, ""],
        [True, ""],
        [True, "phrasal-verb"],
    ]


def test_a_name_that_no_list_has_is_not_listed(english):
    (span,) = english("We met Marlow Quenby there.").spans["mwe"]
    assert (span.text, span._.mwe_listed) == ("Marlow Quenby", False)
