"""What a file's name says about its format."""

from pathlib import Path

from ..common.storage import COMPRESSIONS

STANDARD_STREAM = Path("-")
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
TABLE_SUFFIXES = (".csv", ".tsv")
CORPUS_SUFFIXES = (".txt", ".md", *JSON_SUFFIXES[:2], *TABLE_SUFFIXES, ".parquet", ".spacy")


def suffix_of(path: Path) -> str:
    """The suffix that names the format, in lower case and without that of a compression."""
    suffix = path.suffix.lower()
    return Path(path.stem).suffix.lower() if suffix in COMPRESSIONS else suffix
