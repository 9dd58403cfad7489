"""From marked sentences to spaCy's Docs, and back."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from spacy.tokens import Doc, Token
from spacy.vocab import Vocab

from .sentence import Expression, Sentence, kind_of
from .spans import doc_of, make_span, members_of, note_of
from .words import BLANK_LINE, role_of

# Partly marked text has two more span groups, whose keys end so.
NON_EXPRESSIONS = "_non_expressions"
UNJUDGED = "_unjudged"


def marked_doc_of(sentence: Sentence, vocab: Vocab, spans_key: str) -> Doc:
    doc = doc_of(sentence, vocab)
    for token, tag in zip(doc, sentence.parts_of_speech, strict=False):
        token.pos_ = tag
    groups = {spans_key: sentence.expressions}
    if sentence.non_expressions:
        groups[spans_key + NON_EXPRESSIONS] = sentence.non_expressions
    for key, marks in groups.items():
        doc.spans[key] = [make_span(doc, e.members, 1, e.kind, "", type=e.type) for e in marks]
    if sentence.unjudged:
        doc.spans[spans_key + UNJUDGED] = [doc[at : at + 1] for at in sorted(sentence.unjudged)]
    return doc


def expressions_of(doc: Doc, spans_key: str) -> list[Expression]:
    return [
        Expression(tuple(members_of(span)), kind_of(span.label_), note_of(span).type)
        for span in doc.spans.get(spans_key, ())
        if len(span)
    ]


def unjudged_tokens(doc: Doc, spans_key: str) -> set[int]:
    spans = doc.spans.get(spans_key + UNJUDGED, ())
    return {at for span in spans for at in range(span.start, span.end)}


def sentences_of(doc: Doc, spans_key: str, with_spaces: bool = True) -> Iterator[Sentence]:
    """Cut at the Doc's sentence starts and after blank lines, unless a mark runs across."""
    marks = [(e, True) for e in expressions_of(doc, spans_key)]
    marks += [(e, False) for e in expressions_of(doc, spans_key + NON_EXPRESSIONS)]
    marks.sort(key=lambda mark: mark[0].members, reverse=True)
    unjudged = unjudged_tokens(doc, spans_key)
    tokens: list[Token] = []
    own: list[tuple[Expression, bool]] = []
    reach, is_after_blank = -1, False
    for token in doc:
        if (token.is_sent_start or is_after_blank) and token.i > reach and tokens:
            yield _sentence(tokens, own, unjudged)
            tokens, own = [], []
        is_after_blank = token.is_space and role_of(token.text) == BLANK_LINE
        if with_spaces or not token.is_space:
            tokens.append(token)
        while marks and marks[-1][0].members[0] == token.i:
            own.append(marks.pop())
            reach = max(reach, own[-1][0].members[-1])
    if tokens:
        yield _sentence(tokens, own, unjudged)


def _sentence(
    tokens: Sequence[Token], marks: Sequence[tuple[Expression, bool]], unjudged: set[int]
) -> Sentence:
    """`marks` says of each whether it is an expression, or was judged to be none."""
    position = {token.i: index for index, token in enumerate(tokens)}
    end = len(tokens[0].doc)
    sentence = Sentence(
        [token.text for token in tokens],
        [
            bool(t.whitespace_) or (t.i + 1 < end and t.i + 1 not in position and t.nbor().is_space)
            for t in tokens
        ],
        parts_of_speech=[token.pos_ for token in tokens],
        unjudged=frozenset(index for at, index in position.items() if at in unjudged),
    )
    for mark, is_expression in marks:
        members = tuple(position[member] for member in mark.members if member in position)
        own = sentence.expressions if is_expression else sentence.non_expressions
        own.append(replace(mark, members=members))
    return sentence
