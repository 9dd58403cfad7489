"""Annotated text: PARSEME's `.cupt` and STREUSLE's `.conllulex`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS

from ..common.errors import MweError
from ..text.sentence import NAME, UNKNOWN_KIND, Expression, Sentence, kind_by_tags, kind_of, type_of
from .lines import BadRecords, read_lines, suffix_of
from .tables import Line

ANNOTATED_SUFFIXES = (".cupt", ".conllulex")
MAX_SENTENCE_LINES = 2_500_000
MWE_COLUMN = "PARSEME:MWE"
NOT_MWE = "NotMWE"
SCORES_COMMENT = "# mwe_scores ="
CUPT_COLUMNS = [
    *["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"],
    MWE_COLUMN,
]
CUPT_HEADER = f"# global.columns = {' '.join(CUPT_COLUMNS)}\n"

_CONLLULEX_COLUMNS = [*CUPT_COLUMNS[:-1], "SMWE", "LEXCAT"]
_DECLARATION = re.compile(r"#\s*global\.columns\s*=(.*)", re.IGNORECASE)
_RANGE_OR_EMPTY_NODE = re.compile(r"(\d{1,9})([-.])(\d{1,9})")
_SCORE = re.compile(r"(\d{1,9}):(0\.\d+|1\.0+)")
_MARK = re.compile(r"(\d{1,9})(?::(.+))?")

Row = dict[str, str]


class _BadLine(Exception):
    """Carries a line number and a cause."""


def read_sentences(path: Path, encoding: str, bad: BadRecords) -> Iterator[Sentence]:
    if suffix_of(path) not in ANNOTATED_SUFFIXES:
        raise MweError(f"{path}: annotated text must be a .cupt, .conllulex or .spacy file.")
    columns = _CONLLULEX_COLUMNS if suffix_of(path) == ".conllulex" else CUPT_COLUMNS
    is_empty = True
    for block in _blocks(path, read_lines(path, encoding, bad)):
        for number, line in block:
            if declared := _DECLARATION.match(line):
                columns = declared[1].upper().split()
                if not {"ID", "FORM"} <= set(columns) or not {MWE_COLUMN, "SMWE"} & set(columns):
                    raise MweError(f"{path}, line {number}: needs ID, FORM and {MWE_COLUMN}.")
        try:
            sentence = _sentence(block, columns)
        except _BadLine as error:
            bad.report(path, *error.args)
            continue
        if sentence.words:
            is_empty = False
            yield sentence
    if is_empty:
        raise MweError(f"{path} is empty: it has no sentence.")


def _blocks(path: Path, lines: Iterable[Line]) -> Iterator[list[Line]]:
    block: list[Line] = []
    for number, line in lines:
        if line.strip():
            block.append((number, line))
            if len(block) > MAX_SENTENCE_LINES:
                raise MweError(
                    f"{path}, line {block[0][0]}: the sentence is over the limit of "
                    f"{MAX_SENTENCE_LINES:,} lines."
                )
        elif block:
            yield block
            block = []
    yield block


def _sentence(block: list[Line], columns: list[str]) -> Sentence:
    sentence = Sentence([], [])
    members: dict[int, list[int]] = defaultdict(list)
    categories: dict[int, str] = {}
    scores: dict[int, float] = {}
    unspaced: set[int] = set()
    unjudged: set[int] = set()
    for number, line in block:
        if line.startswith("#"):
            if line.startswith(SCORES_COMMENT):
                scores = {int(group): float(score) for group, score in _SCORE.findall(line)}
            elif not _DECLARATION.match(line):
                sentence.source_lines.append(line.rstrip("\t"))
            continue
        cells = line.split("\t")
        if len(cells) < len(columns):
            raise _BadLine(number, f"{len(columns)} columns with tabs between them are needed")
        row = {column: cell.strip() for column, cell in zip(columns, cells, strict=False)}
        sentence.source_lines.append("\t".join(row.get(name) or "_" for name in CUPT_COLUMNS[:-1]))
        is_spaced = "spaceafter=no" not in row.get("MISC", "").lower()
        position = len(sentence.words)
        if ids := _RANGE_OR_EMPTY_NODE.fullmatch(row["ID"]):
            if ids[2] == "-" and int(ids[1]) == position + 1 < int(ids[3]) and row["FORM"]:
                sentence.contractions.append((position, int(ids[3]) - 1, row["FORM"]))
                unspaced |= set() if is_spaced else {int(ids[3]) - 1}
            continue
        if row["ID"] != str(position + 1) or not row["FORM"]:
            raise _BadLine(number, f"expected word {position + 1} of a sentence")
        tag = row.get("UPOS", "").upper()
        sentence.words.append(row["FORM"])
        sentence.spaces.append(is_spaced and position not in unspaced)
        sentence.parts_of_speech.append(tag if tag in UNIVERSAL_TAGS else "")
        if row.get(MWE_COLUMN) == "_":
            unjudged.add(position)
        for group, category in _marks(number, row):
            members[group].append(position)
            categories[group] = categories.get(group) or category
    sentence.unjudged = frozenset(unjudged)
    sentence.contractions = [c for c in sentence.contractions if c[1] < len(sentence.words)]
    for group, positions in members.items():
        if len(set(positions)) > 1:
            category = categories[group]
            is_none = category.strip().lower() == NOT_MWE.lower()
            marks = sentence.non_expressions if is_none else sentence.expressions
            found = Expression(
                tuple(sorted(set(positions))),
                kind_of(category),
                type_of(category),
                scores.get(group),
            )
            marks.append(_with_tags_heeded(found, sentence))
    return sentence


def _marks(number: int, row: Row) -> Iterator[tuple[int, str]]:
    """The number of each expression that the word belongs to, and its category if given."""
    cell = row.get(MWE_COLUMN, row.get("SMWE", ""))
    for mark in cell.split(";") if cell not in ("*", "_", "") else []:
        match = _MARK.fullmatch(mark.strip())
        if not match:
            raise _BadLine(number, f"{cell[:40]!r} isn't a mark such as 1:VID, 1 or *")
        yield int(match[1]), row.get("LEXCAT", match[2] or "")


def _with_tags_heeded(expression: Expression, sentence: Sentence) -> Expression:
    """Some files name no kind, and STREUSLE files names under nouns."""
    tags = [sentence.parts_of_speech[member] for member in expression.members]
    kind = kind_by_tags(tags) if expression.kind == UNKNOWN_KIND else expression.kind
    is_name = expression.kind == "NOUN" and 2 * tags.count("PROPN") >= len(tags)
    return replace(expression, kind=NAME if is_name and expression.score is None else kind)


def as_cupt(sentence: Sentence) -> str:
    marks: dict[int, list[str]] = defaultdict(list)
    for number, expression in enumerate(sorted(sentence.expressions, key=lambda e: e.members), 1):
        marks[expression.members[0]].append(f"{number}:{expression.kind}")
        for member in expression.members[1:]:
            marks[member].append(str(number))
    lines = []
    for line in sentence.source_lines or _plain_lines(sentence):
        word_id = line.split("\t", 1)[0]
        if not line.startswith("#"):
            found = marks[int(word_id) - 1] if word_id.isdigit() else []
            line += "\t" + (";".join(found) or "*")
        lines.append(line + "\n")
    return "".join(lines) + "\n"


def _plain_lines(sentence: Sentence) -> Iterator[str]:
    words = [" ".join(word.split()) for word in sentence.words]
    tags = sentence.parts_of_speech or [""] * len(words)
    text = "".join(word + " " * space for word, space in zip(words, sentence.spaces, strict=True))
    yield f"# text = {text.strip()}"
    for index, (word, space, tag) in enumerate(zip(words, sentence.spaces, tags, strict=True), 1):
        misc = "_" if space else "SpaceAfter=No"
        yield "\t".join([str(index), word, "_", tag or "_", *"_____", misc])
