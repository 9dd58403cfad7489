"""What the SVM's score, the context statistics and the teacher add to the tagger.

python benchmarks/ablation.py STATS MODEL TRAIN DEV... [--model-labelled FILE]

The lexicon is MODEL's. Without model labels, there is also a five-fold cross-validation on TRAIN.
"""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import typer

from spacy_mwe_context import Statistics, evaluate_gold
from spacy_mwe_context.common.hashing import Table
from spacy_mwe_context.formats.annotated import as_cupt
from spacy_mwe_context.formats.gold import read_gold
from spacy_mwe_context.formats.lines import BadRecords
from spacy_mwe_context.languages import habits_of
from spacy_mwe_context.lexicon.compiling import empty_lexicon
from spacy_mwe_context.matching.lexicon import NGRAM_MEASURES, Lexicon
from spacy_mwe_context.model.model import Model
from spacy_mwe_context.model.saving import SavedModel
from spacy_mwe_context.text.folds import FOLDS, chunks_by_fold
from spacy_mwe_context.text.sentence import Sentence
from spacy_mwe_context.training.examples import Examples
from spacy_mwe_context.training.learning import learn_tagger


def without_svm(lexicon: Lexicon) -> Lexicon:
    """Only the listed entries, all with one score."""
    entries = Table(lexicon.known.arrays | {"score": lexicon.known["listed"].astype(np.float16)})
    measures = lexicon.ngrams["measures"] * np.array([name != "score" for name in NGRAM_MEASURES])
    ngrams = Table(lexicon.ngrams.arrays | {"measures": measures})
    return replace(lexicon, entries=entries, ngrams=ngrams)


def f1_scores(
    lexicon: Lexicon,
    stats: Statistics | None,
    gold: Sequence[Sentence],
    model_labelled: Path | None,
    tests: Sequence[Path],
) -> list[float]:
    examples = Examples()
    examples.add_file(gold, None, is_model_labelled=False)
    if model_labelled:
        examples.add_file(read_gold(model_labelled, "utf-8", BadRecords()), None, True)
    learned = learn_tagger(examples, lexicon, habits_of("en"), stats)
    model = Model(habits_of("en"), learned.lexicon, learned.tagger, learned.calibration.threshold)
    with tempfile.TemporaryDirectory() as folder:
        SavedModel.of(model).write(Path(folder))
        return [100 * evaluate_gold(test, model=folder)["f1"] for test in tests]


def cross_validated(lexicon: Lexicon, stats: Statistics | None, gold: list[Sentence]) -> float:
    dealt = [(fold, sentence) for fold, chunk in chunks_by_fold(gold) for sentence in chunk]
    scores = []
    with tempfile.TemporaryDirectory() as folder:
        test = Path(folder, "fold.cupt")
        for held_out in range(FOLDS):
            test.write_text("".join(as_cupt(s) for f, s in dealt if f == held_out), "utf-8")
            seen = [sentence for fold, sentence in dealt if fold != held_out]
            scores += f1_scores(lexicon, stats, seen, None, [test])
    return float(np.mean(scores))


def main(
    stats: Path, model: Path, train: Path, dev: list[Path], model_labelled: Path | None = None
) -> None:
    lexicon, statistics = SavedModel.read(model).load().lexicon, Statistics(stats)
    gold = list(read_gold(train, "utf-8", BadRecords()))
    variants = {
        "everything": (lexicon, statistics),
        "no SVM": (without_svm(lexicon), statistics),
        "no statistics": (replace(without_svm(lexicon), ngrams=empty_lexicon().ngrams), None),
    }
    for name, variant in variants.items():
        scores = zip(dev, f1_scores(*variant, gold, model_labelled, dev), strict=True)
        cells = [f"{path.stem} {score:.1f}" for path, score in scores]
        if not model_labelled:
            cells.append(f"cross-validation {cross_validated(*variant, gold):.1f}")
        print(name, *cells, sep="; ", flush=True)


if __name__ == "__main__":
    typer.run(main)
