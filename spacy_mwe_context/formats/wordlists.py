"""Lists of expressions: labelled ones, and known ones from dictionaries."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from ..common.errors import MweError
from ..text.sentence import UNKNOWN_KIND, kind_of, type_of
from ..text.words import is_encodable
from .lines import BadRecords, open_bytes, read_lines, suffix_of
from .records import read_jsonl
from .suffixes import JSON_SUFFIXES
from .tables import HEADER_SEARCH_LINES, Line, find_header, read_table, without_formula_guard

MAX_LIST_LINES = 5_000_000
MAX_LIST_CHARS = 500_000_000
MAX_EXPRESSION_CHARS = 1_000

_YES = re.compile(r"1([.,]0+)?(e\+?0+)?|true|yes|y")
_NO = re.compile(r"0([.,]0+)?(e\+?0+)?|false|no|n")
_WORDNET_KINDS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "s": "ADJ", "r": "ADV"}


@dataclass(frozen=True)
class Listed:
    text: str
    kind: str = UNKNOWN_KIND
    is_expression: bool = True
    type: str = ""


def read_labels(path: Path, encoding: str, bad: BadRecords) -> list[Listed]:
    """The marked rows of a table with the columns `expression` and `label`."""
    labels = []
    for number, row in _rows(path, _bounded_lines(path, encoding, bad), ["label"], bad):
        mark = _mark(row)
        if not mark:
            continue
        if not (_YES.fullmatch(mark) or _NO.fullmatch(mark)):
            bad.report(path, number, f"the label must be 1, 0 or empty, not {mark[:40]!r}")
        elif text := _expression(path, number, row, bad):
            labels.append(Listed(text, _kind(row), bool(_YES.fullmatch(mark)), _type(row)))
    if not labels:
        raise MweError(f"{path} has no labels: no row has 1 or 0 in its 'label' column.")
    return labels


def read_known(path: Path, encoding: str, bad: BadRecords) -> list[Listed]:
    """The entries of a word list, a table, a WN-LMF file or an OMW `.tab` file."""
    if suffix_of(path) == ".xml":
        known = list(_wn_lmf(path))
    else:
        lines = _bounded_lines(path, encoding, bad)
        top = list(islice(lines, HEADER_SEARCH_LINES))
        lines = chain(top, lines)
        if suffix_of(path) == ".tab" and not find_header(path, top, ["expression"]):
            rows = _omw_rows(path, lines, bad)
        elif suffix_of(path) in (".txt", "") and not find_header(path, top, ["expression"]):
            rows = _plain_rows(path, lines, bad)
        else:
            rows = _rows(path, lines, [], bad)
        known = [
            Listed(text, _kind(row), type=_type(row))
            for number, row in rows
            if not _NO.fullmatch(_mark(row)) and (text := _expression(path, number, row, bad))
        ]
    if not known:
        raise MweError(f"{path} is empty: it lists no expression.")
    return known


def _bounded_lines(path: Path, encoding: str, bad: BadRecords) -> Iterator[Line]:
    length = 0
    for number, line in read_lines(path, encoding, bad):
        length += len(line)
        if number > MAX_LIST_LINES or length > MAX_LIST_CHARS:
            raise MweError(
                f"{path}, line {number}: over the limit for a list, {MAX_LIST_LINES:,} lines "
                f"and {MAX_LIST_CHARS:,} characters."
            )
        yield number, line


def _rows(
    path: Path, lines: Iterator[Line], other_columns: list[str], bad: BadRecords
) -> Iterator[tuple[int, dict[str, Any]]]:
    if suffix_of(path) in JSON_SUFFIXES:
        return read_jsonl(path, lines, bad)
    return read_table(path, lines, ["expression", *other_columns], bad)


def _expression(path: Path, number: int, row: dict[str, Any], bad: BadRecords) -> str | None:
    text = row.get("expression")
    if not isinstance(text, str) or not text.strip():
        bad.report(path, number, "the expression is missing")
    elif len(text) > MAX_EXPRESSION_CHARS:
        bad.report(path, number, f"an expression of over {MAX_EXPRESSION_CHARS:,} characters")
    elif not is_encodable(text):
        bad.report(path, number, "the expression has half of a surrogate pair")
    else:
        return without_formula_guard(" ".join(text.split()))
    return None


def _mark(row: dict[str, Any]) -> str:
    return "" if row.get("label") is None else str(row["label"]).strip().lower()


def _type(row: dict[str, Any]) -> str:
    return type_of(str(row.get("type") or ""))


def _kind(row: dict[str, Any]) -> str:
    return kind_of(str(row.get("pos") or row.get("kind") or ""))


def _plain_rows(
    path: Path, lines: Iterator[Line], bad: BadRecords
) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in lines:
        if "\t" in line.strip():
            bad.report(path, number, "a list with columns needs a header that names 'expression'")
        elif line.strip() and not line.startswith("#"):
            yield number, {"expression": line}


def _omw_rows(
    path: Path, lines: Iterator[Line], bad: BadRecords
) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in lines:
        if not line.strip() or line.startswith("#"):
            continue
        cells = line.split("\t")
        if len(cells) < 3:
            bad.report(path, number, "not a row of synset, type and lemma with tabs between them")
        elif cells[1].strip().lower().split(":")[-1] == "lemma" and cells[2].strip():
            kind = _WORDNET_KINDS.get(cells[0].strip()[-1:].lower())
            yield number, {"expression": cells[2], "pos": kind}


def _wn_lmf(path: Path) -> Iterator[Listed]:
    with open_bytes(path) as stream:
        parser: Any = ElementTree.XMLPullParser(["end"])
        try:
            while chunk := stream.read(2**22):
                if stream.tell() > MAX_LIST_CHARS:
                    raise MweError(f"{path} is over the limit of {MAX_LIST_CHARS:,} bytes.")
                parser.feed(chunk)
                for _, element in parser.read_events():
                    text = element.get("writtenForm", "").strip()
                    if element.tag == "Lemma" and 0 < len(text) <= MAX_EXPRESSION_CHARS:
                        kind = _WORDNET_KINDS.get(element.get("partOfSpeech"), UNKNOWN_KIND)
                        yield Listed(text, kind)
                    element.clear()
            parser.close()
        except MweError:
            raise
        except (ElementTree.ParseError, LookupError, ValueError) as error:
            raise MweError(f"{path} isn't a whole WN-LMF file: {error}") from error
