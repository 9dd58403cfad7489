import errno
import json
import os
import stat
import sys

import pytest
from support import write
from xopen import xopen

from spacy_mwe_context import MweError
from spacy_mwe_context.common.storage import new_text_file
from spacy_mwe_context.formats.outputs import output_format

TEXT = "She gave it up.\n"


@pytest.mark.parametrize(
    "arguments",
    [
        "annotate a.txt -o a.txt",
        "annotate a.txt -o sub/../link.txt",
        "extract a.txt -o a.txt",
        "extract b.txt --lexicon a.txt -o a.txt",
        "report stats --labels a.txt -o a.txt",
        "evaluate --gold a.txt -o a.txt",
        "teach b.txt --gold a.txt -o a.txt",
        "features stats -o stats/meta.json",
        "train stats -o stats --labels a.txt",
        "build sub -o sub",
    ],
)
def test_an_input_is_never_the_output(arguments, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = [write(tmp_path / n, TEXT) for n in ("a.txt", "b.txt", "sub/c.txt", "stats/meta.json")]
    os.link("a.txt", "link.txt")
    assert "is an input too" in cli(*arguments.split(), fails=True).error
    assert {file.read_text() for file in files} == {TEXT}


def test_nor_is_a_file_on_standard_input(cli, tmp_path, monkeypatch):
    with write(tmp_path / "a.txt", TEXT).open() as redirected:
        monkeypatch.setattr(sys, "stdin", redirected)
        assert "is an input too" in cli("annotate", "-o", tmp_path / "a.txt", fails=True).error


def test_an_output_in_the_input_folder_is_not_read_and_keeps_its_mode(cli, list_model, tmp_path):
    write(tmp_path / "a.txt", TEXT)
    output = tmp_path / "out.txt"
    cli("annotate", tmp_path, "-o", output, "--model", list_model)
    output.chmod(0o600)
    first = (output.read_text(), stat.S_IMODE(output.stat().st_mode))
    assert not cli("annotate", tmp_path, "-o", output, "--model", list_model).remarks
    assert (output.read_text(), stat.S_IMODE(output.stat().st_mode)) == first
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.txt", "out.txt"]


def test_a_document_in_the_input_folder_survives_being_named_as_output(cli, list_model, tmp_path):
    write(tmp_path / "a.txt", TEXT)
    output = write(tmp_path / "b.txt", "My only copy.")
    assert "b.txt.1.bak" in cli("annotate", tmp_path, "-o", output, "--model", list_model).remarks
    assert (tmp_path / "b.txt.1.bak").read_text() == "My only copy."


@pytest.mark.parametrize(
    ("suffix", "start"),
    [("gz", b"\x1f\x8b"), ("BZ2", b"BZh"), ("xz", b"\xfd7zXZ"), ("zst", b"\x28\xb5\x2f\xfd")],
)
def test_a_suffix_compresses(suffix, start, cli, list_model, tmp_path):
    output = tmp_path / f"a.jsonl.{suffix}"
    cli("annotate", write(tmp_path / "a.txt", TEXT), "-o", output, "--model", list_model)
    assert output.read_bytes().startswith(start)
    with xopen(output) as file:
        assert json.load(file)["text"] == TEXT.strip()


@pytest.mark.parametrize(
    ("given", "name", "chosen"),
    [
        *((None, "a.out", "tsv"), (None, "A.CSV.gz", "csv"), ("csv", "a.txt", "csv")),
        *((None, "a.ndjson", "jsonl"), (None, "a.json", None), (None, "a.docx", None)),
        *(("csv", "a.tsv", None), ("xlsx", "a.txt", None), (None, "a.xlsx.gz", None)),
    ],
)
def test_a_suffix_never_lies(given, name, chosen, tmp_path):
    arguments = (given, tmp_path / name, ("tsv", "csv", "jsonl", "xlsx"))
    if chosen:
        assert output_format(*arguments) == chosen
    else:
        with pytest.raises(MweError, match=name):
            output_format(*arguments)


def test_a_command_with_one_format_checks_the_suffix(cli, demo_stats, tmp_path):
    assert ".html" in cli("report", demo_stats.path, "-o", tmp_path / "a.pdf", fails=True).error


@pytest.mark.parametrize("command", ["annotate", "extract", "build", "train"])
def test_an_output_that_cannot_be_written_is_named_before_any_input_is_read(command, cli, tmp_path):
    output = write(tmp_path / "file", "") / "out"
    assert f"{output} can't be written" in cli(command, "missing", "-o", output, fails=True).error


def test_a_full_disk_names_the_file_and_keeps_what_it_held(tmp_path):
    output = write(tmp_path / "a.txt", TEXT)
    with pytest.raises(OSError, match=r"No space.*a\.txt'"), new_text_file(output):
        raise OSError(errno.ENOSPC, "No space left on device")
    assert [path.read_text() for path in tmp_path.iterdir()] == [TEXT]
