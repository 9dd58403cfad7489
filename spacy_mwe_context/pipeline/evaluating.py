"""`evaluate_gold`: scoring a model on annotated text."""

from collections.abc import Iterable
from typing import Any

from spacy.training import Example

from ..common.errors import MweError
from ..common.storage import AnyPath
from ..formats.gold import read_gold
from ..formats.lines import BadRecords, files_in
from ..text.docs import marked_doc_of
from ..text.spans import doc_of
from .annotating import BATCH_TEXTS, Annotator
from .scoring import score_examples


def evaluate_gold(
    gold: AnyPath | Iterable[AnyPath],
    *,
    model: AnyPath | None = None,
    pipeline: str | None = None,
    lang: str | None = None,
    threshold: float | None = None,
    encoding: str = "utf-8",
    skip_bad: bool = False,
) -> dict[str, Any]:
    """Exact `precision`, `recall` and `f1` (0 to 1), and the same for parts of the task."""
    files, bad = files_in(gold), BadRecords(skip_bad, can_skip=True)
    annotator = Annotator(model, pipeline, lang)
    annotator.prefer(threshold)
    nlp, key = annotator.nlp, annotator.component.spans_key
    sentences = (sentence for path in files for sentence in read_gold(path, encoding, bad, key))
    judged = (s for s in sentences if len(s.unjudged) < len(s.words))
    pairs = ((doc_of(sentence, nlp.vocab), sentence) for sentence in judged)
    examples = (
        Example(doc, marked_doc_of(sentence, nlp.vocab, key))
        for doc, sentence in nlp.pipe(pairs, as_tuples=True, batch_size=BATCH_TEXTS)
    )
    is_seen = annotator.component.held.finder.model.was_marked
    scores = score_examples(examples, spans_key=key, is_seen=is_seen)
    if scores["mwe_f"] is None:
        raise MweError("There is nothing to score: no word of the gold text is annotated.")

    def measures(source: dict[str, float], prefix: str) -> dict[str, float]:
        return {name: source[prefix + name[0]] for name in ("precision", "recall", "f1")}

    parts = {name: measures(scores, f"mwe_{name}_") for name in ("link", "gapped", "unseen")}
    by_label = {label: measures(row, "") for label, row in scores["mwe_per_type"].items()}
    return measures(scores, "mwe_") | parts | {"by_label": by_label, "skipped_records": bad.count}
