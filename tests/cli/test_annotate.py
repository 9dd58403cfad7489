import json
import os
import re
import subprocess

import pytest
from spacy.tokens import DocBin
from spacy.vocab import Vocab
from support import COMMAND, DEMO, assert_parseme_accepts, members, run_python, write

from spacy_mwe_context import annotate, evaluate_gold


@pytest.fixture
def text(tmp_path):
    return write(
        tmp_path / "a.txt", "She gave it up.\n\nWe like ice-cream, in spite  of the cold.\n"
    )


def test_merged_text_keeps_one_document_a_line(text, cli):
    merged = "She gave it up .\n\nWe like ice_cream , in_spite_of the cold .\n"
    assert cli("annotate", text, "--merge").out == merged
    assert cli("annotate", text, "--merge", "--joiner", "+").out == merged.replace("_", "+")


def test_jsonl(text, cli):
    record = json.loads(cli("annotate", text, "--format", "jsonl").out.splitlines()[0])
    (found,) = record["expressions"]
    assert record["text"][found["start"] : found["end"]] == found["text"] == "gave it up"
    assert [record["tokens"][member] for member in found["members"]] == ["gave", "up"]
    assert (found["base_form"], found["label"]) == ("give up", "VERB")


def test_jsonl_says_where_each_document_came_from(text, list_model, cli, tmp_path):
    def origins(*arguments):
        out = cli("annotate", *arguments, "--model", list_model, "--format", "jsonl").out
        return [(row["id"], row["source"]) for row in map(json.loads, out.splitlines())]

    table = write(tmp_path / "b.csv", "id,key,text\n7,x,ice cream\n7,y,\n")
    assert origins(table) == [("7", f"{table}, line 2"), ("7", f"{table}, line 3")]
    assert [key for key, _ in origins(table, "--id-field", "Key")] == ["x", "y"]
    assert origins(text)[2] == (None, f"{text}, line 3")
    assert origins(DEMO / "dev.cupt")[1][1].endswith("dev.cupt, sentence 2")


@pytest.fixture
def marks(list_model, cli, tmp_path):
    source = write(tmp_path / "text.txt", "Green doors, red walls, ice cream and at last hot dogs")
    return lambda *options, **how: cli("annotate", source, "--model", list_model, *options, **how)


def test_kinds_and_lists(marks, tmp_path):
    include = write(tmp_path / "in.txt", "\ufeffgreen door\r\n\r\n")
    exclude = write(tmp_path / "out.tsv", "expression\nHot Dog\n")
    out = marks("--kind", "noun", "--include", include, "--exclude", exclude).out
    assert out == "[Green doors], red walls, [ice cream] and at last hot dogs\n"


def test_a_corrected_term_list_gives_both_lists(marks, tmp_path):
    rows = "expression,kind,label\ngreen door,NOUN,1\nred wall,NOUN,\nice cream,,0\nhot dog,,\n"
    terms = write(tmp_path / "terms.csv", rows)
    out = marks("--include", terms, "--exclude", terms, "--format", "jsonl").out
    found = [(row["text"], row["label"]) for row in json.loads(out)["expressions"]]
    assert found == [("Green doors", "NOUN"), ("at last", "ADV"), ("hot dogs", "NOUN")]


def test_an_entry_that_cannot_match_is_named(marks, tmp_path):
    entries = write(tmp_path / "in.txt", "red wall\nword\n")
    assert "in.txt: 'word' must have" in marks("--include", entries, fails=True).error
    assert "[red walls]" in marks("--include", entries, "--skip-bad").out


def test_docbin(text, cli, tmp_path):
    cli("annotate", text, "-o", tmp_path / "a.spacy")
    docs = DocBin().from_disk(tmp_path / "a.spacy").get_docs(Vocab())
    assert list(map(members, docs)) == [["gave up"], [], ["ice - cream", "in spite of"]]


def test_cupt_round_trips(cli, tmp_path):
    cli("annotate", DEMO / "dev.cupt", "-o", tmp_path / "once.cupt")
    once = (tmp_path / "once.cupt").read_text("utf-8")
    assert cli("annotate", tmp_path / "once.cupt", "--format", "cupt").out == once
    assert evaluate_gold(tmp_path / "once.cupt")["f1"] == pytest.approx(1)

    assert_parseme_accepts(once)
    ours = re.compile("# (source_sent_id|mwe_labels)")

    def without_marks(cupt):
        return [
            line.rsplit("\t", 1)[0] for line in cupt.strip().splitlines() if not ours.match(line)
        ]

    assert without_marks(once) == without_marks((DEMO / "dev.cupt").read_text("utf-8"))


def test_a_heading_is_a_sentence_of_its_own_in_cupt(list_model, cli, tmp_path):
    source = write(tmp_path / "a.txt", "Hot dogs\n\nWe ate\none. Yes.")
    cupt = cli("annotate", source, "--unit", "file", "--model", list_model, "--format", "cupt").out
    assert re.findall("# text = (.*)", cupt) == ["Hot dogs", "We ate one.", "Yes."]
    assert_parseme_accepts(cupt)


def test_a_pipeline_runs_first(sm, text, cli):
    cupt = cli("annotate", text, "--pipeline", "en_core_web_sm", "--format", "cupt").out
    assert "2\tgave\t_\tVERB\t_\t_\t_\t_\t_\t_\t1:" in cupt
    assert_parseme_accepts(cupt)


def test_a_novel_on_one_line():
    novel = "She gave it up in spite of us. " * 40_000
    (doc,) = annotate(novel)
    assert doc.text == novel
    assert [span.id_ for span in doc.spans["mwe"]] == ["give up", "in spite of"] * 40_000


def test_bad_input_leaves_the_output_whole(cli, tmp_path):
    source = write(tmp_path / "a.jsonl", '{"text": "ice cream"}\n{"text": \n')
    output = write(tmp_path / "out.txt", "earlier")
    assert "a.jsonl, line 2" in cli("annotate", source, "-o", output, fails=True).error
    assert output.read_text() == "earlier"
    assert "Skipped 1 bad record." in cli("annotate", source, "--skip-bad").remarks


@pytest.mark.parametrize(
    "arguments",
    [
        ["annotate", "missing.txt"],
        ["annotate", DEMO / "corpus.txt", "--lang", "fi"],
        ["annotate", DEMO / "corpus.txt", "--lang", "klingon"],
        ["annotate", DEMO / "corpus.txt", "--pipeline", "missing"],
        ["annotate", DEMO / "corpus.txt", "--format", "pdf"],
        ["build", "missing.txt", "-o", "stats"],
        ["features", DEMO],
        ["evaluate"],
        ["explain", "missing", "ice cream"],
        ["report", "missing", "-o", "a.html"],
        ["train", "missing", "-o", "model", "--labels", DEMO / "labels.tsv"],
    ],
)
def test_a_mistake_gets_one_line_and_leaves_nothing(arguments, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli(*arguments, fails=True).out == ""
    assert not list(tmp_path.iterdir())


def test_a_closed_pipe_ends_it_quietly(tmp_path):
    source = write(tmp_path / "a.txt", "She gave it up.\n" * 50_000)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "annotate", source], **pipes) as process:
        assert process.stdout.readline() == b"She [gave {it} up].\n"
        process.stdout.close()
        assert process.stderr.read() == b""


def test_standard_input_in_an_ascii_locale():
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    out = run_python(*COMMAND[1:], "annotate", input="Zoë gave it up.", env=os.environ | locale)
    assert out == "Zoë [gave {it} up].\n"
