import pytest
import spacy
from spacy.tokens import DocBin
from support import write

from spacy_mwe_context import MweError
from spacy_mwe_context.formats.annotated import CUPT_HEADER, as_cupt
from spacy_mwe_context.formats.gold import read_gold
from spacy_mwe_context.formats.lines import BadRecords
from spacy_mwe_context.text.sentence import Expression


def rows(*cells):
    return "".join("\t".join([id_, form, *"________", *rest]) + "\n" for id_, form, *rest in cells)


CUPT = "# sent_id = 1\n" + rows(
    ("1-2", "Gimme", "*"), ("1", "Gim", "1:VPC.full"), ("2", "me", "*"), ("3", "up", "1")
)
CONLLULEX = rows(
    ("1", "Gim", "1:1", "V.VPC.full", "x"),
    ("2", "me", "_", "PRON", "x"),
    ("3", "up", "1:2", "_", "x"),
)
SAVED = {
    "clean.cupt": CUPT_HEADER + CUPT + "\n",
    "WINDOWS.CUPT": "\ufeff" + (CUPT_HEADER + "\n\n" + CUPT + "\t\t\n").replace("\n", "\r\n"),
    "few.cupt": "# global.columns = ID FORM PARSEME:MWE\n1\tGim\t1:VERB\n2\tme\t*\n3\tup\t1",
    "streusle.conllulex": CONLLULEX,
}


def sentences(path):
    return list(read_gold(path, "utf-8", BadRecords()))


@pytest.mark.parametrize("name", SAVED)
def test_formats(name, tmp_path):
    (sentence,) = sentences(write(tmp_path / name, SAVED[name]))
    assert sentence.words == ["Gim", "me", "up"]
    assert sentence.expressions == [Expression((0, 2), "VERB")]


def test_writing_keeps_comments_and_ranges(tmp_path):
    (sentence,) = sentences(write(tmp_path / "a.cupt", CUPT))
    assert as_cupt(sentence) == CUPT.replace("VPC.full", "VERB") + "\n"


def test_docbin_with_plain_spans(tmp_path):
    doc = spacy.blank("en")("I like ice cream")
    DocBin(docs=[doc]).to_disk(tmp_path / "a.spacy")
    with pytest.raises(MweError, match=r'doc\.spans\["mwe"\]'):
        sentences(tmp_path / "a.spacy")
    doc.spans["mwe"] = [doc[2:4]]
    DocBin(docs=[doc]).to_disk(tmp_path / "a.spacy")
    assert sentences(tmp_path / "a.spacy")[0].expressions == [Expression((2, 3))]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("# nothing\n", "is empty"),
        (CUPT.replace("\t", " "), "line 2: 11 columns"),
        (CUPT.replace("3\tup", "4\tup"), "line 5: expected word 3"),
        (CUPT.replace("1:VPC", "one:VPC"), "line 3: .*isn't a mark"),
    ],
)
def test_broken_files(content, cause, tmp_path):
    with pytest.raises(MweError, match=cause):
        sentences(write(tmp_path / "a.cupt", content))


def test_streusle_reads_alike_in_both_formats(shared):
    cupt, conllulex = (
        [
            (s.words, set(s.expressions))
            for s in sentences(shared / f"data/gold/en/streusle-dev.{x}")
        ]
        for x in ("cupt", "conllulex")
    )
    assert cupt == conllulex
    assert (len(cupt), sum(len(marked) for _, marked in cupt)) == (554, 287)
