"""The lines on the pages of a PDF file, with where they stand and how they are set."""

import ctypes
import math
import re
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...common.errors import needs_extra, warn
from ..lines import UnreadableFile, read_whole
from .blocks import check_length

MAX_PAGES = 50_000
CELL_GAP = 1.5  # in font sizes: wider than any space of justified text

_BREAKING_HYPHENS = "\x02\ufffe"  # PDFium's marks for a hyphen at the end of a line
_LINE = re.compile(f"[^\r\n{_BREAKING_HYPHENS}]+[{_BREAKING_HYPHENS}]?")
_WORD = re.compile(r"\S+")
_PLAIN_CHARACTERS = dict.fromkeys(range(32), "") | dict.fromkeys(b"\x02\xad", "-") | {0xFFFE: "-"}
_FIXED_PITCH_FLAG = 1
_FIXED_PITCH_NAME = re.compile(
    rb"(?i:mono(?!type)|courier|consol|menlo|typewriter)|[Mx]TT|xtt|TT\d"
)

_pdfium_lock = threading.Lock()  # PDFium isn't safe for threads


@dataclass(slots=True)
class PdfLine:
    cells: list[str]  # one, unless wide gaps part it
    left: float
    right: float
    baseline: float  # from the bottom of the page
    size: float
    is_fixed_pitch: bool

    @property
    def text(self) -> str:
        return " ".join(self.cells)


@dataclass(frozen=True)
class PdfPage:
    lines: list[PdfLine]
    bottom: float
    top: float


def read_pages(path: Path) -> list[PdfPage]:
    with needs_extra("documents", f"Reading {path}"):
        import pypdfium2
    content = read_whole(path)
    try:
        with _pdfium_lock, pypdfium2.PdfDocument(content) as pdf:
            return _pages(path, pdf, pypdfium2.raw)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise UnreadableFile(f"{path} is encrypted. Save a copy without a password.") from error
        raise UnreadableFile(f"{path} is damaged, or isn't a PDF file: {error}") from error


def _pages(path: Path, pdf: Any, pdfium: Any) -> list[PdfPage]:
    if len(pdf) > MAX_PAGES:
        raise UnreadableFile(f"{path} is over the limit of {MAX_PAGES:,} pages. Split it.")
    pages, scanned, chars = [], 0, 0
    for page in pdf:
        text_page = page.get_textpage()
        chars += text_page.count_chars()
        check_length(path, chars, 0)
        _, bottom, _, top = page.get_bbox()
        pages.append(PdfPage(list(_lines(text_page, pdfium)), bottom, top))
        scanned += not pages[-1].lines and next(page.get_objects(), None) is not None
        page.close()
    if scanned and not any(page.lines for page in pages):
        raise UnreadableFile(f"{path} has no text, only images: it seems scanned. Run OCR on it.")
    if scanned > len(pages) / 4:
        warn(
            f"{path}: {scanned:,} of {len(pages):,} pages have no text. If scanned, they need OCR."
        )
    return pages


def _lines(page: Any, pdfium: Any) -> Iterator[PdfLine]:
    # A character at a time, since only then are positions in the text those of the boxes.
    codes = (pdfium.FPDFText_GetUnicode(page.raw, index) for index in range(page.count_chars()))
    text = "".join(chr(code) if code < 0x110000 else " " for code in codes)
    for line in _LINE.finditer(text):
        words = list(_WORD.finditer(text, *line.span()))
        if not words:
            continue
        size, baseline = _size_and_baseline(page, pdfium, max(words, key=_length).start())
        lefts = [page.get_charbox(word.start(), loose=True)[0] for word in words]
        rights = [page.get_charbox(word.end() - 1, loose=True)[2] for word in words]
        cells: list[list[str]] = []
        for index, word in enumerate(words):
            if not index or lefts[index] - rights[index - 1] > CELL_GAP * size:
                cells.append([])
            cells[-1].append(word[0])
        is_fixed_pitch = all(_is_fixed_pitch(page, pdfium, word.start()) for word in words)
        if texts := list(filter(None, map(_plain, cells))):
            yield PdfLine(texts, min(lefts), max(rights), baseline, size, is_fixed_pitch)


def _length(word: re.Match[str]) -> int:
    return len(word[0])


def _plain(words: list[str]) -> str:
    text = " ".join(words).translate(_PLAIN_CHARACTERS).strip()
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


def _size_and_baseline(page: Any, pdfium: Any, index: int) -> tuple[float, float]:
    matrix, x, y = pdfium.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    pdfium.FPDFText_GetMatrix(page.raw, index, matrix)
    pdfium.FPDFText_GetCharOrigin(page.raw, index, x, y)
    size = pdfium.FPDFText_GetFontSize(page.raw, index) * math.hypot(matrix.c, matrix.d)
    return abs(size) or 1.0, y.value


def _is_fixed_pitch(page: Any, pdfium: Any, index: int) -> bool:
    name, flags = ctypes.create_string_buffer(256), ctypes.c_int()
    pdfium.FPDFText_GetFontInfo(page.raw, index, name, len(name), flags)
    is_ideographic = pdfium.FPDFText_GetUnicode(page.raw, index) >= 0x2E80
    is_named_so = _FIXED_PITCH_NAME.search(name.value.split(b"+")[-1])
    return bool(flags.value & _FIXED_PITCH_FLAG or is_named_so) and not is_ideographic
