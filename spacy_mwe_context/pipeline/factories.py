"""The entry points. spaCy imports this module for every pipeline, so it must stay light."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Span
from spacy.training import Example
from spacy.util import registry, resolve_dot_names

from ..formats.gold import read_gold
from ..formats.lines import BadRecords
from ..text.docs import marked_doc_of
from ..text.sentence import KINDS, kinds_named
from ..text.spans import (
    SPANS_KEY,
    base_form_of,
    doc_of,
    is_listed,
    member_tokens,
    score_of,
    type_of_span,
)
from .choices import Choices, listed
from .component import MweContext
from .holding import HeldModel
from .merging import MweMerger
from .scoring import score_examples

Span.set_extension("mwe_tokens", getter=member_tokens, force=True)
Span.set_extension("mwe_score", getter=score_of, force=True)
Span.set_extension("mwe_listed", getter=is_listed, force=True)
Span.set_extension("mwe_type", getter=type_of_span, force=True)
Span.set_extension("mwe_base_form", getter=base_form_of, force=True)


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
        "overlaps": False,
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
    overlaps: bool,
) -> MweContext:
    # spaCy describes a new component by what its factory's meta says right after this call.
    meta = nlp.get_factory_meta("mwe_context")
    nlp.set_factory_meta("mwe_context", replace(meta, retokenizes=merge))
    kinds = kinds_named(KINDS if labels is None else labels)
    lists = listed(include, "include"), listed(exclude, "exclude")
    # The meta is saved with a pipeline, and is back before its components are made again.
    holders = nlp.meta.setdefault("mwe_context_components", [])
    choices = Choices(threshold, kinds, *lists, overlaps)
    held = HeldModel(nlp.lang or "xx", model, choices, is_saved=name in holders)
    holders[:] = sorted({*holders, name})
    return MweContext(nlp, name, held, spans_key=spans_key, merge=merge, scorer=scorer)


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


@registry.callbacks("mwe_context.train_sourced.v1")
def make_sourced_trainer() -> Callable[[Language], Language]:
    """For `[initialize.after_init]`. spaCy switches sourced components off while it initialises."""

    def train_sourced(nlp: Language) -> Language:
        config = nlp.config.interpolate()
        kept = config["training"]["frozen_components"]
        for name, component in nlp.components:
            is_waiting = name in nlp.disabled and name not in kept
            if is_waiting and isinstance(component, MweContext) and component.is_sourced_in(nlp):
                (corpus,) = resolve_dot_names(config, [config["training"]["train_corpus"]])
                settings = config["initialize"]["components"].get(name, {})
                component.initialize(partial(corpus, nlp), nlp=nlp, **settings)
        return nlp

    return train_sourced
