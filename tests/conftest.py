import signal
import sys
from dataclasses import dataclass

import pytest
import spacy
from support import DEMO, SHARED, pipeline_with, random_lines, write

from spacy_mwe_context import build, train
from spacy_mwe_context.cli import main


@pytest.fixture(scope="session")
def demo_stats(tmp_path_factory):
    return build(DEMO / "corpus.txt", tmp_path_factory.mktemp("demo") / "stats")


@pytest.fixture(scope="session")
def list_model(demo_stats, tmp_path_factory):
    """A model without a tagger."""
    folder = tmp_path_factory.mktemp("list") / "model"
    train(demo_stats, folder, lexicon=DEMO / "lexicon.tsv")
    return folder


@pytest.fixture(scope="session")
def english():
    """With the packaged model."""
    return pipeline_with()


@pytest.fixture
def sm():
    pytest.importorskip("en_core_web_sm", reason="needs spaCy's en_core_web_sm")
    return spacy.load("en_core_web_sm")


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the public data sets in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def long_corpus(tmp_path_factory):
    """One file whose build has many tasks, and lasts long enough to be interrupted."""
    lines = random_lines(0, 130_000, vocabulary=3_000)
    return write(tmp_path_factory.mktemp("long") / "corpus.txt", "\n".join(lines))


@pytest.fixture(scope="session")
def long_stats(long_corpus):
    return build(long_corpus, long_corpus.with_name("stats"))


@dataclass
class Outcome:
    out: str
    remarks: str
    error: str | None


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs `mwe-context` in this process. It must succeed, or with `fails` give one line."""

    def run(*arguments, fails=False):
        monkeypatch.setattr(sys, "argv", ["mwe-context", *map(str, arguments)])
        monkeypatch.setattr(signal, "signal", lambda *_: None)
        with pytest.raises(SystemExit) as ended:
            main()
        error = ended.value.code or None
        assert bool(error) == fails, error
        assert not fails or (error.startswith("Error: ") and "\n" not in error)
        return Outcome(*capsys.readouterr(), error)

    return run
