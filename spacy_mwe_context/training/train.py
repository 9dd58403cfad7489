"""`train`: from statistics, lists and annotated text to a saved model."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ..common.errors import MweError
from ..common.hashing import Table
from ..common.storage import AnyPath, read_json
from ..formats.gold import read_gold
from ..formats.lines import BadRecords, files_in
from ..formats.wordlists import Listed, read_known, read_labels
from ..lexicon.candidates import Candidates
from ..lexicon.compiling import compile_lexicon, empty_lexicon, with_reference
from ..lexicon.evaluation import check_classes
from ..lexicon.scorer import FEWEST_POSITIVES, learn_scorer
from ..matching.entries import keys_of, listed_table, parse_entries
from ..matching.lexicon import Lexicon
from ..model.model import Model
from ..model.saving import SavedModel, check_model_output, load_model
from ..stats.statistics import Statistics, open_statistics
from ..terms.adapting import adapt
from ..text.pipelines import load_pipeline
from ..text.sentence import Sentence
from .examples import Examples
from .learning import learn_tagger

Files = AnyPath | Iterable[AnyPath]


@dataclass(frozen=True)
class _Lists:
    accepted: Table  # labelled 1
    rejected: np.ndarray  # the stem keys of what is labelled 0
    listed: Table
    labels_used: int
    labels_skipped: int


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
) -> dict[str, Any]:
    """Writes a model to the folder `output`, and returns a summary of what it learned from."""
    stats, bad = open_statistics(statistics), BadRecords(skip_bad, can_skip=True)
    given = {"labels": labels, "lexicon": lexicon, "gold": gold, "model_labelled": model_labelled}
    files = {name: files_in(paths) for name, paths in given.items()}
    _check_sources(files, base)
    check_model_output(Path(output))
    credits = _credits(about)
    general = Statistics(reference) if reference else None
    base_model = None if base is None else load_model(base, stats.lang)

    candidates = Candidates(stats)
    has_other_positives = bool(base_model or files["lexicon"] or files["gold"])
    lists = _read_lists(
        candidates, files["labels"], files["lexicon"], has_other_positives, encoding, bad
    )
    summary: dict[str, Any] = {
        "labels_used": lists.labels_used,
        "labels_skipped": lists.labels_skipped,
    }
    if base_model:
        model = adapt(base_model, candidates, lists.accepted, lists.listed, lists.rejected)
        summary["terms"] = len(model.terms)
    else:
        marked = [] if files["lexicon"] or len(lists.accepted) else files["gold"]
        teaching = _marked_entries(marked, stats.lang, encoding, skip_bad)
        compiled, summary["known_in_corpus"] = _learn_lexicon(candidates, lists, teaching, features)
        if not files["gold"] and summary["known_in_corpus"] < FEWEST_POSITIVES:
            raise MweError(
                f"Only {summary['known_in_corpus']} of the known expressions are candidates "
                f"in this corpus, and {FEWEST_POSITIVES} are needed. Give more text or entries."
            )
        model = Model(stats.lang, compiled, banned=lists.rejected)
    del candidates
    if general:
        model = replace(model, lexicon=with_reference(model.lexicon, Candidates(general)))
    if files["gold"]:
        examples, nlp = Examples(), load_pipeline(pipeline, stats.lang) if pipeline else None
        for name in ("gold", "model_labelled"):
            for path in files[name]:
                examples.add_file(read_gold(path, encoding, bad), nlp, name == "model_labelled")
        learned = learn_tagger(examples, model.lexicon, stats.lang, stats, progress)
        model = replace(
            model,
            tagger=learned.tagger,
            threshold=learned.calibration.threshold,
            terms=lists.accepted,
        )
        coverage = zip(files["gold"], learned.is_fully_marked, strict=False)
        summary["partly_marked"] = [path.name for path, is_full in coverage if not is_full]
        summary["held_out_f1"] = learned.calibration.best_f1

    inputs = {name: [path.name for path in paths] for name, paths in files.items() if paths}
    inputs_record = {"corpus_words": stats.word_count, "features": features, **inputs}
    record = {"adapted_with" if base_model else "trained_on": inputs_record}
    SavedModel.of(replace(model, about=model.about | credits | record)).write(Path(output))
    return summary | {"entries": len(model.lexicon.entries), "skipped_records": bad.count}


def train_on_sentences(
    sentences: Iterable[Sentence],
    lang: str,
    current: Model | None,
    statistics: AnyPath | None,
    lexicon: Files,
) -> Model:
    """A new tagger for `spacy train`. Without statistics, it keeps the current model's lexicon."""
    stats = Statistics(statistics) if statistics else None
    model = current or Model(lang, empty_lexicon())
    if stats:
        candidates = Candidates(stats)
        lists = _read_lists(candidates, [], files_in(lexicon), True, "utf-8", BadRecords())
        lists = replace(lists, listed=lists.listed.plus(model.known))
        compiled, _ = _learn_lexicon(candidates, lists, listed_table([]), "extended")
        model = replace(model, lexicon=compiled)
    elif files_in(lexicon):
        raise MweError("A lexicon needs statistics to learn from. Give both, or neither.")
    examples = Examples()
    examples.add_file(sentences, pipeline=None, is_model_labelled=False)
    learned = learn_tagger(examples, model.lexicon, lang, stats)
    return replace(model, tagger=learned.tagger, threshold=learned.calibration.threshold)


