"""Multiword expressions for spaCy, from the statistics of their contexts."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .common.errors import MweError

if TYPE_CHECKING:
    from .lexicon.evaluation import evaluate_labels
    from .pipeline.annotating import annotate
    from .pipeline.evaluating import evaluate_gold
    from .report.page import write_report
    from .stats.building import build
    from .stats.statistics import Statistics
    from .terms.explanation import explain
    from .terms.extraction import extract
    from .terms.phraser import Phraser
    from .training.train import train

__version__ = "0.2.0"
__all__ = [
    "MweError",
    "Phraser",
    "Statistics",
    "annotate",
    "build",
    "evaluate_gold",
    "evaluate_labels",
    "explain",
    "extract",
    "train",
    "write_report",
]

# spaCy imports this package for every pipeline, so scikit-learn and matplotlib load on first use.
_MODULES = {
    "Phraser": ".terms.phraser",
    "Statistics": ".stats.statistics",
    "annotate": ".pipeline.annotating",
    "build": ".stats.building",
    "evaluate_gold": ".pipeline.evaluating",
    "evaluate_labels": ".lexicon.evaluation",
    "explain": ".terms.explanation",
    "extract": ".terms.extraction",
    "write_report": ".report.page",
    "train": ".training.train",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name], __name__), name)
