"""Keeping the processes that we start small."""

import sys
from importlib import import_module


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
