import ast
from importlib.util import resolve_name

from support import ROOT

PACKAGE = "spacy_mwe_context"
# Each part may import only those before it.
ORDER = [
    *("errors", "progress", "storage", "hashing", "sentence", "words", "inflection", "spans"),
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
