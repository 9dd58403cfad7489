"""The paper's experiment: five stratified splits of labelled candidates."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import accuracy_score, precision_score, recall_score
from sklearn.model_selection import StratifiedShuffleSplit

from ..common.errors import MweError
from ..common.storage import AnyPath
from ..formats.lines import BadRecords, files_in
from ..formats.wordlists import read_labels
from ..stats.statistics import Statistics, open_statistics
from .candidates import Candidates
from .features import Describer, Features
from .svm import fit_svm

RUNS = 5
TEST_SHARE = 1 / 3
FEWEST_OF_A_CLASS = 3
MEASURES = ("precision", "recall", "accuracy")


@dataclass(frozen=True)
class Labelled:
    candidates: np.ndarray
    targets: np.ndarray
    skipped: int  # labels that name no candidate


@dataclass(frozen=True)
class Run:
    tested: np.ndarray  # positions in the labelled set
    decisions: np.ndarray
    measures: dict[str, float]


def evaluate_labels(
    statistics: Statistics | AnyPath,
    labels: AnyPath | Iterable[AnyPath],
    *,
    features: str = "extended",
    encoding: str = "utf-8",
    skip_bad: bool = False,
) -> dict[str, Any]:
    """Mean `precision`, `recall` and `accuracy` (0 to 1) of the SVM, and each of its `runs`."""
    candidates = Candidates(open_statistics(statistics))
    bad = BadRecords(skip_bad, can_skip=True)
    labelled = find_labelled(candidates, files_in(labels), encoding, bad)
    runs = five_runs(candidates, labelled, features)
    return summary_of(runs, labelled) | {"features": features, "skipped_records": bad.count}


def find_labelled(
    candidates: Candidates, paths: Sequence[Path], encoding: str, bad: BadRecords
) -> Labelled:
    """Of two labels for one candidate, the later counts."""
    found: dict[int, bool] = {}
    skipped = 0
    for label in (label for path in paths for label in read_labels(path, encoding, bad)):
        index = candidates.find_text(label.text)
        if index is None:
            skipped += 1
        else:
            found[index] = label.is_expression
    targets = np.array(list(found.values()), bool)
    check_classes(targets, skipped, paths, FEWEST_OF_A_CLASS)
    return Labelled(np.array(list(found)), targets, skipped)


def check_classes(targets: np.ndarray, skipped: int, paths: Sequence[Path], fewest: int) -> None:
    """`targets` has the labels that name a candidate."""
    names = ", ".join(map(str, paths))
    if not len(targets):
        raise MweError(f"{names}: none of the {skipped:,} labels is a candidate in this corpus.")
    ones, zeros = int(targets.sum()), int((~targets).sum())
    if min(ones, zeros) < fewest:
        cause = "too few of one class" if min(ones, zeros) else "only one class"
        raise MweError(
            f"{names}: the labels found in the corpus have {cause} ({ones:,} with 1, "
            f"{zeros:,} with 0). At least {fewest} of each are needed."
        )


def five_runs(candidates: Candidates, labelled: Labelled, feature_set: str) -> list[Run]:
    return runs_on(Describer(candidates, feature_set, known=None)(labelled.candidates), labelled)


def runs_on(features: Features, labelled: Labelled) -> list[Run]:
    splits = StratifiedShuffleSplit(RUNS, test_size=TEST_SHARE, random_state=0)
    runs = []
    for seen, tested in splits.split(labelled.targets, labelled.targets):
        decisions = fit_svm(features, labelled.targets, rows=seen).decisions(features)[tested, 0]
        pair = labelled.targets[tested], decisions > 0
        values = precision_score(*pair, zero_division=0), recall_score(*pair), accuracy_score(*pair)
        runs.append(Run(tested, decisions, dict(zip(MEASURES, map(float, values), strict=True))))
    return runs


def summary_of(runs: Sequence[Run], labelled: Labelled) -> dict[str, Any]:
    means = {name: float(np.mean([run.measures[name] for run in runs])) for name in MEASURES}
    return means | {
        "runs": [run.measures for run in runs],
        "positives": int(labelled.targets.sum()),
        "negatives": int((~labelled.targets).sum()),
        "skipped_labels": labelled.skipped,
    }
