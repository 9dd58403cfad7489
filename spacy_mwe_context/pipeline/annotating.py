"""`annotate` and `evaluate_gold`: running a model over text."""

from collections.abc import Iterable, Iterator
from itertools import groupby, tee
from operator import itemgetter
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..common.storage import AnyPath
from ..formats.annotated import ANNOTATED_SUFFIXES, read_sentences
from ..formats.corpus import CorpusFile, ReadOptions, read_documents
from ..formats.gold import read_gold
from ..formats.lines import BadRecords, files_in, suffix_of
from ..formats.marked import sourced_doc_of
from ..model.saving import SavedModel, find_model
from ..text.passages import passages
from ..text.pipelines import blank_pipeline, load_pipeline
from ..text.spans import SPANS_KEY, doc_of, marked_doc_of
from . import factories  # noqa: F401  (registers them, also where nothing is installed)
from .merging import merge_expressions

BATCH_TEXTS = 256
_COMPONENT = "mwe_context"


def make_pipeline(
    model: AnyPath | None, pipeline: str | None, lang: str | None, threshold: float | None
) -> Language:
    """Without a language, it is that of the pipeline, or of the model, or English."""
    if lang is None and model is not None:
        lang = SavedModel.read(find_model(model, "")).lang
    nlp = load_pipeline(pipeline, lang) if pipeline else blank_pipeline(lang or "en")
    config = {"model": None if model is None else str(model), "threshold": threshold}
    if _COMPONENT not in nlp.pipe_names:
        nlp.add_pipe(_COMPONENT, config=config)
    elif model is not None or threshold is not None:
        own = nlp.get_pipe(_COMPONENT).to_bytes()  # type: ignore[attr-defined]
        component = nlp.replace_pipe(_COMPONENT, _COMPONENT, config=config)
        if model is None:
            component.from_bytes(own)  # type: ignore[attr-defined]
    return nlp


def annotate(
    texts: str | Iterable[str],
    *,
    model: AnyPath | None = None,
    pipeline: str | None = None,
    lang: str | None = None,
    threshold: float | None = None,
    merge: bool = False,
) -> Iterator[Doc]:
    """A Doc for each text, with its expressions in `doc.spans["mwe"]`."""
    nlp = make_pipeline(model, pipeline, lang, threshold)
    docs = annotate_texts(nlp, [texts] if isinstance(texts, str) else texts)
    return (merge_expressions(doc, SPANS_KEY) for doc in docs) if merge else docs


def annotate_texts(nlp: Language, texts: Iterable[str]) -> Iterator[Doc]:
    """A text of any length: a parser would need gigabytes for a whole novel at once."""
    parts = ((part, number) for number, text in enumerate(texts) for part in passages(text))
    for _, numbered in groupby(
        nlp.pipe(parts, as_tuples=True, batch_size=BATCH_TEXTS), itemgetter(1)
    ):
        docs = [doc for doc, _ in numbered]
        yield docs[0] if len(docs) == 1 else Doc.from_docs(docs, ensure_whitespace=False)


def annotate_files(
    nlp: Language, files: Iterable[CorpusFile], options: ReadOptions, bad: BadRecords, merge: bool
) -> Iterator[Doc]:
    """Annotated text keeps its own tokens and sentences."""
    for is_annotated, alike in groupby(files, lambda f: suffix_of(f.path) in ANNOTATED_SUFFIXES):
        if is_annotated:
            sentences = (s for f in alike for s in read_sentences(f.path, options.encoding, bad))
            docs = nlp.pipe(
                (sourced_doc_of(s, nlp.vocab) for s in sentences), batch_size=BATCH_TEXTS
            )
        else:
            docs = annotate_texts(
                nlp, (d.text for f in alike for d in read_documents(f, options, bad))
            )
        yield from (merge_expressions(doc, SPANS_KEY) for doc in docs) if merge else docs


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
    nlp = make_pipeline(model, pipeline, lang, threshold)
    sentences, ahead = tee(
        sentence for path in files for sentence in read_gold(path, encoding, bad)
    )
    docs = nlp.pipe((doc_of(sentence, nlp.vocab) for sentence in ahead), batch_size=BATCH_TEXTS)
    examples = (
        Example(doc, marked_doc_of(sentence, nlp.vocab, SPANS_KEY))
        for doc, sentence in zip(docs, sentences, strict=True)
    )
    scores = nlp.get_pipe(_COMPONENT).score(examples)  # type: ignore[attr-defined]

    def measures(source: dict[str, float], prefix: str) -> dict[str, float]:
        return {name: source[prefix + name[0]] for name in ("precision", "recall", "f1")}

    parts = {name: measures(scores, f"mwe_{name}_") for name in ("link", "gapped", "unseen")}
    by_label = {label: measures(row, "") for label, row in scores["mwe_per_type"].items()}
    return measures(scores, "mwe_") | parts | {"by_label": by_label, "skipped_records": bad.count}
