"""From a file's blocks of prose to its documents."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from ..documents import Document
from ..folders import CorpusFile
from ..suffixes import HTML_SUFFIXES, SUBTITLE_SUFFIXES, suffix_of
from .blocks import Block

BLOCK_BREAK = "\n\n"  # a blank line, which ends a segment


def read_prose(file: CorpusFile, unit: str, encoding: str) -> Iterator[Document]:
    """A document is the file, or a page of a PDF, unless the unit is a paragraph or the file."""
    blocks = _blocks(file.path, encoding)
    if unit == "paragraph":
        yield from (Document(text, source=f"{file.name}, {place}") for text, place in blocks)
    elif unit == "line" and suffix_of(file.path) == ".pdf":
        for page, alike in groupby(blocks, lambda block: block.place):
            yield Document(BLOCK_BREAK.join(b.text for b in alike), source=f"{file.name}, {page}")
    elif blocks:
        yield Document(BLOCK_BREAK.join(block.text for block in blocks), source=file.name)


def _blocks(path: Path, encoding: str) -> list[Block]:
    # Each reader is imported when it is needed, so that plain text pays for none of them.
    suffix = suffix_of(path)
    if suffix == ".pdf":
        from .pdf import read_pdf

        return read_pdf(path)
    if suffix == ".docx":
        from .word import read_word

        return read_word(path)
    if suffix in SUBTITLE_SUFFIXES:
        from .subtitles import read_subtitles

        return read_subtitles(path, encoding)
    from .markup import read_html, read_markdown

    return (read_html if suffix in HTML_SUFFIXES else read_markdown)(path, encoding)
