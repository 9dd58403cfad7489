"""Setting up the processes that we start: the command, and its workers."""

import sys
import warnings
from importlib import import_module

from .errors import MweWarning


def keep_torch_out_of_spacy() -> None:
    """spaCy's thinc imports PyTorch wherever it is installed, which costs a process about 500 MB.

    Call this before importing spaCy, in a process that runs no pipeline of the user's.
    PyTorch itself can still be imported afterwards.
    """
    if "torch" in sys.modules:
        return
    sys.modules["torch"] = None  # type: ignore[assignment]
    try:
        import_module("thinc.compat")
    finally:
        del sys.modules["torch"]


def print_warnings_plainly() -> None:
    """A line each on standard error, without the place in the code."""

    def show(message: Warning | str, *_: object, **__: object) -> None:
        print(f"Warning: {message}", file=sys.stderr)

    warnings.showwarning = show
    warnings.simplefilter("default", MweWarning)
