"""The entry points. spaCy imports this module for every pipeline, so it must stay light."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Span
from spacy.training import Example
from spacy.util import registry

from ..formats.gold import read_gold
from ..formats.lines import BadRecords
from ..text.spans import SPANS_KEY, doc_of, marked_doc_of, member_tokens, score_of
from .component import MweContext
from .merging import MweMerger
from .scoring import score_examples

Span.set_extension("mwe_tokens", getter=member_tokens, force=True)
Span.set_extension("mwe_score", getter=score_of, force=True)


@registry.scorers("mwe_context.scorer.v1")
def make_scorer() -> Callable[..., dict[str, Any]]:
    return score_examples


@Language.factory(
    "mwe_context",
    assigns=["doc.spans"],
    default_config={
        "model": None,
        "spans_key": SPANS_KEY,
        "threshold": None,
        "merge": False,
        "labels": None,
        "include": None,
        "exclude": None,
        "scorer": {"@scorers": "mwe_context.scorer.v1"},
    },
    default_score_weights={"mwe_f": 1.0, "mwe_p": 0.0, "mwe_r": 0.0, "mwe_per_type": None},
)
def make_mwe_context(
    nlp: Language,
    name: str,
    model: str | None,
    spans_key: str,
    threshold: float | None,
    merge: bool,
    labels: list[str] | None,
    include: list[str] | None,
    exclude: list[str] | None,
    scorer: Callable | None,
) -> MweContext:
    return MweContext(
        nlp.lang or "xx",
        name,
        model=model,
        spans_key=spans_key,
        threshold=threshold,
        merge=merge,
        labels=labels,
        include=include or (),
        exclude=exclude or (),
        scorer=scorer,
    )


@Language.factory("merge_mwes", retokenizes=True, default_config={"spans_key": SPANS_KEY})
def make_merge_mwes(nlp: Language, name: str, spans_key: str) -> MweMerger:
    return MweMerger(spans_key)


@registry.readers("mwe_context.gold_corpus.v1")
def make_gold_corpus(
    path: Path | None, spans_key: str = SPANS_KEY, encoding: str = "utf-8"
) -> Callable[[Language], Iterable[Example]]:
    """Reads `.cupt`, `.conllulex` or `.spacy` files for `spacy train`, with their own tokens."""

    def examples(nlp: Language) -> Iterator[Example]:
        for sentence in read_gold(Path(path), encoding, BadRecords(), spans_key) if path else ():
            yield Example(
                doc_of(sentence, nlp.vocab), marked_doc_of(sentence, nlp.vocab, spans_key)
            )

    return examples
