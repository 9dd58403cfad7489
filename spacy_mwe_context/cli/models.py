"""The commands that make and score models."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ..common.errors import MweError
from ..common.storage import write_json
from ..languages import DEFAULT_LANGUAGE
from . import options
from .printing import percentages, print_table, remark, remark_skipped

_NO_CANDIDATE = "labelled expressions that are no candidates in this corpus"


class Precision(StrEnum):
    float32 = "float32"
    bfloat16 = "bfloat16"


def train(
    stats: options.Stats,
    output: Annotated[Path, Option("--output", "-o", help="The folder for the model.")],
    labels: options.Labels = None,
    lexicon: options.Lexicons = None,
    gold: options.Gold = None,
    model_labelled: Annotated[
        list[Path] | None, Option(help="A file made by `teach`. Repeatable.")
    ] = None,
    base: Annotated[
        Path | None, Option(help="A model to adapt: a folder, or a language code.")
    ] = None,
    pipeline: Annotated[
        str | None, Option(help="A spaCy pipeline whose tags to learn to use.")
    ] = None,
    features: options.FeatureSet = "extended",
    reference: Annotated[
        str | None, Option(help="Statistics of general text. [default: STATS]")
    ] = None,
    about: Annotated[str | None, Option(help="JSON with the model's sources and licence.")] = None,
    encoding: options.Encoding = "utf-8",
    skip_bad: options.SkipBad = False,
) -> None:
    """Learn a model from labels, lists of known expressions or annotated text."""
    from ..training.train import train

    summary = train(
        stats,
        output,
        labels=labels or (),
        lexicon=lexicon or (),
        gold=gold or (),
        model_labelled=model_labelled or (),
        base=base,
        pipeline=pipeline,
        features=features,
        reference=reference,
        about=about,
        encoding=encoding,
        skip_bad=skip_bad,
        progress=True,
    )
    remark_skipped(summary["skipped_records"])
    if summary["labels_used"]:
        remark(
            f"Learned from {summary['labels_used']:,} labels. "
            f"Skipped {summary['labels_skipped']:,} {_NO_CANDIDATE}."
        )
    for name in summary.get("partly_marked", ()):
        remark(f"{name} marks only some sorts of expression, and teaches only those.")
    if summary.get("held_out_f1"):
        remark(f"F1 on a held-out fifth of the gold text: {100 * summary['held_out_f1']:.1f}")
    added = f", and {summary['terms']:,} terms of this field" if "terms" in summary else ""
    remark(f"Wrote {output}, with {summary['entries']:,} entries{added}.")


def evaluate(
    stats: Annotated[Path | None, Argument(metavar="[STATS]", help="Needed for --labels.")] = None,
    labels: options.Labels = None,
    gold: options.Gold = None,
    features: options.FeatureSet = "extended",
    model: options.ModelFolder = None,
    pipeline: options.Pipeline = None,
    lang: options.OptionalLang = None,
    threshold: options.Threshold = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A JSON file for the results.")
    ] = None,
    encoding: options.Encoding = "utf-8",
    skip_bad: options.SkipBad = False,
) -> None:
    """Repeat the paper's five runs on --labels, or score a model on --gold text."""
    from ..formats.lines import files_in
    from ..lexicon.evaluation import evaluate_labels
    from ..pipeline.evaluating import evaluate_gold

    if bool(labels) == bool(gold) or (labels and not stats):
        raise MweError("Give either STATS with --labels, or --gold.")
    files, results = files_in(labels or gold or ()), {}
    if not files:
        remark("The folder has no files, so there is nothing to evaluate.")
    elif labels and stats:
        results = evaluate_labels(
            stats, files, features=features, encoding=encoding, skip_bad=skip_bad
        )
        _print_runs(results)
    else:
        results = evaluate_gold(
            files,
            model=model,
            pipeline=pipeline,
            lang=lang,
            threshold=threshold,
            encoding=encoding,
            skip_bad=skip_bad,
        )
        _print_scores(results)
    remark_skipped(results.get("skipped_records", 0))
    if output:
        write_json(output, results)


