"""The prose of a Word document: its body, tables, text boxes and notes."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...common.errors import needs_extra
from ..office import damage_named, read_archive
from .blocks import Block, one_line

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_SECOND_COPIES = (
    f"{_W}moveFrom",
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
)
_CHARACTERS = {f"{_W}{name}": " " for name in ("tab", "ptab", "br", "cr")} | {
    f"{_W}noBreakHyphen": "-"
}
_NOT_PROSE_STYLE = re.compile(
    r"toc \d|table of figures|index \d|\bcode\b|sourcecode|preformatted|verbatim|^macro$", re.I
)


def read_word(path: Path) -> list[Block]:
    """With tracked changes accepted. Headers, footers and comments are parts that aren't read."""
    with needs_extra("documents", f"Reading {path}"):
        import docx
        from docx.oxml import parse_xml
    content = read_archive(path, "Word")
    with damage_named(path, "Word"):
        document = docx.Document(content)
        left_out = {s.style_id for s in document.styles if _NOT_PROSE_STYLE.search(s.name or "")}
        notes = [
            parse_xml(relation.target_part.blob)
            for relation in document.part.rels.values()
            if relation.reltype.endswith(("/footnotes", "/endnotes"))
        ]
        texts = (t for root in (document.element, *notes) for t in _paragraphs(root, left_out))
        return [Block(text, f"paragraph {n}") for n, text in enumerate(filter(None, texts), 1)]


def _paragraphs(root: Any, left_out: set[str]) -> Iterator[str]:
    # python-docx's own paragraphs lack tracked insertions, content controls and text boxes.
    for copy in list(root.iter(*_SECOND_COPIES)):
        copy.clear()
    for paragraph in root.iter(f"{_W}p"):
        style = paragraph.find(f"{_W}pPr/{_W}pStyle")
        if style is None or style.get(f"{_W}val") not in left_out:
            yield one_line("".join(_texts(paragraph)))


def _texts(element: Any) -> Iterator[str]:
    for child in element:
        if child.tag == f"{_W}t":
            yield child.text or ""
        elif child.tag in _CHARACTERS:
            yield _CHARACTERS[child.tag]
        elif child.tag not in (f"{_W}p", f"{_W}pPr", f"{_W}del") and not _is_hidden(child):
            yield from _texts(child)


def _is_hidden(run: Any) -> bool:
    mark = run.find(f"{_W}rPr/{_W}vanish")
    return mark is not None and mark.get(f"{_W}val") not in ("0", "false", "off")
