"""Writing Docs with their expressions."""

import html
import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

from spacy.pipeline import Sentencizer
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from ..text.sentence import Sentence
from ..text.spans import (
    SPANS_KEY,
    doc_of,
    expressions_of,
    member_tokens,
    members_of,
    score_of,
    sentences_of,
)
from ..text.words import HYPHEN, role_of
from .annotated import cupt_blocks

_SOURCE = "mwe_context.source"
_PAGE_START = """<!DOCTYPE html>
<html><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Multiword expressions</title><style>
body { font: 17px/2.1 system-ui, sans-serif; max-width: 50em; margin: 2em auto; padding: 0 1em }
p { white-space: pre-wrap; overflow-wrap: anywhere }
mark { background: #d9e8ff; padding: .2em 0; border-radius: .25em; font-weight: 600 }
.VERB > mark { background: #ffe3b8 } .NAME > mark { background: #e6e6e6 }
.ADJ > mark, .ADV > mark { background: #d3f2d9 }
.FUNC > mark, .PHRASE > mark { background: #f1dcff }
.gap { border-bottom: 2px dotted #666 }
.mwe::after { content: attr(data-label); font-size: .6em; color: #555; margin-left: .3em }
</style></head><body>
"""


def bracketed(doc: Doc) -> str:
    """One line, such as: She [gave {it} up]."""
    return (
        " ".join(_with_marks(doc, lambda _: ("[", "]"), ("", ""), ("{", "}"), str).split()) + "\n"
    )


def joined(doc: Doc, joiner: str) -> str:
    """One line of tokens with spaces between them, in which an unbroken expression is one."""
    words = [joiner.join(token.text.split()) for token in doc]
    for span in doc.spans[SPANS_KEY]:
        members = members_of(span)
        if len(span) > 1 and all(token.i in members or token.is_space for token in span):
            whole = joiner.join(words[i] for i in members if role_of(words[i]) != HYPHEN)
            words[span.start : span.end] = [whole, *[""] * (len(span) - 1)]
    return " ".join(filter(None, words)) + "\n"


def json_line(doc: Doc) -> str:
    record = {
        "text": doc.text,
        "tokens": [token.text for token in doc],
        "expressions": [_described(span) for span in doc.spans[SPANS_KEY]],
    }
    return json.dumps(record, ensure_ascii=False) + "\n"


def _described(span: Span) -> dict[str, Any]:
    return {
        "text": span.text,
        "base_form": span.id_,
        "label": span.label_,
        "score": score_of(span),
        "start": span.start_char,
        "end": span.end_char,
        "members": [token.i for token in member_tokens(span)],
    }


def html_page(docs: Iterable[Doc]) -> Iterator[str]:
    def tags(span: Span) -> tuple[str, str]:
        label, title = html.escape(span.label_), html.escape(f"{span.id_} ({score_of(span):.2f})")
        return f'<span class="mwe {label}" data-label="{label}" title="{title}">', "</span>"

    yield _PAGE_START
    for doc in docs:
        marked = _with_marks(
            doc, tags, ("<mark>", "</mark>"), ('<span class="gap">', "</span>"), html.escape
        )
        yield f"<p>{marked}</p>\n"
    yield "</body></html>\n"


def sourced_doc_of(sentence: Sentence, vocab: Vocab) -> Doc:
    """A Doc that remembers the other columns of the file that it came from."""
    doc = doc_of(sentence, vocab)
    doc.user_data[_SOURCE] = sentence
    return doc


def cupt_file(docs: Iterable[Doc]) -> Iterator[str]:
    return cupt_blocks(sentence for doc in docs for sentence in _sentences(doc))


def _sentences(doc: Doc) -> Iterable[Sentence]:
    source = doc.user_data.get(_SOURCE)
    if source and len(source.words) == len(doc):
        found = expressions_of(doc, SPANS_KEY)
        return [replace(source, expressions=found, non_expressions=[], unjudged=frozenset())]
    return sentences_of(doc if source else Sentencizer()(doc), SPANS_KEY, with_spaces=False)


def docbin_bytes(docs: Iterable[Doc]) -> bytes:
    return DocBin(docs=docs).to_bytes()


def _with_marks(
    doc: Doc,
    around_span: Callable[[Span], tuple[str, str]],
    around_members: tuple[str, str],
    around_gap: tuple[str, str],
    escape: Callable[[str], str],
) -> str:
    before: dict[int, str] = defaultdict(str)
    after: dict[int, str] = defaultdict(str)

    def surround(first: int, last: int, marks: tuple[str, str]) -> None:
        """Outer marks must come before the ones within them."""
        before[first] += marks[0]
        after[last] = marks[1] + after[last]

    for span in doc.spans[SPANS_KEY]:
        surround(span.start, span.end - 1, around_span(span))
        members = members_of(span)
        run_start = span.start
        for member, following in pairwise(members):
            gap = [token.i for token in doc[member + 1 : following] if not token.is_space]
            if gap:
                surround(run_start, member, around_members)
                surround(gap[0], gap[-1], around_gap)
                run_start = following
        surround(run_start, span.end - 1, around_members)
    return "".join(
        f"{before.get(t.i, '')}{escape(t.text)}{after.get(t.i, '')}{t.whitespace_}" for t in doc
    )
