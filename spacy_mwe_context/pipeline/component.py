"""The `mwe_context` component."""

import threading
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, SpanGroup
from spacy.training import Example
from spacy.util import raise_error

from ..common.errors import MweError, warn
from ..common.storage import AnyPath
from ..model.finding import Found
from ..model.saving import SavedModel, has_packaged_model
from ..text.docs import sentences_of
from ..text.sentence import KINDS
from ..text.spans import ORDER_THAT_WORKS, make_span
from .holding import HeldModel
from .merging import MweMerger, merge_expressions

BATCH_TOKENS = 12_000

_this_thread = threading.local()


def kept_alive(doc: Doc) -> Doc:
    """A span group doesn't keep its Doc alive, so `nlp(text).spans["mwe"]` would raise E865."""
    _this_thread.latest_doc = doc
    return doc


class MweContext:
    """Writes the expressions of each Doc to `doc.spans[spans_key]`."""

    def __init__(
        self,
        nlp: Language,
        name: str,
        held: HeldModel,
        *,
        spans_key: str,
        merge: bool,
        scorer: Callable | None,
    ) -> None:
        self.name, self.held = name, held
        self.spans_key, self.merge, self.scorer = spans_key, merge, scorer
        self._pipeline: weakref.ref[Language] | None = weakref.ref(nlp)
        self._error_handler: Callable | None = None
        self._is_initialized = False

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(kind for kind in KINDS if kind in self.held.choices.kinds)

    def __call__(self, doc: Doc) -> Doc:
        if fault := self.fault_in_order():
            warn(fault)
        self.set_annotations([doc], self.predict([doc]))
        return kept_alive(doc)

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        if fault := self.fault_in_order():
            warn(fault)
        self.held.require()  # a missing model is no document's fault
        for batch in _batches(docs, batch_size):
            try:
                self.set_annotations(batch, self.predict(batch))
            except Exception as error:
                self.get_error_handler()(self.name, self, batch, error)
            else:
                yield from batch

    def predict(self, docs: Iterable[Doc]) -> list[list[Found]]:
        """The expressions of each Doc, which is left as it is."""
        return self.held.finder.find(list(docs))

    def set_annotations(self, docs: Iterable[Doc], predictions: Sequence[Sequence[Found]]) -> None:
        for doc, expressions in zip(docs, predictions, strict=True):
            spans = [make_span(doc, *found) for found in expressions]
            doc.spans[self.spans_key] = SpanGroup(doc, name=self.spans_key, spans=spans)
            if self.merge:
                merge_expressions(doc, self.spans_key)

    def fault_in_order(self) -> str | None:
        """spaCy's retokenizer doesn't move span groups, so only our own merging may follow."""
        nlp = self._pipeline and self._pipeline()
        has_run = False
        for name, component in nlp.pipeline if nlp else ():
            is_ours = isinstance(component, MweContext | MweMerger)
            if nlp and has_run and not is_ours and nlp.get_pipe_meta(name).retokenizes:
                return (
                    f"'{name}' moves the spans of '{self.name}' off their words. {ORDER_THAT_WORKS}"
                )
            has_run = has_run or component is self
        return None

    def is_sourced_in(self, nlp: Language) -> bool:
        return self._pipeline is not None and self._pipeline() is not nlp

    def set_error_handler(self, error_handler: Callable) -> None:
        self._error_handler = error_handler

    def get_error_handler(self) -> Callable:
        nlp = self._pipeline and self._pipeline()
        return self._error_handler or (nlp.default_error_handler if nlp else raise_error)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        statistics: str | None = None,
        lexicon: str | list[str] | None = None,
    ) -> None:
        """Trains the tagger, if the examples mark expressions. Otherwise the model is kept."""
        held, self._is_initialized = self.held, True
        if not self._are_marked(get_examples()):
            held.require()
            return
        from ..training.train import train_on_sentences  # brings in scikit-learn

        has_model = held.is_loaded or held.folder is not None or has_packaged_model(held.lang)
        current = held.finder.model if has_model else None
        docs = (example.reference for example in get_examples())
        sentences = chain.from_iterable(sentences_of(doc, self.spans_key) for doc in docs)
        model = train_on_sentences(sentences, held.lang, current, statistics, lexicon or [])
        held.use(SavedModel.of(model))

    def update(self, examples: Iterable[Example], **kwargs: Any) -> None:
        """The tagger counts over all its examples before it learns, so a batch can't teach it."""
        if not self._is_initialized and self._are_marked(examples):
            warn(
                f"'{self.name}' learns nothing from these examples: it is trained when it is "
                "initialised. To train it where it is sourced, add [initialize.after_init] with "
                '@callbacks = "mwe_context.train_sourced.v1". To keep it, freeze it.'
            )

    def _are_marked(self, examples: Iterable[Example]) -> bool:
        return any(example.reference.spans.get(self.spans_key) for example in examples)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        if not self.scorer:
            return {}
        is_seen = self.held.finder.model.was_marked
        return self.scorer(examples, spans_key=self.spans_key, is_seen=is_seen)

    def to_disk(self, path: AnyPath, *, exclude: Iterable[str] = ()) -> None:
        for entry in (*self.held.choices.include, *self.held.choices.exclude):
            if "${" in entry.text:
                raise MweError(f"Can't save {entry.text!r}: a config takes ${{…}} for a variable.")
        self.held.saved.write(Path(path))

    def from_disk(self, path: AnyPath, *, exclude: Iterable[str] = ()) -> "MweContext":
        self.held.use(SavedModel.read(Path(path)))
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self.held.saved.to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "MweContext":
        self.held.use(SavedModel.from_bytes(data))
        return self

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_pipeline": None}


def _batches(docs: Iterable[Doc], most_docs: int) -> Iterator[list[Doc]]:
    batch: list[Doc] = []
    tokens = 0
    for doc in docs:
        batch.append(doc)
        tokens += len(doc)
        if tokens >= BATCH_TOKENS or len(batch) >= most_docs:
            yield batch
            batch, tokens = [], 0
    if batch:
        yield batch
