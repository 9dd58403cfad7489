"""Telling a PDF's running headers, footers and page numbers from its text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from .pdf_pages import PdfLine, PdfPage

MARGIN_SHARE = 0.2  # of a page's height
MOST_MARGIN_LINES = 4
LEAST_GAP = 1.8  # in font sizes, between the baselines of a margin and of the text

_NUMBER = re.compile(r"\d+|\b[ivx]+\b")
_PAGE_NUMBER = re.compile(r"\W{0,3}(\d{1,5}|[ivx]{1,7})( ?/ ?\d{1,5})?\W{0,3}|\w+ \d+ (\w+|/) \d+")


def without_margins(pages: Sequence[PdfPage]) -> list[PdfPage]:
    """A line runs if it stands apart at a height at which most such lines recur on other pages."""
    by_height: defaultdict[int, list[tuple[int, PdfLine]]] = defaultdict(list)
    for number, page in enumerate(pages):
        for line in _lines_apart(page):
            by_height[round(line.baseline / 2)].append((number, line))
    running = set()
    for lines in by_height.values():
        marks = [_marks(number, line) for number, line in lines]
        on_pages = {(number, m) for (number, _), own in zip(lines, marks, strict=True) for m in own}
        counts = Counter(mark for _, mark in on_pages)
        recurring = sum(any(counts[mark] > 1 for mark in own) for own in marks)
        running |= {
            id(line)
            for _, line in lines
            if recurring > len(lines) / 2 or _PAGE_NUMBER.fullmatch(line.text)
        }
    return [replace(p, lines=[line for line in p.lines if id(line) not in running]) for p in pages]


def _marks(page: int, line: PdfLine) -> set[str | int]:
    """Its words, and how far a number at either end of it is from the page's."""
    words = line.text.split()
    numbers = [int(word) for word in (words[0], words[-1]) if word.isdecimal() and len(word) < 6]
    return {_NUMBER.sub("", line.text), *(number - page for number in numbers)}


def _lines_apart(page: PdfPage) -> Iterator[PdfLine]:
    margin = MARGIN_SHARE * (page.top - page.bottom)
    rising = sorted(page.lines, key=lambda line: line.baseline)
    for inward, edge in ((rising, page.bottom), (rising[::-1], page.top)):
        for count, (line, inner) in enumerate(pairwise(inward[: MOST_MARGIN_LINES + 1]), 1):
            if abs(line.baseline - edge) > margin:
                break
            if abs(inner.baseline - line.baseline) > LEAST_GAP * line.size:
                yield from inward[:count]
                break
