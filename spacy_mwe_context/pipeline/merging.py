"""Merging each unbroken expression into one token, without harming what else the Doc holds."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from spacy.attrs import IDS
from spacy.tokens import Doc, Span, SpanGroup
from spacy.vocab import Vocab

from ..text.spans import base_form_of, best_spans, make_span, members_of, note_of

# Each call of spaCy's retokenizer is quadratic in its merges, and linear in the Doc.
MERGES_PER_CALL = 2_000
_PARTS_OF_SPEECH = {"NOUN": "NOUN", "VERB": "VERB", "ADJ": "ADJ", "ADV": "ADV", "NAME": "PROPN"}
_VECTORS_LOCK = threading.Lock()


class MweMerger:
    def __init__(self, spans_key: str) -> None:
        self.spans_key = spans_key

    def __call__(self, doc: Doc) -> Doc:
        return merge_expressions(doc, self.spans_key)


def merge_expressions(doc: Doc, spans_key: str) -> Doc:
    spans = _mergeable(doc, spans_key) if doc.spans.get(spans_key) else []
    if not spans:
        return doc
    is_absorbed = np.zeros(len(doc) + 1, bool)
    for span in spans:
        is_absorbed[span.start + 1 : span.end] = True
    new_index = (np.cumsum(~is_absorbed) - 1).tolist()
    groups = {name: [(span, members_of(span)) for span in doc.spans[name]] for name in doc.spans}
    has_tags = doc.has_annotation("POS")
    merges = [(span.start, span.end, _attributes(span, has_tags)) for span in spans]
    with _vectors_unchanged(doc.vocab, spans):
        _retokenize(doc, merges)
    for name, members in groups.items():
        moved = [
            _moved(doc, span, indices, new_index)
            for span, indices in members
            if note_of(span).is_best or _keeps_its_words(indices, is_absorbed)
        ]
        doc.spans[name] = SpanGroup(
            doc, name=doc.spans[name].name, attrs=doc.spans[name].attrs, spans=moved
        )
    return doc


def _mergeable(doc: Doc, spans_key: str) -> list[Span]:
    """The best unbroken expressions that hold no edge of a sentence, an entity or another span."""
    is_edge = np.append(doc.to_array("SENT_START") == 1, True)
    for span in (*doc.ents, *(span for key in doc.spans for span in best_spans(doc, key))):
        is_edge[span.start] = is_edge[span.end] = True
    unbroken = {
        span.start: span
        for span in best_spans(doc, spans_key)
        if len(span) > 1 and not is_edge[span.start + 1 : span.end].any() and _is_unbroken(span)
    }
    return [unbroken[start] for start in sorted(unbroken)]


def _is_unbroken(span: Span) -> bool:
    members = members_of(span)
    return len(members) == len(span) or all(t.i in members or t.is_space for t in span)


def _attributes(span: Span, has_tags: bool) -> dict[str, str]:
    attributes = {"LEMMA": base_form_of(span) or span.text}
    part_of_speech = _PARTS_OF_SPEECH.get(span.label_)
    if part_of_speech:
        attributes["POS"] = part_of_speech
    if part_of_speech and has_tags and span.root.pos_ != part_of_speech:
        # The fine tag and the morphology must not contradict the part of speech.
        like = [token for token in span if token.pos_ == part_of_speech]
        attributes["TAG"] = like[-1].tag_ if like else span.root.tag_
        attributes["MORPH"] = str(like[-1].morph) if like else "_"
    return attributes


def _retokenize(doc: Doc, merges: Sequence[tuple[int, int, dict[str, str]]]) -> None:
    for end in range(len(merges), 0, -MERGES_PER_CALL):
        with doc.retokenize() as retokenizer:
            for start, stop, attributes in merges[max(end - MERGES_PER_CALL, 0) : end]:
                retokenizer.merge(doc[start:stop], attrs=attributes)  # type: ignore[arg-type]


@contextmanager
def _vectors_unchanged(vocab: Vocab, spans: Sequence[Span]) -> Iterator[None]:
    """spaCy adds a merged word to the vectors that all documents share, unless it has one.

    So each is lent the row of another word for the time of the merge.
    """
    vectors = vocab.vectors
    if not vocab.vectors_length or getattr(vectors, "mode", None) != "default":
        yield
        return
    with _VECTORS_LOCK:
        lent_row = next((row for row in vectors.key2row.values() if vectors.data[row].any()), 0)
        attribute = next(name for name, number in IDS.items() if number == vectors.attr).lower()
        keys = {getattr(vocab[span.text], attribute) for span in spans} - vectors.key2row.keys()
        vectors.key2row.update(dict.fromkeys(keys, lent_row))
        try:
            yield
        finally:
            for key in keys:
                del vectors.key2row[key]


def _keeps_its_words(members: Sequence[int], is_absorbed: np.ndarray) -> bool:
    """False if a member is merged with a token that is none."""
    return all(
        (at - 1 in members or not is_absorbed[at])
        and (at + 1 in members or not is_absorbed[at + 1])
        for at in members
    )


def _moved(doc: Doc, span: Span, members: Sequence[int], new_index: Sequence[int]) -> Span:
    note = note_of(span)
    if note.score is not None and members:
        moved = sorted({new_index[member] for member in members})
        facts = note.listed, note.type, note.is_best
        return make_span(doc, moved, note.score, span.label_, base_form_of(span), *facts)
    start, end = new_index[span.start], new_index[span.end]
    return Span(doc, start, end, span.label, kb_id=span.kb_id, span_id=span.id)
