"""What a file's name says about its format."""

from pathlib import Path

from ..common.storage import COMPRESSIONS

STANDARD_STREAM = Path("-")
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
TABLE_SUFFIXES = (".csv", ".tsv")
HTML_SUFFIXES = (".html", ".htm", ".xhtml")
MARKDOWN_SUFFIXES = (".md", ".markdown")
SUBTITLE_SUFFIXES = (".srt", ".vtt")
PROSE_SUFFIXES = (*HTML_SUFFIXES, *MARKDOWN_SUFFIXES, *SUBTITLE_SUFFIXES, ".pdf", ".docx")
CORPUS_SUFFIXES = (
    *(".txt", *JSON_SUFFIXES, *TABLE_SUFFIXES, ".xlsx", ".parquet", ".spacy"),
    *PROSE_SUFFIXES,
)
# These are never read as plain text.
PACKED_SUFFIXES = (
    *(".xlsx", ".xls", ".ods", ".numbers", ".docx", ".doc", ".odt", ".rtf"),
    *(".pdf", ".pptx", ".epub", ".zip", ".tar"),
)


def suffix_of(path: Path) -> str:
    """The suffix that names the format, in lower case and without that of a compression."""
    suffix = path.suffix.lower()
    return Path(path.stem).suffix.lower() if suffix in COMPRESSIONS else suffix
