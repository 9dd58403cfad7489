import csv
import gzip
import io

import pytest
from support import write

from spacy_mwe_context import MweError
from spacy_mwe_context.formats import wordlists
from spacy_mwe_context.formats.lines import BadRecords
from spacy_mwe_context.formats.tables import write_rows

LABELS = {
    "clean.tsv": "expression\tlabel\nice cream\t1\nof the\t0\nunsure one\t\n",
    "excel.csv": "\ufeffTerms;;\r\n\r\nLabel;Score;EXPRESSION\r\n"
    "1,0;0,5;ice cream\r\n;;\r\n0;;of the",
    "words.csv": 'expression, label\n"ice  cream", TRUE\nof the, No\nunsure one\n',
    "wide.tsv": "expression\tlabel\nice cream\t１\nof the\t０\n",
    "joined.txt": "expression\tlabel\nice cream\t1\nexpression\tlabel\nof the\t0\n",
    "rows.jsonl": '{"expression": "ice cream", "label": 1}\n{"expression": "of the", "label": 0}',
}
KNOWN = {
    "table.tsv": "expression\tpos\nice cream\tNOUN\ngive up\tverb\n",
    "omw.tab": "# Wiktionary\teng\n07-n\teng:lemma\tice cream\n07-n\teng:def\t0\tcold\n"
    "05-a\teng:lemma\t\n02-v\tlemma\tgive up\n",
    "lmf.xml.gz": gzip.compress(
        b'<?xml version="1.0"?><!DOCTYPE LexicalResource SYSTEM "WN-LMF-1.3.dtd"><LexicalResource>'
        b'<LexicalEntry><Lemma writtenForm="ice cream" partOfSpeech="n"/><Form writtenForm="x y"/>'
        b'</LexicalEntry><Lemma writtenForm="give up" partOfSpeech="v"/></LexicalResource>'
    ),
}


def labels(path):
    read = wordlists.read_labels(path, "utf-8", BadRecords())
    return [(label.text, label.is_expression) for label in read]


def known(path):
    return [(item.text, item.kind) for item in wordlists.read_known(path, "utf-8", BadRecords())]


@pytest.mark.parametrize("name", LABELS)
def test_labels_as_people_save_them(name, tmp_path):
    assert labels(write(tmp_path / name, LABELS[name])) == [("ice cream", True), ("of the", False)]


@pytest.mark.parametrize("name", KNOWN)
def test_dictionary_formats(name, tmp_path):
    assert known(write(tmp_path / name, KNOWN[name])) == [
        ("ice cream", "NOUN"),
        ("give up", "VERB"),
    ]


def test_entries_as_other_tools_write_them(tmp_path):
    lines = ["very_green", "expression", '"rather slow"', "'tis true", "snake_case name"]
    texts = [text for text, _ in known(write(tmp_path / "a.txt", "\n".join(lines)))]
    assert texts == ["very green", "rather slow", "'tis true", "snake_case name"]


def test_a_corrected_term_list_gives_its_types_and_not_its_rejected_rows(tmp_path):
    rows = "expression,type,label\ngive up,Phrasal verb,1\nof the,,0\nice cream,,\n"
    entries = wordlists.read_known(write(tmp_path / "a.csv", rows), "utf-8", BadRecords())
    assert [(e.text, e.type) for e in entries] == [("give up", "phrasal-verb"), ("ice cream", "")]


def test_the_pinned_lists_are_read(shared):
    assert len(known(shared / "data/pinned/wn-wikt-eng.tab.xz")) == 49_895


def test_a_plain_list(tmp_path):
    path = write(tmp_path / "a.txt", "\ufeff# mine\r\nice cream\r\n\r\n give up \r\n")
    assert known(path) == [("ice cream", "MWE"), ("give up", "MWE")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no labels"),
        ("expression\tlabel\nice cream\t\n", "no labels"),
        ("ice cream\t1\n", "no header row"),
        ("expression\tlabel\nice cream\t1\nof the\t2\n", "line 3: the label must be"),
        ("expression\tlabel\n\t1\n", "line 2: the expression is missing"),
    ],
)
def test_broken_labels(content, cause, tmp_path):
    with pytest.raises(MweError, match=cause):
        labels(write(tmp_path / "a.tsv", content))


def test_a_cut_wordnet_is_refused(tmp_path):
    with pytest.raises(MweError, match="isn't a whole WN-LMF"):
        known(write(tmp_path / "a.xml", gzip.decompress(KNOWN["lmf.xml.gz"])[:-5]))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", '{"expression": "a \\ude00"}', "line 1: .*surrogate"),
        ("a.xml", '<?xml version="1.0" encoding="utf-7"?><a/>', "isn't a whole WN-LMF"),
    ],
)
def test_what_fuzzing_found(name, content, cause, tmp_path):
    with pytest.raises(MweError, match=cause):
        known(write(tmp_path / name, content))


def test_an_overlong_list_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(wordlists, "MAX_LIST_LINES", 2)
    with pytest.raises(MweError, match="line 3: over the limit"):
        labels(write(tmp_path / "a.tsv", LABELS["clean.tsv"]))


@pytest.mark.parametrize("style", ["csv", "tsv"])
def test_formulas_stay_text_and_are_read_back(style, tmp_path):
    texts, out = ["=SUM(A1) x", "+ 1", "- y", "@ home", "'=a b", 'a "b", c'], io.StringIO()
    write_rows([{"expression": t, "label": 1} for t in texts], ["expression", "label"], style, out)
    cells = csv.reader(out.getvalue().splitlines(), delimiter="," if style == "csv" else "\t")
    assert not any(row[0].startswith(tuple("=+-@")) for row in cells)
    assert [text for text, _ in labels(write(tmp_path / f"a.{style}", out.getvalue()))] == texts
