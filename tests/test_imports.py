import ast
from importlib.util import resolve_name

from support import DEMO, ROOT, run_python, write

PACKAGE = "spacy_mwe_context"
# Each part may import only those before it.
ORDER = [
    *("errors", "startup", "progress", "storage", "hashing"),
    *("sentence", "words", "inflection", "spans"),
    *("formats", "stats", "lexicon", "tagger", "model", "terms", "report"),
    *("training", "teaching", "pipeline", "annotating", "cli", "__main__", "__init__"),
]


def test_imports_run_one_way():
    for path in (ROOT / PACKAGE).rglob("*.py"):
        parts = path.relative_to(ROOT).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level:
                source = resolve_name("." * node.level + (node.module or ""), ".".join(parts[:-1]))
                imported = [*source.split("."), node.names[0].name][1]
                assert ORDER.index(imported) <= ORDER.index(parts[1]), f"{path} imports {source}"


def test_a_build_and_its_workers_never_load_torch(tmp_path, monkeypatch):
    write(tmp_path / "libraries/torch.py", "raise SystemExit('torch was imported')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "libraries"))
    corpus = write(tmp_path / "corpus.txt", (DEMO / "corpus.txt").read_bytes() * 500)
    options = ["--output", tmp_path / "stats", "--n-process", 2, "--memory", "1GB"]
    assert "significant" in run_python("-m", PACKAGE, "build", corpus, *options)
