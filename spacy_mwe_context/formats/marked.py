"""Writing Docs with their expressions: as text, JSON Lines, `.cupt` and a DocBin."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from spacy.pipeline import Sentencizer
from spacy.tokens import Doc, DocBin, Span

from ..text.docs import expressions_of, sentences_of
from ..text.sentence import Sentence
from ..text.spans import best_spans, members_of, note_of
from ..text.words import HYPHEN, role_of
from .annotated import cupt_blocks
from .documents import DocumentId

Pair = tuple[str, str]  # what is written before something, and after it


@dataclass(frozen=True)
class Marked:
    """A Doc with its expressions, and where it came from."""

    doc: Doc
    spans_key: str
    id: DocumentId = None
    source: str | None = None
    sentence: Sentence | None = None  # with the other columns, if the input was annotated text

    @property
    def spans(self) -> Iterable[Span]:
        return self.doc.spans[self.spans_key]


def bracketed(marked: Marked) -> str:
    """One line, such as: She [gave {it} up]."""
    spans = nested_spans(marked)
    text = with_marks(marked.doc, spans, lambda _: ("[", "]"), ("", ""), ("{", "}"), str)
    return " ".join(text.split()) + "\n"


def joined(marked: Marked, joiner: str) -> str:
    """One line of tokens with spaces between them, in which an unbroken expression is one."""
    words = [joiner.join(token.text.split()) for token in marked.doc]
    for span in nested_spans(marked):
        members = members_of(span)
        if len(span) > 1 and all(token.i in members or token.is_space for token in span):
            whole = joiner.join(
                words[i] for i in members if words[i] and role_of(words[i]) != HYPHEN
            )
            words[span.start : span.end] = [whole, *[""] * (len(span) - 1)]
    return " ".join(filter(None, words)) + "\n"


def json_line(marked: Marked) -> str:
    record = {
        "id": marked.id,
        "source": marked.source,
        "text": marked.doc.text,
        "tokens": [token.text for token in marked.doc],
        "expressions": list(map(_described, marked.spans)),
    }
    return json.dumps(record, ensure_ascii=False) + "\n"


def _described(span: Span) -> dict[str, Any]:
    note = note_of(span)
    return {
        "text": span.text,
        "base_form": span.id_,
        "label": span.label_,
        "type": note.type,
        "listed": note.listed,
        "score": note.score,
        "start": span.start_char,
        "end": span.end_char,
        "members": members_of(span),
    } | ({} if note.is_best else {"overlap": True})


def cupt_file(documents: Iterable[Marked]) -> Iterator[str]:
    return cupt_blocks(sentence for marked in documents for sentence in _sentences(marked))


def _sentences(marked: Marked) -> Iterable[Sentence]:
    doc, source = marked.doc, marked.sentence
    if source and len(source.words) == len(doc):
        found = expressions_of(doc, marked.spans_key)
        return [replace(source, expressions=found, non_expressions=[], unjudged=frozenset())]
    return sentences_of(doc if source else Sentencizer()(doc), marked.spans_key, with_spaces=False)


def docbin_bytes(documents: Iterable[Marked]) -> bytes:
    return DocBin(docs=(marked.doc for marked in documents)).to_bytes()


def nested_spans(marked: Marked) -> list[Span]:
    """The best expressions as far as brackets can show them: each apart, or in another's gap."""
    kept: list[Span] = []
    still_open: list[list[int]] = []
    for span in best_spans(marked.doc, marked.spans_key):
        still_open = [members for members in still_open if members[-1] >= span.start]
        if not any(span.start <= at < span.end for members in still_open for at in members):
            kept.append(span)
            still_open.append(members_of(span))
    return kept


def with_marks(
    doc: Doc,
    spans: Sequence[Span],
    around_span: Callable[[Span], Pair],
    around_members: Pair,
    around_gap: Pair,
    escape: Callable[[str], str],
) -> str:
    before: dict[int, str] = defaultdict(str)
    after: dict[int, str] = defaultdict(str)

    def surround(first: int, last: int, marks: Pair) -> None:
        """Outer marks must come before the ones within them."""
        before[first] += marks[0]
        after[last] = marks[1] + after[last]

    for span in spans:
        surround(span.start, span.end - 1, around_span(span))
        run_start = span.start
        for member, following in pairwise(members_of(span)):
            gap = [token.i for token in doc[member + 1 : following] if not token.is_space]
            if gap:
                surround(run_start, member, around_members)
                surround(gap[0], gap[-1], around_gap)
                run_start = following
        surround(run_start, span.end - 1, around_members)
    return "".join(
        f"{before.get(t.i, '')}{escape(t.text)}{after.get(t.i, '')}{t.whitespace_}" for t in doc
    )
