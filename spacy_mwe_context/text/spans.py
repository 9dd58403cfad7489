"""How an expression is written on a spaCy span, and read back.

Only a span's label, id and kb_id survive every way of saving, copying and joining Docs. So the
kind is the label, the base form is the id, and kb_id has the rest: "0.873", or "0.873 gap=1,2"
with the offsets of the tokens that aren't members.
"""

import re
from collections.abc import Iterator, Sequence

from spacy.tokens import Doc, Span, Token
from spacy.vocab import Vocab

from .sentence import Expression, Sentence, kind_of

SPANS_KEY = "mwe"

_NOTE = re.compile(r"([01]\.\d{3})(?: gap=(\d+(?:,\d+)*))?")


def note_of(score: float, gap: Sequence[int]) -> str:
    return f"{score:.3f} gap={','.join(map(str, gap))}" if gap else f"{score:.3f}"


def make_span(doc: Doc, members: Sequence[int], score: float, kind: str, base_form: str) -> Span:
    start, end = members[0], members[-1] + 1
    gap = [index - start for index in sorted(set(range(start, end)) - set(members))]
    return Span(doc, start, end, label=kind, kb_id=note_of(score, gap), span_id=base_form)


def score_of(span: Span) -> float | None:
    note = _NOTE.fullmatch(span.kb_id_)
    return float(note[1]) if note else None


def members_of(span: Span) -> list[int]:
    note = _NOTE.fullmatch(span.kb_id_)
    gap = set(map(int, note[2].split(","))) if note and note[2] else set()
    return [span.start + offset for offset in range(len(span)) if offset not in gap]


def member_tokens(span: Span) -> list[Token]:
    return [span.doc[member] for member in members_of(span)]


def expressions_of(doc: Doc, spans_key: str) -> list[Expression]:
    spans = doc.spans.get(spans_key, ())
    return [
        Expression(tuple(members_of(span)), kind_of(span.label_)) for span in spans if len(span)
    ]


def doc_of(sentence: Sentence, vocab: Vocab) -> Doc:
    """Only the words."""
    return Doc(vocab, sentence.words, sentence.spaces)


def marked_doc_of(sentence: Sentence, vocab: Vocab, spans_key: str) -> Doc:
    doc = doc_of(sentence, vocab)
    for token, tag in zip(doc, sentence.parts_of_speech, strict=False):
        token.pos_ = tag
    doc.spans[spans_key] = [make_span(doc, e.members, 1, e.kind, "") for e in sentence.expressions]
    return doc


def sentences_of(doc: Doc, spans_key: str, with_spaces: bool = True) -> Iterator[Sentence]:
    """Cut where the Doc has set a sentence start, unless an expression runs across it."""
    expressions = sorted(expressions_of(doc, spans_key), key=lambda e: e.members, reverse=True)
    tokens: list[Token] = []
    own: list[Expression] = []
    reach = -1
    for token in doc:
        if token.is_sent_start and token.i > reach and tokens:
            yield _sentence(tokens, own)
            tokens, own = [], []
        if with_spaces or not token.is_space:
            tokens.append(token)
        while expressions and expressions[-1].members[0] == token.i:
            own.append(expressions.pop())
            reach = max(reach, own[-1].members[-1])
    if tokens:
        yield _sentence(tokens, own)


def _sentence(tokens: Sequence[Token], expressions: Sequence[Expression]) -> Sentence:
    position = {token.i: index for index, token in enumerate(tokens)}
    end = len(tokens[0].doc)
    return Sentence(
        [token.text for token in tokens],
        [
            bool(t.whitespace_) or (t.i + 1 < end and t.i + 1 not in position and t.nbor().is_space)
            for t in tokens
        ],
        [
            Expression(
                tuple(position[member] for member in e.members if member in position), e.kind
            )
            for e in expressions
        ],
        [token.pos_ for token in tokens],
    )
