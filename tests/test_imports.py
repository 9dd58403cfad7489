"""The layout: two wings on one ground floor, and languages in one place."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter
from importlib.util import resolve_name

from support import DEMO, ROOT, run_python, write

PACKAGE = "spacy_mwe_context"
GROUND_FLOOR = {"common", "text", "languages", "formats"}
APPLYING = {"matching", "tagger", "model", "encoder", "pipeline", "packaged"}
LEARNING = {"stats", "lexicon", "training", "teacher", "terms", "report"}
LEVELS = [GROUND_FLOOR, APPLYING, LEARNING, {"cli", "__init__", "__main__"}]
# `spacy train` calls the component, so that one method must reach the other wing.
EXCEPTIONS = {("pipeline/component.py", "training")}

LANGUAGE_CODES = {"en", "de", "nl", "fr", "es", "it", "pt", "pl", "ru", "tr", "zh", "ja"}
ENGLISH_WORDS = {"the", "of", "an", "and", "to", "in", "up", "'s", "one's", "someone", "something"}


def modules():
    """Each one's path within the package, and its syntax tree."""
    for path in sorted((ROOT / PACKAGE).rglob("*.py")):
        yield path.relative_to(ROOT / PACKAGE), ast.parse(path.read_text("utf-8"))


def part_of(path):
    return path.parts[0].removesuffix(".py")


def imported_names(path, nodes):
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            within = ".".join([PACKAGE, *path.parts[:-1]])
            source = resolve_name("." * node.level + (node.module or ""), within)
            yield from (f"{source}.{alias.name}" for alias in node.names)


def imported_parts(path, nodes):
    names = (name.split(".") for name in imported_names(path, nodes))
    return {name[1] for name in names if name[0] == PACKAGE and name[1] != "__version__"}


def test_no_part_imports_one_from_a_higher_level():
    level = {part: number for number, parts in enumerate(LEVELS) for part in parts}
    upward = {
        (path.as_posix(), part)
        for path, tree in modules()
        for part in imported_parts(path, ast.walk(tree))
        if level[part] > level[part_of(path)]
    }
    assert upward == EXCEPTIONS


def test_imports_run_one_way():
    needs = defaultdict(set)
    for path, tree in modules():
        needs[part_of(path)] |= imported_parts(path, tree.body) - {part_of(path)}
    order = list(TopologicalSorter(needs).static_order())
    assert order.index("common") < order.index("model") < order.index("training")


def test_applying_a_model_loads_nothing_that_only_learning_needs():
    program = """
import sys, spacy, spacy_mwe_context
nlp = spacy.blank("en")
nlp.add_pipe("mwe_context", config={"include": ["green door"], "merge": True})
print(nlp("A green door.")[1], len(next(spacy_mwe_context.annotate("ice cream")).spans))
print(*sys.modules)
"""
    result, loaded = run_python("-c", program).splitlines()
    assert result == "green door 1"
    unwanted = {"sklearn", "matplotlib", "transformers", f"{PACKAGE}.encoder", f"{PACKAGE}.cli"}
    assert set(loaded.split()) & {*unwanted, *(f"{PACKAGE}.{part}" for part in LEARNING)} == set()


def whole_strings(tree):
    """Without the parts of messages, and PyTorch's "pt"."""
    left_out = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.JoinedStr) or getattr(node, "arg", "") == "return_tensors":
            left_out.update(ast.iter_child_nodes(node))
    constants = (
        n.value for n in ast.walk(tree) if isinstance(n, ast.Constant) and n not in left_out
    )
    return {constant for constant in constants if isinstance(constant, str)}


def test_only_languages_knows_a_language():
    found = []
    for path, tree in modules():
        if part_of(path) in ("languages", "packaged"):
            continue
        texts = whole_strings(tree)
        word_lists = [text for text in texts if set(text.split(" ")) <= ENGLISH_WORDS]
        libraries = ("simplemma", "spacy.lang.")
        found += [(path.as_posix(), named) for named in sorted(texts & LANGUAGE_CODES)]
        found += [(path.as_posix(), words) for words in word_lists]
        names = imported_names(path, ast.walk(tree))
        found += [(path.as_posix(), name) for name in names if name.startswith(libraries)]
    assert found == []


def test_a_build_and_its_workers_never_load_torch(tmp_path, monkeypatch):
    write(tmp_path / "libraries/torch.py", "raise SystemExit('torch was imported')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "libraries"))
    corpus = write(tmp_path / "corpus.txt", (DEMO / "corpus.txt").read_bytes() * 500)
    options = ["--output", tmp_path / "stats", "--n-process", 2, "--memory", "1GB"]
    assert "significant" in run_python("-m", PACKAGE, "build", corpus, *options)
