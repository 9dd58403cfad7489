"""`annotate`: running a model over texts and files."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, groupby, islice
from operator import itemgetter

from spacy.language import Language
from spacy.tokens import Doc

from ..common.errors import MweError
from ..common.storage import AnyPath
from ..formats.annotated import ANNOTATED_SUFFIXES, read_sentences
from ..formats.corpus import CorpusFile, ReadOptions, read_documents
from ..formats.documents import Document, Texts, documents_in
from ..formats.lines import BadRecords
from ..formats.marked import Marked
from ..formats.suffixes import suffix_of
from ..languages import DEFAULT_LANGUAGE
from ..languages.foreign import LanguageWatch
from ..model.saving import SavedModel, find_model
from ..text.passages import passages
from ..text.pipelines import blank_pipeline, load_pipeline
from ..text.sentence import kinds_named
from ..text.spans import doc_of
from . import factories  # noqa: F401  (registers them, also where nothing is installed)
from .choices import Entries, listed
from .component import MweContext, kept_alive
from .merging import merge_expressions

BATCH_TEXTS = 256


def annotate(
    texts: Texts | str | Doc,
    *,
    model: AnyPath | None = None,
    pipeline: str | None = None,
    lang: str | None = None,
    threshold: float | None = None,
    merge: bool = False,
    labels: str | Iterable[str] | None = None,
    include: str | Iterable[str] | None = None,
    exclude: str | Iterable[str] | None = None,
) -> Iterator[Doc]:
    """A Doc for each text, with its expressions in `doc.spans["mwe"]`."""
    documents = documents_in(texts)
    if not (model or pipeline or lang):
        first = list(islice(documents, 1))
        lang = next((d.doc.lang_ for d in first if d.doc is not None), None) or None
        documents = chain(first, documents)
    annotator = Annotator(model, pipeline, lang, merge)
    annotator.prefer(threshold, labels, include, exclude)
    return (kept_alive(marked.doc) for marked in annotator.mark(documents))


class Annotator:
    """A pipeline with our component, which is the saved pipeline's own if it has one."""

    def __init__(
        self, model: AnyPath | None, pipeline: str | None, lang: str | None, merge: bool = False
    ) -> None:
        """Without a language, it is that of the model, or of the pipeline, or the default."""
        saved = None if model is None else SavedModel.read(find_model(model, ""))
        lang = lang or (saved.lang if saved else None)
        nlp = (
            load_pipeline(pipeline, lang) if pipeline else blank_pipeline(lang or DEFAULT_LANGUAGE)
        )
        self.nlp, self.component, self._merge = nlp, _component_of(nlp, model), merge
        self._watch = None if lang or pipeline else LanguageWatch(DEFAULT_LANGUAGE)
        if saved:
            self.component.held.use(saved)
        self.component.held.require()
        if fault := self.component.fault_in_order():
            raise MweError(f"In the pipeline '{pipeline}', {fault}")

    def prefer(
        self,
        threshold: float | None,
        labels: str | Iterable[str] | None = None,
        include: Entries | None = None,
        exclude: Entries | None = None,
    ) -> None:
        """A saved pipeline keeps the settings that aren't given, and its lists are added to."""
        before = self.component.held.choices
        choices = replace(
            before,
            include=before.include + listed(include, "include"),
            exclude=before.exclude + listed(exclude, "exclude"),
        )
        if threshold is not None:
            choices = replace(choices, threshold=threshold)
        if labels is not None:
            kinds = kinds_named([labels] if isinstance(labels, str) else labels)
            choices = replace(choices, kinds=kinds)
        if choices != before:
            self.component.held.choose(choices)

    def mark(self, documents: Iterable[Document]) -> Iterator[Marked]:
        """A text of any length: a parser would need gigabytes for a whole novel at once."""
        parts = (
            (part, (number, document.id, document.source))
            for number, document in enumerate(documents)
            for part in self._parts(document)
        )
        piped = self.nlp.pipe(parts, as_tuples=True, batch_size=BATCH_TEXTS)
        for (_, id, source), pairs in groupby(piped, itemgetter(1)):
            docs = [doc for doc, _ in pairs]
            doc = docs[0] if len(docs) == 1 else Doc.from_docs(docs, ensure_whitespace=False)
            yield Marked(self._finished(doc), self.component.spans_key, id, source)
        if self._watch:
            self._watch.finish()

    def mark_files(
        self, files: Iterable[CorpusFile], options: ReadOptions, bad: BadRecords
    ) -> Iterator[Marked]:
        for is_annotated, alike in groupby(
            files, lambda f: suffix_of(f.path) in ANNOTATED_SUFFIXES
        ):
            if is_annotated:
                yield from self._mark_annotated(alike, options.encoding, bad)
            else:
                yield from self.mark(d for f in alike for d in read_documents(f, options, bad))

    def _mark_annotated(
        self, files: Iterable[CorpusFile], encoding: str, bad: BadRecords
    ) -> Iterator[Marked]:
        """Annotated text keeps its own tokens and sentences."""
        parts = (
            (doc_of(sentence, self.nlp.vocab), (f"{file.name}, sentence {number}", sentence))
            for file in files
            for number, sentence in enumerate(read_sentences(file.path, encoding, bad), 1)
        )
        for doc, (source, sentence) in self.nlp.pipe(parts, as_tuples=True, batch_size=BATCH_TEXTS):
            yield Marked(self._finished(doc), self.component.spans_key, None, source, sentence)

    def _parts(self, document: Document) -> Iterable[str | Doc]:
        if self._watch:
            self._watch.see(document.text)
        doc = document.doc
        if doc is None:
            return passages(document.text, self.nlp)
        if doc.vocab is self.nlp.vocab or len(self.nlp.pipeline) == 1:
            return [doc]
        # spaCy's own components write labels that only their pipeline's Vocab can spell.
        copy = Doc(self.nlp.vocab).from_bytes(doc.to_bytes(exclude=["user_data"]))
        copy.user_data.update(doc.user_data)
        return [copy]

    def _finished(self, doc: Doc) -> Doc:
        return merge_expressions(doc, self.component.spans_key) if self._merge else doc


def _component_of(nlp: Language, model: AnyPath | None) -> MweContext:
    own = {name: pipe for name, pipe in nlp.components if isinstance(pipe, MweContext)}
    if not own:
        config = {"model": None if model is None else str(model)}
        component = nlp.add_pipe("mwe_context", config=config)
        assert isinstance(component, MweContext)
        return component
    name = min(own, key=lambda name: name in nlp.disabled)
    nlp.enable_pipe(name)
    return own[name]
