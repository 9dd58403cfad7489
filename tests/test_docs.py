"""Runs the `console` and `pycon` blocks of the docs, in order, and checks what they show."""

import doctest
import re
import shlex
import shutil

import pytest
from support import ROOT

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"^```(console|pycon)\n(.*?)^```", re.MULTILINE | re.DOTALL)
DECIMAL = re.compile(r"[-+]?\d+\.\d+")


def assert_shown(shown, printed):
    """A last line of dots stands for the rest. Fitted scores vary a little between machines."""
    lines = shown.rstrip("\n").splitlines()
    if lines[-1:] == ["..."]:
        shown, printed = "\n".join(lines[:-1]), "\n".join(printed.splitlines()[: len(lines) - 1])
    assert DECIMAL.sub("#", printed).split() == DECIMAL.sub("#", shown).split()
    numbers = [list(map(float, DECIMAL.findall(text))) for text in (printed, shown)]
    assert numbers[0] == pytest.approx(numbers[1], abs=0.02)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if EXAMPLE.search(p.read_text("utf-8"))], ids=lambda page: page.name
)
def test_examples(page, cli, tmp_path, monkeypatch):
    text = page.read_text("utf-8")
    if "from gensim" in text:
        pytest.importorskip("gensim", reason="needs the benchmarks extra")
    shutil.copytree(ROOT / "assets", tmp_path / "assets", ignore=shutil.ignore_patterns("down*"))
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, block in EXAMPLE.findall(text):
        if language == "pycon":
            session = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            assert not doctest.DocTestRunner().run(session, clear_globs=False).failed
            names = session.globs
            continue
        for step in re.split(r"(?m)^\$ ", block)[1:]:
            command, shown = step.split("\n", 1)
            program, *arguments = shlex.split(command)
            assert program == "mwe-context"
            assert_shown(shown, cli(*arguments).out)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists()
