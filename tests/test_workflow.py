import gzip
import json
import shutil
import signal
import sys
import tarfile
from xml.sax.saxutils import quoteattr

import pytest
import spacy
from support import DEMO, ROOT, members, run_python, write
from weasel.cli import run as weasel_run
from weasel.util import commands, load_project_config

from spacy_mwe_context.cli.unquote import run_module, unquoted
from spacy_mwe_context.formats.gold import read_gold
from spacy_mwe_context.formats.lines import BadRecords

GERMAN = ["rote Karte", "kalter Krieg", "zum Beispiel", "vor allem", "erste Hilfe"]


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "a project"
    for part in ("assets/demo", "configs"):
        shutil.copytree(ROOT / part, folder / part)
    shutil.copy(ROOT / "project.yml", folder)
    return folder


def test_the_demo_runs_and_then_skips_what_is_unchanged(project):
    run_python("-m", "spacy", "project", "run", "demo", cwd=project)
    output = project / "output/demo"
    assert json.loads((output / "metrics/gold.json").read_text())["f1"] > 0.8
    assert json.loads((output / "metrics/labels.json").read_text())["accuracy"] > 0.7
    assert "\nice cream\t" in (output / "expressions.tsv").read_text("utf-8")
    assert members(spacy.load(output / "pipeline")("He picked us up.")) == ["picked up"]
    (archive,) = output.glob("packages/*/dist/*.tar.gz")
    with tarfile.open(archive) as files:
        required = files.extractfile("en_mwe_demo-0.1.0/en_mwe_demo.egg-info/requires.txt").read()
    assert b"spacy-mwe-context" in required.replace(b"_", b"-")

    again = run_python("-m", "spacy", "project", "run", "demo", cwd=project)
    assert again.count("Skipping") == 6


def test_windows_gives_every_command_the_same_arguments(monkeypatch):
    paths = ("corpus", "lexicon", "gold", "dev", "labels", "output", "data", "encoder", "about")
    config = load_project_config(ROOT, overrides={f"vars.{v}": f"C:/Ann's {v}" for v in paths})
    scripts = [script for command in config["commands"] for script in command["script"]]
    monkeypatch.setattr(commands, "is_windows", False)
    elsewhere = list(map(commands.split_command, scripts))
    monkeypatch.setattr(commands, "is_windows", True)
    for script, expected in zip(scripts, elsewhere, strict=True):
        parts = commands.split_command(script)
        assert (list(map(unquoted, parts)) if parts[2].endswith(".unquote") else parts) == expected


def test_every_packaged_model_has_a_command_that_rebuilds_it():
    for model in (ROOT / "spacy_mwe_context/packaged").glob("*/meta.json"):
        config = load_project_config(ROOT, overrides={"vars.lang": model.parent.name})
        (script,) = next(c["script"] for c in config["commands"] if c["name"] == "packaged")
        assert (ROOT / unquoted(commands.split_command(script)[4])).is_file()


@pytest.fixture
def run_all(project, monkeypatch):
    """Runs the workflow in this process, with its commands split as on Windows."""

    def run_command(command, capture):
        try:
            run_module(command[3], command[4:])
        except SystemExit as end:
            assert not end.code

    monkeypatch.setattr(commands, "is_windows", True)
    monkeypatch.setattr(weasel_run, "run_command", run_command)
    monkeypatch.setattr(sys, "argv", [])
    monkeypatch.setattr(signal, "signal", lambda *_: None)

    def run(**variables):
        overrides = {f"vars.{name}": value for name, value in variables.items()}
        weasel_run.project_run(project, "all", overrides={"vars.n_process": 1} | overrides)

    return run


def wiktionary(code, lemmas):
    """As the Open Multilingual Wordnet has it: with single words, empty lemmas and definitions."""
    rows = [f"# Wiktionary\t{code}\thttp://wiktionary.org/\tCC BY-SA"]
    rows += [f"{n:08}-n\t{code}:lemma\t{lemma}" for n, lemma in enumerate(["word", "", *lemmas])]
    return "\n".join([*rows, f"00000001-n\t{code}:def\t0\tnot an entry"]) + "\n"


def wordnet(lemmas):
    entries = "".join(
        f'<LexicalEntry id="e{number}"><Lemma writtenForm={quoteattr(lemma)} '
        f'partOfSpeech="{"v" if kind == "VERB" else "n"}"/></LexicalEntry>'
        for number, (lemma, kind) in enumerate(lemmas)
    )
    start = '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE LexicalResource SYSTEM "LMF.dtd">\n'
    return f'{start}<LexicalResource><Lexicon id="a">{entries}</Lexicon></LexicalResource>'


def streusle(cupt):
    lines = []
    for sentence in read_gold(cupt, "utf-8", BadRecords()):
        marks = {
            member: [f"{number}:{place}", expression.kind if place == 1 else "_"]
            for number, expression in enumerate(sentence.expressions, 1)
            for place, member in enumerate(expression.members, 1)
        }
        for at, word in enumerate(sentence.words):
            lines.append("\t".join([str(at + 1), word, *"_" * 8, *marks.get(at, "_N"), *"_" * 7]))
        lines.append("")
    return "\n".join(lines) + "\n"


def download(project, stand_ins):
    """Writes a stand-in where `spacy project assets` would put each file."""
    assets = [project / asset["dest"] for asset in load_project_config(project)["assets"]]
    for name, content in stand_ins.items():
        (path,) = (path for path in assets if name in path.name)
        write(path, content)


def test_the_defaults_run_on_what_is_downloaded(project, run_all):
    pyarrow = pytest.importorskip("pyarrow", reason="needs the parquet extra")
    parquet = pytest.importorskip("pyarrow.parquet")
    texts = (DEMO / "corpus.txt").read_text("utf-8").splitlines()
    names = [str(number) for number in range(len(texts))]
    table = pyarrow.table({"id": names, "url": names, "title": names, "text": texts})
    parquet.write_table(table, wikipedia := pyarrow.BufferOutputStream())
    lemmas = [row.split("\t") for row in (DEMO / "lexicon.tsv").read_text("utf-8").splitlines()[1:]]
    stand_ins = {
        "wikipedia": wikipedia.getvalue().to_pybytes(),
        "wordnet": gzip.compress(wordnet(lemmas[:14]).encode()),
        "wikt-eng": wiktionary("eng", [lemma for lemma, _ in lemmas[14:]]),
        "ud_train": streusle(DEMO / "train.cupt"),
        "ud_dev": streusle(DEMO / "dev.cupt"),
    }
    download(project, stand_ins)
    run_all()
    assert json.loads((project / "output/en/metrics/gold.json").read_text())["f1"] > 0.8
    assert len(list(project.glob("output/en/packages/en_mwe_context-*/dist/*.tar.gz"))) == 1


def test_a_language_with_only_a_list_to_download(project, run_all):
    download(project, {"wikt-deu": wiktionary("deu", GERMAN)})
    frames = ["Heute steht {} im Blatt.", "Sie schrieb {} an die Tafel.", "Wer sagt {} so oft?"]
    lines = [frame.format(entry) for frame in frames * 2 for entry in GERMAN]
    write(project / "meine Texte/a.txt", "\n".join(lines))
    run_all(lang="de", corpus="meine Texte", output="mein Ziel")
    nlp = spacy.load(project / "mein Ziel/pipeline")
    assert members(nlp("Er bekam eine rote Karte.")) == ["rote Karte"]
    assert len(list(project.glob("mein Ziel/packages/de_mwe_context-*/dist/*.tar.gz"))) == 1
