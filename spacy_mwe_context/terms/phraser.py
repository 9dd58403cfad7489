"""`Phraser`: a scikit-learn transformer that learns a corpus's terms and merges them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted
from spacy.language import Language
from spacy.tokens import Doc

from ..common.errors import MweError, warn
from ..common.storage import AnyPath
from ..formats.documents import Texts, documents_in
from ..languages import DEFAULT_LANGUAGE, habits_of
from ..lexicon.compiling import empty_lexicon
from ..model.finding import Finder, Found, Preferences
from ..model.model import Model
from ..model.saving import SavedModel, has_packaged_model, load_model
from ..stats.counting import NoCandidates
from ..stats.statistics import Statistics
from ..text.passages import passages
from ..text.pipelines import blank_pipeline
from ..text.sentence import KINDS, kinds_named
from ..text.words import HYPHENS
from .adapting import LEADING_TERMS, MOST_FIELD_TERMS, best_terms, with_terms
from .extraction import statistics_of
from .knowledge import Knowledge
from .ranking import Ranking
from .selection import described

FUNCTION_KINDS = frozenset({"FUNC", "PHRASE", "ADV"})
BATCH_TEXTS = 256
# scikit-learn's vectorizers would cut a merged token at these.
_JOINTS = re.compile(rf"[\s'’{re.escape(HYPHENS)}]+")


class Phraser(TransformerMixin, BaseEstimator):
    """Goes before `CountVectorizer` or `TfidfVectorizer`. docs/reference.md has the parameters."""

    def __init__(
        self,
        lang: str = DEFAULT_LANGUAGE,
        *,
        model: AnyPath | None = None,
        top: int = MOST_FIELD_TERMS,
        min_count: int = 2,
        labels: Sequence[str] | None = None,
        joiner: str = "_",
        base_forms: bool = False,
        keep_words: bool = False,
    ) -> None:
        self.lang = lang
        self.model = model
        self.top = top
        self.min_count = min_count
        self.labels = labels
        self.joiner = joiner
        self.base_forms = base_forms
        self.keep_words = keep_words

    def fit(self, X: Texts, y: object = None) -> "Phraser":
        """Reads the texts once, and never holds them all."""
        self._kinds()
        if self.top < 0:
            raise MweError("top must be a number of terms, or 0 for all.")
        if self.model is not None or has_packaged_model(self.lang):
            model = load_model(self.model, self.lang)
        else:
            model = Model(habits_of(self.lang), empty_lexicon())
        try:
            with statistics_of(None, _several(X), self.lang, {}) as stats:
                model, self.terms_ = self._with_terms_of(stats, model)
        except NoCandidates:
            warn("The texts are too few to learn terms from, so only the model's own are merged.")
            self.terms_ = []
        self.model_ = SavedModel.of(model)
        self.__dict__.pop("_loaded", None)
        return self

    def transform(self, X: Texts) -> list[str]:
        check_is_fitted(self)
        nlp, finder = self._loaded
        kinds = self._kinds()
        parts = (
            (number, doc)
            for number, document in enumerate(documents_in(_several(X)))
            for doc in (
                [document.doc]
                if document.doc is not None
                else map(nlp.make_doc, passages(document.text, nlp))
            )
        )

        def merged() -> Iterator[tuple[int, str]]:
            while batch := list(islice(parts, BATCH_TEXTS)):
                for (number, doc), found in zip(
                    batch, finder.find([doc for _, doc in batch]), strict=True
                ):
                    yield number, " ".join(self._tokens(doc, [f for f in found if f.kind in kinds]))

        return [
            " ".join(text for _, text in pairs if text)
            for _, pairs in groupby(merged(), itemgetter(0))
        ]

    def fit_transform(self, X: Texts, y: object = None, **_: Any) -> list[str]:
        """An iterator can be read only once, so its texts are kept."""
        texts = list(X) if isinstance(X, Iterator) else X
        return self.fit(texts).transform(texts)

    def save(self, output: AnyPath) -> None:
        """As a model folder, for the component's `model` and for `--model`."""
        check_is_fitted(self)
        self.model_.write(Path(output))

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """A `Pipeline` asks every step for these. This one gives a single column of text."""
        return np.array(["text"], object)

    def _with_terms_of(self, stats: Statistics, model: Model) -> tuple[Model, list[str]]:
        ranking = Ranking.of(stats, Knowledge.of(model))
        best = best_terms(ranking, ranking.sums, len(ranking.terms))
        best = best[ranking.terms.counts[best] >= self.min_count][: self.top or None]
        rows = described(ranking, best, ranking.scores("terms", best))
        headwords = [row["expression"] for row, _ in rows]
        return with_terms(model, ranking, best[:LEADING_TERMS], best), headwords

    def _kinds(self) -> frozenset[str]:
        if self.labels is None:
            return frozenset(KINDS) - FUNCTION_KINDS
        return kinds_named([self.labels] if isinstance(self.labels, str) else self.labels)

    @cached_property
    def _loaded(self) -> tuple[Language, Finder]:
        model = self.model_.load()
        return blank_pipeline(model.lang), Finder(model, Preferences(model.threshold))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in super().__getstate__().items() if name != "_loaded"}

    def _tokens(self, doc: Doc, found: Iterable[Found]) -> Iterator[str]:
        tokens, start = [token.text for token in doc], 0
        for expression in found:
            first, end = expression.members[0], expression.members[-1] + 1
            gaps = set(range(first, end)).difference(expression.members)
            if first < start or not all(tokens[at].isspace() for at in gaps):
                continue
            text = expression.base_form if self.base_forms else " ".join(tokens[first:end])
            yield from _visible(tokens[start : end if self.keep_words else first])
            yield self.joiner.join(filter(None, _JOINTS.split(text)))
            start = end
        yield from _visible(tokens[start:])


def _visible(tokens: Sequence[str]) -> Iterator[str]:
    return (token for token in tokens if not token.isspace())


def _several(texts: Texts) -> Texts:
    if isinstance(texts, str | Doc):
        raise MweError("Pass a list or other iterable of texts, not one text.")
    return texts