def _print_runs(results: dict[str, Any]) -> None:
    remark(
        f"{results['positives']:,} labels of 1 and {results['negatives']:,} of 0. "
        f"Skipped {results['skipped_labels']:,} {_NO_CANDIDATE}."
    )
    means = {name: results[name] for name in results["runs"][0]}
    runs = [*enumerate(results["runs"], 1), ("mean", means)]
    print_table(("run", *means), ((name, *percentages(run)) for name, run in runs))


def _print_scores(results: dict[str, Any]) -> None:
    exact = {name: results[name] for name in results["link"]}
    parts = {
        "exact": exact,
        **{n: results[n] for n in ("link", "gapped", "unseen")},
        **results["by_label"],
    }
    print_table(("", "precision", "recall", "F1"), ((n, *percentages(p)) for n, p in parts.items()))


def teach(
    gold: Annotated[list[Path], Option(help="Text with expressions marked. Repeatable.")],
    corpus: Annotated[
        list[Path] | None, Argument(help="Raw text to label: files or folders.")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="The .cupt file to write.")
    ] = None,
    save: Annotated[str | None, Option(help="A folder for the teacher, as a model.")] = None,
    lang: options.Lang = DEFAULT_LANGUAGE,
    lexicon: options.Lexicons = None,
    base: Annotated[
        Path | None, Option(help="The model whose lexicon --save takes. [default: packaged]")
    ] = None,
    encoder: Annotated[
        str, Option(help="A Hugging Face model, or its folder.")
    ] = "FacebookAI/roberta-base",
    layers: Annotated[int | None, Option(min=1, help="Keep only so many. [default: all]")] = None,
    words: Annotated[int, Option(min=1, help="How many words to label.")] = 3_000_000,
    epochs: Annotated[int, Option(min=1, help="Passes over the gold text.")] = 6,
    tuning_words: Annotated[
        int, Option(min=1, help="The most words of one gold file, over all passes.")
    ] = 220_000,
    precision: Annotated[
        Precision, Option(help="bfloat16 is twice as fast on some processors.")
    ] = Precision.float32,
    cache: Annotated[
        str | None, Option(help="A folder that keeps the teacher and its work for other runs.")
    ] = None,
    unit: options.Unit = "line",
    encoding: options.Encoding = "utf-8",
    text_field: options.TextField = "text",
    skip_bad: options.SkipBad = False,
) -> None:
    """Fine-tune a transformer. Let it label raw text for `train`, or save it as a model."""
    from ..formats.corpus import ReadOptions
    from ..formats.lines import files_in
    from ..model.saving import check_model_output, load_model
    from ..teacher.lessons import Tuning
    from ..teacher.teach import Teaching

    if bool(corpus) != bool(output) or not (output or save):
        raise MweError("Give a corpus and --output to label text, --save to keep a model, or both.")
    if save:
        check_model_output(Path(save))
        for other in (str(path) for path in (output, cache) if path):
            if Path(other).resolve().is_relative_to(Path(save).resolve()):
                raise MweError(f"{save} must hold only the model. Put {other} outside it.")
    if base:
        load_model(base, lang)
    result = Path(output or str(save)).resolve()
    teaching = Teaching(
        files_in(gold),
        lang,
        Tuning(encoder, layers, epochs, tuning_words, precision == Precision.bfloat16),
        Path(cache) if cache else result.with_name(f".{result.name}.unfinished"),
        files_in(lexicon or ()),
        ReadOptions(unit, encoding, text_field, skip_bad),
    )
    if corpus and output:
        count = teaching.label(corpus, words, output)
        remark(f"Wrote {count:,} model-labelled sentences to {output}.")
    if save:
        teaching.save(Path(save), base)
        remark(f"Wrote the model {save}.")
    if not cache:
        teaching.forget()
