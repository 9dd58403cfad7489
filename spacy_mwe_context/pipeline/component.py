"""The `mwe_context` component."""

import threading
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, chain, islice, pairwise
from pathlib import Path
from traceback import walk_stack
from typing import Any

import numpy as np
import srsly
from spacy.attrs import SENT_START
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..common.errors import MweError
from ..common.hashing import MAX_MEMBERS, Table
from ..common.storage import AnyPath
from ..formats.wordlists import Listed
from ..matching.entries import listed_table, parse_entry
from ..matching.items import ATTRIBUTES
from ..model.finding import Finder, Found, Preferences
from ..model.saving import SavedModel, check_language, find_model, has_packaged_model
from ..text.sentence import KINDS, kinds_named
from ..text.spans import note_of, sentences_of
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
        self._include = _entries(include, "include", lang)
        self._exclude = _entries(exclude, "exclude", lang).column("keys")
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
        offsets = list(accumulate(map(len, docs), initial=0))
        found = self._predict(docs, offsets)
        notes = map(note_of, found.scores, found.gaps)
        rows = zip(found.starts, found.ends, found.kinds, notes, found.base_forms, strict=True)
        for doc, (offset, end) in zip(docs, pairwise(offsets), strict=True):
            count = bisect_left(found.starts, end) - bisect_left(found.starts, offset)
            doc.spans[self.spans_key] = [
                Span(doc, start - offset, stop - offset, kind, kb_id=note, span_id=base_form)
                for start, stop, kind, note, base_form in islice(rows, count)
            ]
            if self.merge:
                merge_expressions(doc, self.spans_key)
        return docs

    def _predict(self, docs: Sequence[Doc], offsets: Sequence[int]) -> Found:
        _, finder = self._require_model()
        attributes = np.concatenate([doc.to_array(ATTRIBUTES) for doc in docs])
        starts = attributes[:, ATTRIBUTES.index(SENT_START)] == 1
        starts[[offset for offset in offsets if offset < len(starts)]] = True
        stores: list[Any] = list({id(doc.vocab): doc.vocab.strings for doc in docs}.values())

        def spelling_of(key: int) -> str:
            return next(store[key] for store in stores if key in store)

        return finder.find(
            attributes, starts, stores[0].__getitem__ if len(stores) == 1 else spelling_of
        )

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
        saved, _ = self._require_model()
        return srsly.msgpack_dumps({"meta": saved.meta, "arrays": saved.arrays})

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "MweContext":
        try:
            files = srsly.msgpack_loads(data)
            saved = SavedModel(files["meta"], files["arrays"])
        except (ValueError, KeyError, TypeError) as error:
            raise MweError("The model is damaged: these bytes aren't a whole one.") from error
        self._use(saved)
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


def _entries(texts: Sequence[str], option: str, lang: str) -> Table:
    entries = []
    for text in texts:
        entry = parse_entry(Listed(" ".join(text.split())), lang)
        if entry is None:
            raise MweError(f"{option}: {text[:60]!r} must have from 2 to {MAX_MEMBERS} words.")
        entries.append(entry)
    return listed_table(entries)
