"""Annotated text: PARSEME's `.cupt` and STREUSLE's `.conllulex`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS

from ..common.errors import MweError
from ..text.sentence import Expression, Sentence, kind_of, type_of
from .categories import NOT_MWE, category_of, meaning_of
from .headers import Line
from .lines import BadRecords, read_lines, suffix_of

ANNOTATED_SUFFIXES = (".cupt", ".conllulex")
MAX_SENTENCE_LINES = 2_500_000
MWE_COLUMN = "PARSEME:MWE"
SCORES_COMMENT = "# mwe_scores ="
# Has the kind and type of each expression whose category doesn't tell them, as in 1:NOUN.idiom.
LABELS_COMMENT = "# mwe_labels ="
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
_LABEL = re.compile(r"(\d{1,9}):(\S+)")
_SOURCE_ID = re.compile(r"# source_sent_id\s*=\s*\S+\s+\S+\s+\S+")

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
    labels: dict[int, str] = {}
    unspaced: set[int] = set()
    unjudged: set[int] = set()
    for number, line in block:
        if line.startswith("#"):
            if line.startswith(SCORES_COMMENT):
                scores = {int(group): float(score) for group, score in _SCORE.findall(line)}
            elif line.startswith(LABELS_COMMENT):
                labels = {int(group): label for group, label in _LABEL.findall(line)}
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
            category, places = categories[group], tuple(sorted(set(positions)))
            is_none = category.strip().lower() == NOT_MWE.lower()
            marks = sentence.non_expressions if is_none else sentence.expressions
            tags = [sentence.parts_of_speech[place] for place in places]
            kind, type = _labelled(category, labels.get(group), tags) or meaning_of(category, tags)
            marks.append(Expression(places, kind, type, scores.get(group)))
    return sentence


def _marks(number: int, row: Row) -> Iterator[tuple[int, str]]:
    """The number of each expression that the word belongs to, and its category if given."""
    cell = row.get(MWE_COLUMN, row.get("SMWE", ""))
    for mark in cell.split(";") if cell not in ("*", "_", "") else []:
        match = _MARK.fullmatch(mark.strip())
        if not match:
            raise _BadLine(number, f"{cell[:40]!r} isn't a mark such as 1:VID, 1 or *")
        yield int(match[1]), row.get("LEXCAT", match[2] or "")


def _labelled(category: str, label: str | None, tags: list[str]) -> tuple[str, str] | None:
    """The kind and type that our comment gives, unless someone has changed the category since."""
    if label is None:
        return None
    meaning = kind_of(label), type_of(label)
    return meaning if category in (NOT_MWE, category_of(*meaning, tags)) else None


def cupt_blocks(sentences: Iterable[Sentence]) -> Iterator[str]:
    """A whole file."""
    yield CUPT_HEADER
    yield from (as_cupt(sentence, number) for number, sentence in enumerate(sentences, 1))


def as_cupt(sentence: Sentence, number: int = 1) -> str:
    """`number` is the sentence's id, unless it came with one."""
    marks, our_comments = _written_marks(sentence)
    lines = sentence.source_lines or list(_plain_lines(sentence))
    comments = [line for line in lines if line.startswith("#")]
    if not any(map(_SOURCE_ID.fullmatch, comments)):
        others = (line for line in comments if "source_sent_id" not in line.partition("=")[0])
        comments = [f"# source_sent_id = . . {number}", *others]
    rows = []
    for line in (line for line in lines if not line.startswith("#")):
        word_id = line.partition("\t")[0]
        position = int(word_id) - 1 if word_id.isdigit() else -1
        unmarked = "_" if position in sentence.unjudged else "*"
        rows.append(f"{line}\t{';'.join(marks.get(position, ())) or unmarked}")
    return "\n".join([*comments, *our_comments, *rows]) + "\n\n"


def _written_marks(sentence: Sentence) -> tuple[dict[int, list[str]], list[str]]:
    """The marks of each word, and comments with what those can't say."""
    judged = [(e, True) for e in sentence.expressions]
    judged += [(e, False) for e in sentence.non_expressions]
    all_tags = sentence.parts_of_speech or [""] * len(sentence.words)
    marks: dict[int, list[str]] = defaultdict(list)
    notes: dict[str, list[str]] = {LABELS_COMMENT: [], SCORES_COMMENT: []}
    for number, (e, is_expression) in enumerate(sorted(judged, key=lambda j: j[0].members), 1):
        tags = [all_tags[member] for member in e.members]
        category = category_of(e.kind, e.type, tags) if is_expression else NOT_MWE
        marks[e.members[0]].append(f"{number}:{category}")
        for member in e.members[1:]:
            marks[member].append(str(number))
        if meaning_of(category, tags) != (e.kind, e.type):
            notes[LABELS_COMMENT].append(f"{number}:{e.kind}.{e.type}".rstrip("."))
        if e.score is not None:
            notes[SCORES_COMMENT].append(f"{number}:{e.score:.3f}")
    return marks, [" ".join([start, *parts]) for start, parts in notes.items() if parts]


def _plain_lines(sentence: Sentence) -> Iterator[str]:
    def line(word_id: str, form: str, tag: str, is_spaced: bool) -> str:
        form, misc = " ".join(form.split()), "_" if is_spaced else "SpaceAfter=No"
        return "\t".join([word_id, form or "_", "_", tag or "_", *"_____", misc])

    yield f"# text = {' '.join(sentence.contracted().text.split())}"
    contractions = {first: (last, form) for first, last, form in sentence.contractions}
    tags = sentence.parts_of_speech or [""] * len(sentence.words)
    for at, (word, tag) in enumerate(zip(sentence.words, tags, strict=True)):
        if at in contractions:
            last, form = contractions[at]
            yield line(f"{at + 1}-{last + 1}", form, "", sentence.spaces[last])
        yield line(str(at + 1), word, tag, sentence.spaces[at])
