"""The `mwe_context` component."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from traceback import walk_stack
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..common.errors import MweError
from ..common.storage import AnyPath
from ..model.finding import Finder, Preferences
from ..model.saving import SavedModel, check_language, find_model, has_packaged_model
from ..text.sentence import KINDS, kinds_named
from ..text.spans import make_span, sentences_of
from .merging import merge_expressions

BATCH_TOKENS = 3_500

_this_thread = threading.local()


class MweContext:
    """Writes the expressions of each Doc to `doc.spans[spans_key]`."""

    def __init__(
        self,
        lang: str,
        name: str,
        *,
        model: AnyPath | None,
        spans_key: str,
        threshold: float | None,
        merge: bool,
        labels: Sequence[str] | None,
        include: Sequence[str],
        exclude: Sequence[str],
        scorer: Callable | None,
    ) -> None:
        if threshold is not None and not 0 <= threshold <= 1:
            raise MweError(f"The threshold must be from 0 to 1, not {threshold}.")
        self.name, self.spans_key, self.merge, self.scorer = name, spans_key, merge, scorer
        self._lang, self._folder, self._threshold = lang, model, threshold
        self._kinds = kinds_named(KINDS if labels is None else labels)
        self._include, self._exclude = tuple(include), tuple(exclude)
        self._saved: SavedModel | None = None
        self._finder: Finder | None = None
        if not _is_made_from_config():
            self._require_model()

    def _use(self, saved: SavedModel) -> None:
        model = saved.load()
        check_language(model, self._lang)
        threshold = model.threshold if self._threshold is None else self._threshold
        preferences = Preferences(threshold, self._kinds, self._include, self._exclude)
        self._saved, self._finder = saved, Finder(model, preferences)

    def _require_model(self) -> tuple[SavedModel, Finder]:
        if not (self._saved and self._finder):
            self._use(SavedModel.read(find_model(self._folder, self._lang)))
        assert self._saved and self._finder
        return self._saved, self._finder

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(kind for kind in KINDS if kind in self._kinds)

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        # A span group doesn't keep its Doc alive, so `nlp(text).spans["mwe"]` would raise E865.
        _this_thread.latest_doc = doc
        return doc

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        batch: list[Doc] = []
        tokens = 0
        for doc in docs:
            batch.append(doc)
            tokens += len(doc)
            if tokens >= BATCH_TOKENS or len(batch) >= batch_size:
                yield from self._annotate(batch)
                batch, tokens = [], 0
        if batch:
            yield from self._annotate(batch)

    def _annotate(self, docs: list[Doc]) -> list[Doc]:
        for doc, expressions in zip(docs, self._require_model()[1].find(docs), strict=True):
            doc.spans[self.spans_key] = [
                make_span(doc, found.members, found.score, found.kind, found.base_form)
                for found in expressions
            ]
            if self.merge:
                merge_expressions(doc, self.spans_key)
        return docs

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        statistics: str | None = None,
        lexicon: str | list[str] | None = None,
    ) -> None:
        """Trains the tagger, if the examples mark expressions. Otherwise the model is kept."""
        if not any(example.reference.spans.get(self.spans_key) for example in get_examples()):
            self._require_model()
            return
        from ..training.train import train_on_sentences  # brings in scikit-learn

        if self._folder is not None or has_packaged_model(self._lang):
            self._require_model()
        docs = (example.reference for example in get_examples())
        sentences = chain.from_iterable(sentences_of(doc, self.spans_key) for doc in docs)
        current = self._finder.model if self._finder else None
        model = train_on_sentences(sentences, self._lang, current, statistics, lexicon or [])
        self._use(SavedModel.of(model))

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        if not self.scorer:
            return {}
        is_seen = self._require_model()[1].model.was_marked
        return self.scorer(examples, spans_key=self.spans_key, is_seen=is_seen)

    def to_disk(self, path: AnyPath, *, exclude: Iterable[str] = ()) -> None:
        self._require_model()[0].write(Path(path))

    def from_disk(self, path: AnyPath, *, exclude: Iterable[str] = ()) -> "MweContext":
        self._use(SavedModel.read(Path(path)))
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self._require_model()[0].to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "MweContext":
        self._use(SavedModel.from_bytes(data))
        return self

    def __getstate__(self) -> dict[str, Any]:
        """A copy for another process gets the model's bytes, and makes its own caches."""
        return vars(self) | {"_finder": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _saved=None)
        if state["_saved"]:
            self._use(state["_saved"])


def _is_made_from_config() -> bool:
    """If so, spaCy goes on to load the pipeline's own model, or to train one.

    The folder that the config names may be long gone by then, and spaCy gives no other sign.
    """
    return any(frame.f_code.co_qualname == "Language.from_config" for frame, _ in walk_stack(None))
