"""Fitting the linear SVM."""

import warnings

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from .features import HASH_BITS, Features
from .linear import Linear

REGULARISATION = 0.015
MOST_ITERATIONS = 40


def fit_svm(
    features: Features,
    targets: np.ndarray,
    weights: np.ndarray | None = None,
    rows: np.ndarray | slice = slice(None),
) -> Linear:
    """One output for two classes, else one for each class, in sorted order."""
    numbers, facts = features.number_matrix()[rows], features.fact_matrix()[rows]
    scaler = StandardScaler().fit(numbers)
    used, columns = np.unique(facts, return_inverse=True)
    row_starts = (np.arange(len(facts) + 1) * facts.shape[1]).astype(np.int32)
    one_hot = (np.ones(facts.size, np.float32), columns.ravel().astype(np.int32), row_starts)
    parts = [scaler.transform(numbers), sparse.csr_array(one_hot, (len(facts), len(used)))]
    parts += [part[rows] for part in features.kernel.values()]
    widths = [part.shape[1] for part in parts]
    # The dual solver is several times as fast on the sparse facts, and slow on dense numbers alone.
    solver = (
        {"dual": True, "tol": 0.1, "max_iter": MOST_ITERATIONS} if len(used) else {"dual": False}
    )
    svm = LinearSVC(C=REGULARISATION, random_state=0, **solver)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        matrix = sparse.hstack([sparse.csr_array(part) for part in parts], format="csr")
        del parts
        svm.fit(matrix, targets[rows], None if weights is None else weights[rows])
    coefficients = np.split(svm.coef_.T.astype(np.float32), np.cumsum(widths)[:-1])
    number_weights, used_weights, *kernel_weights = coefficients
    fact_weights = np.zeros((2**HASH_BITS, len(svm.coef_)), np.float32)
    fact_weights[used] = used_weights
    return Linear(
        scaler.mean_.astype(np.float32),
        number_weights / scaler.scale_[:, None].astype(np.float32),
        fact_weights,
        dict(zip(features.kernel, kernel_weights, strict=True)),
        svm.intercept_.astype(np.float32),
    )