def _check_sources(files: dict[str, list[Path]], base: AnyPath | None) -> None:
    if files["model_labelled"] and not files["gold"]:
        raise MweError("--model-labelled also needs --gold, on which the tagger is calibrated.")
    if base is not None and files["gold"]:
        raise MweError("--base keeps its own tagger. To train one on --gold, leave --base out.")
    if base is None and not any(files.values()):
        raise MweError("There is nothing to learn from. Give --labels, --lexicon or --gold.")


def _credits(about: AnyPath | None) -> dict[str, Any]:
    credits = read_json(Path(about)) if about else {}
    if not isinstance(credits, dict) or not set(credits) <= {
        "description",
        "sources",
        "license",
        "command",
    }:
        raise MweError(
            f"{about} must be a JSON object with description, sources, license or command."
        )
    return credits


def _read_lists(
    candidates: Candidates,
    label_files: Sequence[Path],
    list_files: Sequence[Path],
    has_other_positives: bool,
    encoding: str,
    bad: BadRecords,
) -> _Lists:
    """Of two labels for one expression, the later counts."""
    lang = candidates.stats.lang
    labels = [label for path in label_files for label in read_labels(path, encoding, bad)]
    parsed = parse_entries(labels, lang)
    entries = list({entry.stems: entry for entry in parsed}.values())
    keys, marks = keys_of(entries), np.array([entry.is_expression for entry in entries], bool)
    is_found = candidates.groups_with(keys) >= 0
    skipped = len(labels) - len(parsed) + int((~is_found).sum())
    if label_files:
        check_classes(marks[is_found], skipped, label_files, 0 if has_other_positives else 1)
    listed = listed_table(
        parse_entries((x for p in list_files for x in read_known(p, encoding, bad)), lang)
    )
    accepted = listed_table(entry for entry in entries if entry.is_expression)
    listed = listed.where(~np.isin(listed.column("keys"), keys[~marks]))
    return _Lists(accepted, np.sort(keys[~marks]), listed, int(is_found.sum()), skipped)


def _marked_entries(gold: Sequence[Path], lang: str, encoding: str, skip_bad: bool) -> Table:
    marked = {
        Listed(
            " ".join(sentence.words[member] for member in expression.members), expression.kind
        ): 1
        for path in gold
        for sentence in read_gold(path, encoding, BadRecords(skip_bad, can_skip=True))
        for expression in sentence.expressions
    }
    return listed_table(parse_entries(marked, lang))


def _learn_lexicon(
    candidates: Candidates, lists: _Lists, teaching: Table, features: str
) -> tuple[Lexicon, int]:
    """`teaching` has more positives for the SVM, which don't become listed entries."""
    known = lists.accepted.plus(lists.listed)
    scorer = learn_scorer(candidates, known.plus(teaching), lists.rejected, features)
    scores, kinds = scorer.score_groups()
    return compile_lexicon(candidates, scores, kinds, known, lists.rejected), scorer.positives
