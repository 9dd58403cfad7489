"""Writing Docs with their expressions as one HTML page."""

from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path

from spacy.tokens import Span

from ..text.spans import member_tokens, note_of
from .marked import Marked, Pair, nested_spans, with_marks

_PAGE_START = Path(__file__).with_name("marked_page.html")
_MEMBERS = ("<mark>", "</mark>")
_GAP = ('<span class="gap">', "</span>")


def html_page(documents: Iterable[Marked]) -> Iterator[str]:
    yield _PAGE_START.read_text("utf-8")
    for marked in documents:
        shown = nested_spans(marked)
        text = with_marks(marked.doc, shown, _tags, _MEMBERS, _GAP, escape)
        yield f'<p lang="{escape(marked.doc.lang_)}" dir="auto">{text}</p>\n'
        if len(shown) < len(marked.doc.spans[marked.spans_key]):
            places = {(span.start, span.end, span.kb_id) for span in shown}
            others = (s for s in marked.spans if (s.start, s.end, s.kb_id) not in places)
            yield f'<p class="overlaps">Also, sharing words: {", ".join(map(_alone, others))}</p>\n'
    yield "</main></body></html>\n"


def _tags(span: Span) -> Pair:
    """The kind and the base form are attributes, so that copying the text leaves them out."""
    note, kind, base_form = note_of(span), escape(span.label_), escape(span.id_)
    type = escape(note.type.replace("-", " "))
    facts = ", ".join(filter(None, [f"{note.score:.2f}", type, "listed" * note.listed]))
    differs = "" if span.id_ == span.text.lower() else base_form
    shown = "\xa0".join(filter(None, [differs, "✓" * note.listed]))
    return (
        f'<span class="mwe {kind}" data-label="{kind}" title="{base_form} ({facts})">',
        f'<span class="note" data-kind="{f"{kind} {type}".strip()}" '
        f'data-base-form="{shown}"></span></span>',
    )


def _alone(span: Span) -> str:
    start, end = _tags(span)
    return f"{start}<mark>{escape(' '.join(t.text for t in member_tokens(span)))}</mark>{end}"
