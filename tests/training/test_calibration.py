import numpy as np
import pytest
from scipy.special import expit

from spacy_mwe_context.training.calibration import UNCHANGED, Calibration, calibrate


def test_the_line_undoes_overconfidence():
    random = np.random.default_rng(0)
    odds = random.normal(0, 2, 20_000)
    is_right = random.random(len(odds)) < expit(odds)
    line = calibrate(expit(2 * odds + 1), is_right, is_right.sum()).line
    assert line == pytest.approx([0.5, -0.5], abs=0.05)


def test_a_few_examples_move_the_line_little():
    line = calibrate(np.array([0.6, 0.7]), np.array([True, True]), 2).line
    assert line == pytest.approx(UNCHANGED, abs=0.1)


def test_the_best_f1_is_over_all_thresholds():
    scores, is_right = np.array([0.2, 0.9, 0.8, 0.3]), np.array([False, True, True, False])
    assert calibrate(scores, is_right, wanted=3).best_f1 == pytest.approx(2 * 2 / (2 + 3))


@pytest.mark.parametrize(("best_f1", "threshold"), [(0.8, 0.4), (0.2, 0.3), (1, 0.5), (None, 0.5)])
def test_the_threshold_is_half_of_the_best_f1(best_f1, threshold):
    assert Calibration(UNCHANGED, best_f1).threshold == threshold


def test_nothing_chosen_changes_nothing():
    assert calibrate(np.zeros(0), np.zeros(0, bool), 5).line.tolist() == UNCHANGED.tolist()
