import random
from dataclasses import replace
from itertools import product

import pytest
import spacy
from spacy.tokens import DocBin
from support import assert_parseme_accepts, write

from spacy_mwe_context import MweError
from spacy_mwe_context.formats.annotated import CUPT_HEADER, as_cupt, cupt_blocks
from spacy_mwe_context.formats.gold import read_gold
from spacy_mwe_context.formats.lines import BadRecords
from spacy_mwe_context.text.sentence import KINDS, TYPES, Expression, Sentence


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
    "few.cupt": "# global.columns = ID FORM PARSEME:MWE\n1\tGim\t1:VPC\n2\tme\t*\n3\tup\t1",
    "streusle.conllulex": CONLLULEX,
}


def sentences(path):
    return list(read_gold(path, "utf-8", BadRecords()))


@pytest.mark.parametrize("name", SAVED)
def test_formats(name, tmp_path):
    (sentence,) = sentences(write(tmp_path / name, SAVED[name]))
    assert sentence.words == ["Gim", "me", "up"]
    assert sentence.expressions == [Expression((0, 2), "VERB", "phrasal-verb")]


def test_writing_keeps_comments_and_ranges(tmp_path):
    (sentence,) = sentences(write(tmp_path / "a.cupt", CUPT))
    expected = "# source_sent_id = . . 7\n" + CUPT.replace("VPC.full", "IVPC.full") + "\n"
    assert as_cupt(sentence, 7) == expected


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


@pytest.mark.parametrize(
    ("category", "kind", "type"),
    [
        ("NID", "NOUN", ""),
        ("NV.VID", "NOUN", "idiom"),
        ("NV.IVPC.semi", "NOUN", "phrasal-verb"),
        ("AdjID", "ADJ", ""),
        ("AV.LVC.cause", "ADJ", "light-verb"),
        ("AdvID", "ADV", ""),
        *((name, "FUNC", "") for name in ("AdpID", "ConjID", "DetID", "PronID")),
        ("IntjID", "PHRASE", ""),
        ("IVPC.full", "VERB", "phrasal-verb"),
        ("IRV", "VERB", "reflexive"),
        ("MVC", "VERB", ""),
        ("IAV", "VERB", ""),
    ],
)
def test_categories_of_edition_2(category, kind, type, tmp_path):
    (sentence,) = sentences(write(tmp_path / "a.cupt", CUPT.replace("VPC.full", category)))
    assert sentence.expressions == [Expression((0, 2), kind, type)]


def test_all_that_a_sentence_says_survives_writing(tmp_path):
    rng = random.Random(0)
    written = [
        Sentence(
            ["a", "de", "le", "b", "c", "d"],
            [True, True, True, False, True, True],
            [Expression((0, 3), kind, type, rng.choice([None, 0.0, 0.375, 1.0]))],
            rng.choices(["", "PROPN", "NOUN", "SCONJ", "ADV"], k=6),
            non_expressions=[Expression((3, 4), *rng.choice([(kind, type), ("MWE", "")]), 0.2)],
            unjudged=frozenset({5}),
            contractions=[(1, 2, "du")],
        )
        for kind, type, _ in product(KINDS, TYPES, range(8))
    ]
    text = "".join(cupt_blocks(written))
    assert "# text = a du bc d\n" in text
    assert_parseme_accepts(text.replace("\t_\n", "\t*\n"))
    read = sentences(write(tmp_path / "a.cupt", text))
    assert [replace(sentence, source_lines=[]) for sentence in read] == written
    assert "".join(cupt_blocks(read)) == text


def test_a_category_that_someone_corrected_beats_our_comment(tmp_path):
    text = as_cupt(Sentence(["At", "Last"], [True, True], [Expression((0, 1), "NAME")]))
    (sentence,) = sentences(write(tmp_path / "a.cupt", text.replace("1:NID", "1:AdvID")))
    assert sentence.expressions == [Expression((0, 1), "ADV")]
