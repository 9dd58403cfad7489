"""The prose of a PDF file: from lines on pages back to paragraphs."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from .blocks import Block
from .pdf_margins import without_margins
from .pdf_pages import PdfLine, PdfPage, read_pages

# Distances between baselines, in font sizes.
SINGLE_SPACING = 1.2
WIDEST_SPACING = 2.5
PARAGRAPH_GAP = 1.25  # times the document's usual spacing
SIZE_TOLERANCE = 0.08
TYPEWRITTEN_SHARE = 0.8  # of the lines
SHORTEST_FULL_LINE = 25  # characters
SHORTEST_COMPOUND_PART = 4

_BULLET = re.compile(r"[•◦▪▫‣●○■□∙·*–\-\uf000-\uf0ff] ")
_NUMBERED = re.compile(r"\(?(\d{1,2}|[a-z])[.)] ")
_CONTENTS_ENTRY = re.compile(r"(\. ?){5} ?\w{1,6}$")
_WORD = re.compile(r"\w+(?:-\w+)*")
_BROKEN_WORD = re.compile(r"(?<!\w)(\w+)[-\u2010]\n(?=(\w+))")
_IDEOGRAPHIC_BREAK = re.compile(r"(?<=[\u3000-\u9fff\uff00-\uffef])\n(?=[\u3000-\u9fff])")


@dataclass
class _Paragraph:
    page: int
    size: float
    lines: list[str]
    is_code: bool


def read_pdf(path: Path) -> list[Block]:
    """A paragraph that goes on overleaf counts for the page on which it starts."""
    pages = without_margins(read_pages(path))
    lines = [line for page in pages for line in page.lines]
    if sum(line.is_fixed_pitch for line in lines) > TYPEWRITTEN_SHARE * len(lines):
        for line in lines:
            line.is_fixed_pitch = False  # which is then no sign of code
    prose = [("\n".join(p.lines), p.page) for p in _paragraphs(pages) if not p.is_code]
    words = Counter(w for text, _ in prose for w in _WORD.findall(_whole_words(text).lower()))
    return [Block(_unwrapped(text, words), f"page {page}") for text, page in prose]


def _paragraphs(pages: Sequence[PdfPage]) -> list[_Paragraph]:
    paragraphs: list[_Paragraph] = []
    widest_step = PARAGRAPH_GAP * _usual_spacing(pages)
    last_of_size: dict[int, _Paragraph] = {}
    for number, page in enumerate(pages, 1):
        for run, is_column_top in _runs(page.lines, widest_step):
            edge = max(line.right for line in run)
            for above, line in zip([None, *run], run, strict=False):
                if _CONTENTS_ENTRY.search(line.text):
                    last_of_size.clear()
                    continue
                # By size, since footnotes may stand between the two parts of a paragraph.
                last = last_of_size.get(round((above or line).size))
                if last and above:
                    goes_on = _is_wrapped(above, line, edge, last.is_code)
                else:
                    goes_on = bool(last and is_column_top and _is_carried_over(last, line))
                for index, cell in enumerate(line.cells):
                    if last is None or index or not goes_on:
                        last = _Paragraph(number, line.size, [], line.is_fixed_pitch)
                        paragraphs.append(last)
                    last.lines.append(cell[2:] if not goes_on and _BULLET.match(cell) else cell)
                if last:
                    last_of_size[round(line.size)] = last
    return paragraphs


def _usual_spacing(pages: Sequence[PdfPage]) -> float:
    """Judged by lines that begin in lower case, as those are wrapped ones."""
    steps = Counter(
        round(step, 1)
        for page in pages
        for above, line in pairwise(page.lines)
        if line.text[0].islower() and 0.8 < (step := _step(above, line)) < WIDEST_SPACING
    )
    return max(steps.most_common(1)[0][0], SINGLE_SPACING) if steps else SINGLE_SPACING


def _step(above: PdfLine, line: PdfLine) -> float:
    return (above.baseline - line.baseline) / max(above.size, line.size)


def _runs(lines: Sequence[PdfLine], widest_step: float) -> Iterator[tuple[list[PdfLine], bool]]:
    """Lines that follow each other without a gap, and whether a page or column starts with them."""
    run: list[PdfLine] = []
    is_column_top = True
    for line in lines:
        if run and not -1 < _step(run[-1], line) <= widest_step:
            yield run, is_column_top
            run, is_column_top = [], line.baseline > run[-1].baseline
        run.append(line)
    if run:
        yield run, is_column_top


def _is_wrapped(above: PdfLine, line: PdfLine, edge: float, is_in_code: bool) -> bool:
    if is_in_code:
        return line.is_fixed_pitch
    is_same_size = abs(above.size - line.size) <= SIZE_TOLERANCE * line.size
    if not is_same_size or len(above.cells) > 1 or _BULLET.match(line.text):
        return False
    if _NUMBERED.match(line.text) or (line.is_fixed_pitch and above.text.endswith(":")):
        return False
    first_word = (line.right - line.left) * (len(line.text.split()[0]) + 2) / len(line.text)
    is_full = len(above.text) >= SHORTEST_FULL_LINE and above.right + first_word >= edge
    is_broken = above.text.endswith("-")
    return is_full or is_broken or (line.text[0].islower() and not line.is_fixed_pitch)


def _is_carried_over(last: _Paragraph, line: PdfLine) -> bool:
    is_open = last.lines[-1][-1:].isalnum() or last.lines[-1].endswith((",", "-"))
    return is_open and line.text[0].islower() and not (last.is_code or line.is_fixed_pitch)


def _whole_words(text: str) -> str:
    return re.sub(r"(?<!\w)\w+[-\u2010]\n\w+", " ", text)


def _unwrapped(text: str, words: Counter[str]) -> str:
    """A hyphen at a line's end stays only if the document's other words show it to be meant."""

    def mended(broken: re.Match[str]) -> str:
        start, end = broken[1], broken[2]
        joined, parts = words[f"{start}{end}".lower()], (start.lower(), end.lower())
        are_words = all(len(part) >= SHORTEST_COMPOUND_PART and words[part] for part in parts)
        changes_case = start[-1].islower() != end[0].islower() or not (start + end).isalpha()
        is_meant = words["-".join(parts)] > joined or (not joined and (are_words or changes_case))
        return start + "-" * is_meant

    return _IDEOGRAPHIC_BREAK.sub("", _BROKEN_WORD.sub(mended, text)).replace("\n", " ")
