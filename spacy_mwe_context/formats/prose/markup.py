"""The prose of HTML, and of Markdown, which is HTML once it is rendered."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from lxml import etree
from markdown_it import MarkdownIt

from ..headers import Line
from ..lines import UnreadableFile
from .blocks import Block, one_line, whole_lines

MAX_HTML_DEPTH = 2_000
MAX_MARKDOWN_DEPTH = 100


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_BLOCKS = _names(
    """address article aside blockquote body button caption center dd details dialog div dl dt
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main math
    menu nav ol p pre section select summary table td textarea th tr ul"""
)
_NOT_PROSE = _names(
    """title script style template noscript nav menu pre xmp svg math iframe object canvas audio
    video button select datalist textarea rt rp"""
)
_CONTENT = _names("article main section blockquote")
_MARGINS = _names("header footer")  # of the page, unless they stand within its content
_NOT_PROSE_ROLES = _names("navigation banner contentinfo search menu menubar doc-noteref doc-toc")
# Pages from before <nav> say the same with a class or an id.
_NOT_PROSE_NAMES = _names(
    """nav navbar navbox navigation navheader navfooter breadcrumb breadcrumbs footer toc
    toctree-wrapper headerlink footnote-ref footnote-reference mw-editsection"""
)
_NOT_DISPLAYED = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+) *\n[\w\"'-]+ *[:=].*?\n(\1|\.\.\.) *$", re.S | re.M)


def read_html(path: Path, encoding: str) -> list[Block]:
    return _prose_of(path, ((number, line + "\n") for number, line in whole_lines(path, encoding)))


def read_markdown(path: Path, encoding: str) -> list[Block]:
    text = "\n".join(line for _, line in whole_lines(path, encoding))
    text = _FRONT_MATTER.sub(lambda found: "\n" * found[0].count("\n"), text)
    markdown = MarkdownIt("commonmark", {"maxNesting": MAX_MARKDOWN_DEPTH + 2})
    tokens = markdown.enable(["table", "strikethrough"]).parse(text)
    parts, number = [], 1
    for token in tokens:
        number = token.map[0] + 1 if token.map else number
        if token.level > MAX_MARKDOWN_DEPTH:
            raise _too_deep(path, number, MAX_MARKDOWN_DEPTH)
        token.hidden = False  # the paragraphs of a tight list, which must stay apart
        parts.append((number, markdown.renderer.render([token], markdown.options, {})))
    return _prose_of(path, parts)


def _prose_of(path: Path, parts: Iterable[Line]) -> list[Block]:
    prose = _Prose(path)
    parser = etree.HTMLParser(target=prose, huge_tree=True)
    parser.feed("<html>")  # since the parser refuses an empty file
    for prose.line, part in parts:
        parser.feed(part)
    return parser.close()


def _too_deep(path: Path, line: int, limit: int) -> UnreadableFile:
    return UnreadableFile(f"{path}, line {line}: nested over the limit of {limit:,} levels.")


class _Prose:
    """Takes the parser's events, so that no tree is built and deep nesting is seen at once."""

    def __init__(self, path: Path) -> None:
        self.path, self.line = path, 1
        self.blocks: list[Block] = []
        self.texts: list[str] = []
        self.first_line = 1
        self.follows_break = False
        # For each open element, whether it is left out, and whether it is within the content.
        self.open = [(False, False)]

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self.open) > MAX_HTML_DEPTH:
            raise _too_deep(self.path, self.line, MAX_HTML_DEPTH)
        is_left_out, is_content = self.open[-1]
        if not is_left_out and (tag in _BLOCKS or (tag == "br" and self.follows_break)):
            self._end_block()
        elif not is_left_out and tag in ("br", "img"):
            self.data(" ")
            self.follows_break = tag == "br"
        is_left_out = is_left_out or _is_not_prose(tag, attributes, is_content)
        self.open.append((is_left_out, is_content or tag in _CONTENT))

    def end(self, tag: str) -> None:
        if len(self.open) > 1:
            self.open.pop()
        if tag in _BLOCKS and not self.open[-1][0]:
            self._end_block()

    def data(self, text: str) -> None:
        if self.open[-1][0] or not (self.texts or text.strip()):
            return
        if not self.texts:
            self.first_line = self.line
        self.texts.append(text)
        self.follows_break = self.follows_break and text.isspace()

    def close(self) -> list[Block]:
        self._end_block()
        return self.blocks

    def _end_block(self) -> None:
        if self.texts:
            self.blocks.append(Block(one_line("".join(self.texts)), f"line {self.first_line}"))
        self.texts, self.follows_break = [], False


def _is_not_prose(tag: str, attributes: Mapping[str, str], is_content: bool) -> bool:
    if tag in _NOT_PROSE or (tag in _MARGINS and not is_content):
        return True
    if not attributes or tag in ("html", "body", "main", "article"):
        return False
    names = attributes.get("class", "").lower().split()
    if tag == "div":  # the id of a section or a heading is often made from its words
        names += [] if "section" in names else [attributes.get("id", "").lower()]
    return (
        "hidden" in attributes
        or attributes.get("aria-hidden") == "true"
        or attributes.get("role") in _NOT_PROSE_ROLES
        or not _NOT_PROSE_NAMES.isdisjoint(names)
        or (tag == "sup" and ("footnote" in names or "reference" in names))
        or bool(_NOT_DISPLAYED.search(attributes.get("style", "")))
    )
