"""How an expression is written on a spaCy span, and read back."""

from collections.abc import Sequence

from spacy.tokens import Doc, Span, Token
from spacy.vocab import Vocab

from ..common.errors import MweError
from .notes import Note, read_note, write_note
from .sentence import Sentence

SPANS_KEY = "mwe"
ORDER_THAT_WORKS = "Put whatever merges or splits tokens before mwe_context."

_CHECK_VALUES = 4093


def make_span(
    doc: Doc,
    members: Sequence[int],
    score: float,
    kind: str,
    base_form: str,
    listed: bool = False,
    type: str = "",
    is_best: bool = True,
) -> Span:
    start, end = members[0], members[-1] + 1
    is_unbroken = len(members) == end - start
    gap = () if is_unbroken else [at - start for at in range(start, end) if at not in members]
    note = write_note(score, gap, base_form, listed, type, is_best, _check(doc, start, end))
    return Span(doc, start, end, kind, kb_id=note, span_id=base_form)


def _check(doc: Doc, start: int, end: int) -> int:
    return (doc[start].orth + doc[end - 1].orth) % _CHECK_VALUES


def note_of(span: Span) -> Note:
    return read_note(span.kb_id_)


def score_of(span: Span) -> float | None:
    return note_of(span).score


def is_listed(span: Span) -> bool:
    return note_of(span).listed


def type_of_span(span: Span) -> str:
    return note_of(span).type


def base_form_of(span: Span) -> str:
    """`Doc.to_json` leaves a span's id out."""
    return span.id_ or note_of(span).base_form


def members_of(span: Span) -> list[int]:
    note, start, end = note_of(span), span.start, span.end
    # spaCy leaves a span group's positions as they were when it merges or splits tokens.
    if note.check is not None and (start == end or note.check != _check(span.doc, start, end)):
        raise MweError(
            f"The span of {note.base_form!r} now lies on {span.text[:60]!r}, because the Doc's "
            f"tokens have changed since it was found. {ORDER_THAT_WORKS}"
        )
    return [at for at in range(start, end) if at - start not in note.gap]


def member_tokens(span: Span) -> list[Token]:
    return [span.doc[member] for member in members_of(span)]


def best_spans(doc: Doc, spans_key: str) -> list[Span]:
    """Those that share no words."""
    return [span for span in doc.spans.get(spans_key, ()) if note_of(span).is_best]


def doc_of(sentence: Sentence, vocab: Vocab) -> Doc:
    """Only the words."""
    return Doc(vocab, sentence.words, sentence.spaces)
