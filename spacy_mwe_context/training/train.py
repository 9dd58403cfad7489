"""`train`: from statistics, lists and annotated text to a saved model."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..common.errors import MweError
from ..common.storage import AnyPath
from ..formats.gold import read_gold
from ..formats.lines import BadRecords, files_in
from ..languages import habits_of
from ..lexicon.candidates import Candidates
from ..lexicon.compiling import empty_lexicon, for_tagger, with_reference
from ..lexicon.scorer import FEWEST_POSITIVES
from ..model.model import Model
from ..model.saving import SavedModel, check_model_output, load_model
from ..stats.statistics import Statistics, open_statistics
from ..terms.adapting import adapt
from ..text.pipelines import load_pipeline
from ..text.sentence import Sentence
from .examples import Examples
from .learning import learn_tagger
from .lists import GoldEntries, learn_lexicon, read_lists
from .settings import TrainingSettings, read_credits

Files = AnyPath | Iterable[AnyPath]
Summary = dict[str, Any]


def train(
    statistics: Statistics | AnyPath,
    output: AnyPath,
    *,
    labels: Files = (),
    lexicon: Files = (),
    gold: Files = (),
    model_labelled: Files = (),
    base: AnyPath | None = None,
    pipeline: str | None = None,
    features: str = "extended",
    reference: AnyPath | None = None,
    about: AnyPath | None = None,
    encoding: str = "utf-8",
    skip_bad: bool = False,
    progress: bool = False,
) -> Summary:
    """Writes a model to the folder `output`, and returns a summary of what it learned from."""
    stats = open_statistics(statistics)
    settings = TrainingSettings(
        labels=files_in(labels),
        lexicon=files_in(lexicon),
        gold=files_in(gold),
        model_labelled=files_in(model_labelled),
        pipeline=pipeline,
        features=features,
        reference=reference,
        credits=read_credits(about),
        encoding=encoding,
        skip_bad=skip_bad,
        progress=progress,
    )
    settings.check(has_base=base is not None)
    check_model_output(Path(output))
    if base is None:
        model, summary = learn_model(Model(habits_of(stats.lang), empty_lexicon()), stats, settings)
    else:
        model, summary = _adapt_model(load_model(base, stats.lang), stats, settings)
    SavedModel.of(model).write(Path(output))
    return summary


def train_on_sentences(
    sentences: Iterable[Sentence],
    lang: str,
    current: Model | None,
    statistics: AnyPath | None,
    lexicon: Files,
) -> Model:
    """A new tagger for `spacy train`, on top of the current model's lexicon."""
    settings = TrainingSettings(lexicon=files_in(lexicon))
    if settings.lexicon and not statistics:
        raise MweError("A lexicon needs statistics to learn from. Give both, or neither.")
    start = current or Model(habits_of(lang), empty_lexicon())
    return learn_model(start, Statistics(statistics) if statistics else None, settings, sentences)[
        0
    ]


def learn_model(
    start: Model,
    stats: Statistics | None,
    settings: TrainingSettings,
    sentences: Iterable[Sentence] | None = None,
) -> tuple[Model, Summary]:
    """The one way to a new model. It keeps the entries of `start`, and its lexicon if no
    statistics are given. `sentences` are more gold text.
    """
    bad, habits = BadRecords(settings.skip_bad, can_skip=True), start.habits
    general = Statistics(settings.reference) if settings.reference else None
    gold = GoldEntries(habits)
    examples = _examples(settings, sentences, gold, habits.lang, bad)
    model = replace(start, tagger=None, encoder={})
    summary: Summary = {}
    if stats:
        model, summary = _with_lexicon(model, stats, settings, gold, bool(examples.chunks), bad)
    if general:
        model = replace(model, lexicon=with_reference(model.lexicon, Candidates(general, habits)))
    if examples.is_model_labelled:
        lexicon = for_tagger(model.lexicon, habits)
        learned = learn_tagger(
            examples, lexicon, habits, stats, settings.trusts_compounds, settings.progress
        )
        threshold = learned.calibration.threshold
        model = replace(model, lexicon=learned.lexicon, tagger=learned.tagger, threshold=threshold)
        coverage = zip(settings.gold, learned.is_fully_marked, strict=False)
        summary["partly_marked"] = [path.name for path, is_full in coverage if not is_full]
        summary["held_out_f1"] = learned.calibration.best_f1

    record = _record(stats, settings)
    if sentences is not None:
        record["gold_sentences"] = int(sum(chunk.starts.sum() for chunk in examples.chunks))
    if len(start.lexicon.entries):
        record["lexicon_of"] = start.about
    model = replace(model, about={**settings.credits, "trained_on": record})
    return model, summary | {"entries": len(model.lexicon.entries), "skipped_records": bad.count}


def _examples(
    settings: TrainingSettings,
    sentences: Iterable[Sentence] | None,
    gold: GoldEntries,
    lang: str,
    bad: BadRecords,
) -> Examples:
    examples = Examples()
    nlp = load_pipeline(settings.pipeline, lang) if settings.pipeline else None
    files = [read_gold(path, settings.encoding, bad) for path in settings.gold]
    for file in [*files, *([] if sentences is None else [sentences])]:
        examples.add_file(gold.noting(file), nlp, is_model_labelled=False)
    for path in settings.model_labelled:
        examples.add_file(read_gold(path, settings.encoding, bad), nlp, is_model_labelled=True)
    return examples


def _with_lexicon(
    model: Model,
    stats: Statistics,
    settings: TrainingSettings,
    gold: GoldEntries,
    gets_tagger: bool,
    bad: BadRecords,
) -> tuple[Model, Summary]:
    candidates = Candidates(stats, model.habits)
    lists = read_lists(candidates, settings, has_base=False, bad=bad)
    lists = replace(lists, listed=lists.listed.plus(model.known))
    lexicon, known = learn_lexicon(candidates, lists, gold, settings.features)
    if not gets_tagger and known < FEWEST_POSITIVES:
        raise MweError(
            f"Only {known} of the known expressions are candidates in this corpus, "
            f"and {FEWEST_POSITIVES} are needed. Give more text or entries."
        )
    terms = lists.accepted.plus(model.terms) if gets_tagger else model.terms
    banned = lists.rejected if settings.labels else model.banned
    summary = {"labels_used": lists.labels_used, "labels_skipped": lists.labels_skipped}
    return replace(model, lexicon=lexicon, terms=terms, banned=banned), summary | {
        "known_in_corpus": known
    }


def _adapt_model(
    base: Model, stats: Statistics, settings: TrainingSettings
) -> tuple[Model, Summary]:
    bad, candidates = BadRecords(settings.skip_bad, can_skip=True), Candidates(stats, base.habits)
    general = Statistics(settings.reference) if settings.reference else None
    lists = read_lists(candidates, settings, has_base=True, bad=bad)
    model = adapt(base, candidates, lists.accepted, lists.listed, lists.rejected)
    if general:
        model = replace(
            model, lexicon=with_reference(model.lexicon, Candidates(general, base.habits))
        )
    about = {**model.about, **settings.credits, "adapted_with": _record(stats, settings)}
    return replace(model, about=about), {
        "labels_used": lists.labels_used,
        "labels_skipped": lists.labels_skipped,
        "terms": len(model.terms),
        "entries": len(model.lexicon.entries),
        "skipped_records": bad.count,
    }


def _record(stats: Statistics | None, settings: TrainingSettings) -> dict[str, Any]:
    corpus = {"corpus_words": stats.word_count, "features": settings.features} if stats else {}
    return {**corpus, **settings.file_names()}
