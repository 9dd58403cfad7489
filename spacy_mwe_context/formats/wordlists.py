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
from ..text.words import is_encodable, normalise
from .arrays import is_whole_json, read_array
from .headers import HEADER_SEARCH_LINES, Line, find_header
from .lines import BadRecords, open_bytes, read_lines, suffix_of
from .records import read_jsonl
from .suffixes import JSON_SUFFIXES
from .tables import no_header, read_table, without_formula_guard
from .workbooks import read_sheet_tables

MAX_LIST_LINES = 5_000_000
MAX_LIST_CHARS = 500_000_000
MAX_EXPRESSION_CHARS = 1_000

Row = tuple[int, dict[str, Any]]

_COLUMN = "expression"
_QUOTED = re.compile(r"""["“„«]([^"“”„«»]+)["“”»],?|['‘](.+)['’],?""")
_JOINER = re.compile(r"(?<=[^_])_(?=[^_])")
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
    for number, row in _rows(path, encoding, ["label"], bad):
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
    """The entries of a list, a table, a WN-LMF or an OMW file, without rows that are labelled 0."""
    if suffix_of(path) == ".xml":
        known = list(_wn_lmf(path))
    else:
        known = [
            Listed(text, _kind(row), not _NO.fullmatch(_mark(row)), _type(row))
            for number, row in _known_rows(path, encoding, bad)
            if (text := _expression(path, number, row, bad))
        ]
    if not known:
        raise MweError(f"{path} is empty: it lists no expression.")
    return [entry for entry in known if entry.is_expression]


def _known_rows(path: Path, encoding: str, bad: BadRecords) -> Iterator[Row]:
    if suffix_of(path) not in (".tab", ".txt", ""):
        return _rows(path, encoding, [], bad)
    lines = _bounded_lines(path, encoding, bad)
    top = list(islice(lines, HEADER_SEARCH_LINES))
    lines, header = chain(top, lines), find_header(path, top, [_COLUMN])
    if header and len(header.names) > 1:
        return read_table(path, lines, [_COLUMN], bad)
    is_omw = suffix_of(path) == ".tab" and not header
    return (_omw_rows if is_omw else _plain_rows)(path, lines, bad)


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


def _rows(path: Path, encoding: str, other_columns: list[str], bad: BadRecords) -> Iterator[Row]:
    columns = [_COLUMN, *other_columns]
    if suffix_of(path) == ".xlsx":
        return _bounded(path, _sheet_rows(path, columns, bad))
    if is_whole_json(path, encoding):
        return _bounded(path, read_array(path, encoding, _COLUMN, bad))
    lines = _bounded_lines(path, encoding, bad)
    if suffix_of(path) in JSON_SUFFIXES:
        return read_jsonl(path, lines, bad)
    return read_table(path, lines, columns, bad)


def _sheet_rows(path: Path, columns: list[str], bad: BadRecords) -> Iterator[Row]:
    has_table = False
    for _, rows in read_sheet_tables(path, columns, bad):
        has_table = True
        yield from rows
    if not has_table:
        raise MweError(f"{path}: {no_header(columns)}.")


def _bounded(path: Path, rows: Iterator[Row]) -> Iterator[Row]:
    yield from islice(rows, MAX_LIST_LINES)
    if next(rows, None):
        raise MweError(f"{path} is over the limit for a list, {MAX_LIST_LINES:,} entries.")


def _expression(path: Path, number: int, row: dict[str, Any], bad: BadRecords) -> str | None:
    text = row.get("expression")
    if not isinstance(text, str) or not text.strip():
        bad.report(path, number, "the expression is missing")
    elif len(text) > MAX_EXPRESSION_CHARS:
        bad.report(path, number, f"an expression of over {MAX_EXPRESSION_CHARS:,} characters")
    elif not is_encodable(text):
        bad.report(path, number, "the expression has half of a surrogate pair")
    else:
        return _as_meant(without_formula_guard(" ".join(text.split())))
    return None


def _as_meant(text: str) -> str:
    """Without quotes around it, and with spaces where other tools join words by `_`."""
    if quoted := _QUOTED.fullmatch(text):
        text = (quoted[1] or quoted[2]).strip() or text
    return text if " " in text else _JOINER.sub(" ", text)


def _mark(row: dict[str, Any]) -> str:
    label = row.get("label")
    return "" if label is None else normalise(str(label).strip())


def _type(row: dict[str, Any]) -> str:
    return type_of(str(row.get("type") or ""))


def _kind(row: dict[str, Any]) -> str:
    return kind_of(str(row.get("pos") or row.get("kind") or ""))


def _plain_rows(path: Path, lines: Iterator[Line], bad: BadRecords) -> Iterator[Row]:
    for number, line in lines:
        if "\t" in line.strip():
            bad.report(path, number, "a list with columns needs a header that names 'expression'")
        elif line.strip(' \t"').lower() not in ("", _COLUMN) and not line.startswith("#"):
            yield number, {"expression": line}


def _omw_rows(path: Path, lines: Iterator[Line], bad: BadRecords) -> Iterator[Row]:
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
                        yield Listed(_as_meant(text), kind)
                    element.clear()
            parser.close()
        except MweError:
            raise
        except (ElementTree.ParseError, LookupError, ValueError) as error:
            raise MweError(f"{path} isn't a whole WN-LMF file: {error}") from error
