"""Everything that the paper reports of its labelled candidates."""

import warnings
from typing import Any

import numpy as np
from scipy.stats import ttest_ind
from sklearn.preprocessing import scale

from ..lexicon.candidates import Candidates
from ..lexicon.evaluation import Labelled, five_runs, summary_of
from ..lexicon.features import PAPER_MEANINGS, paper_numbers
from . import figures

SAMPLES_PER_OUTCOME = 8
STARS_PER_CLASS = 25
_OUTCOMES = {
    "Rightly accepted": (True, True),
    "Wrongly accepted": (False, True),
    "Rightly rejected": (False, False),
    "Wrongly rejected": (True, False),
}
_CAPTIONS = {
    "Precision-recall curve": "A line a run. Going right, the classifier accepts more, so it finds "
    "more of your expressions (recall) and is right less often (precision). The nearer a line "
    "stays to the top, the better. AP is its average height.",
    "Features ranked by t-test": "Which features set expressions apart from other sequences. The "
    "longer the bar, the surer the difference. Under about 2, it may be chance.",
    "Andrews curves": "Each thin line draws all the features of one labelled sequence as a wave, "
    "so that similar sequences give similar waves. The axes have no meaning of their own. Where "
    "blue and orange part, the features tell expressions from the rest.",
    "Star plot": "A star a labelled sequence, with a ray for each feature, clockwise from x1 at "
    "the top. A longer ray is a higher count. Blue stars are expressions and orange ones are not. "
    "Look for a shape that only one colour has.",
}


def describe_experiment(
    candidates: Candidates, labelled: Labelled, feature_set: str
) -> dict[str, Any]:
    runs, targets = five_runs(candidates, labelled, feature_set), labelled.targets

    def texts(positions: np.ndarray) -> list[str]:
        rows = candidates.rows[labelled.candidates[positions]]
        return [" ".join(words) for words in candidates.stats.words(rows)]

    tested, accepted = runs[0].tested, runs[0].decisions > 0
    samples = {
        title: texts(
            tested[(targets[tested] == truth) & (accepted == verdict)][:SAMPLES_PER_OUTCOME]
        )
        for title, (truth, verdict) in _OUTCOMES.items()
    }
    numbers = paper_numbers(candidates, labelled.candidates)
    values = scale(np.array(list(numbers.values()), float).T)
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # a constant feature
        t = np.nan_to_num(
            ttest_ind(values[targets], values[~targets], equal_var=False).statistic,
            posinf=0,
            neginf=0,
        )
    order = np.argsort(-abs(t))
    shuffled = np.random.default_rng(0).permutation(len(targets))
    stars = np.concatenate(
        [shuffled[targets[shuffled] == c][:STARS_PER_CLASS] for c in (True, False)]
    )
    drawn = {
        "Precision-recall curve": figures.precision_recall(
            [(targets[r.tested], r.decisions) for r in runs]
        ),
        "Features ranked by t-test": figures.t_ranking([list(numbers)[i] for i in order], t[order]),
        "Andrews curves": figures.andrews_curves(values, targets),
        "Star plot": figures.star_plot(values[stars], targets[stars], texts(stars)),
    }
    pictures = [
        {"title": title, "caption": _CAPTIONS[title], "address": figures.as_data_url(figure)}
        for title, figure in drawn.items()
    ]
    return summary_of(runs, labelled) | {
        "features": feature_set,
        "meanings": PAPER_MEANINGS,
        "samples": samples,
        "figures": pictures,
    }
