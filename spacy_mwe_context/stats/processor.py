"""Keeping numpy's sort fast, since sorting is the largest part of counting."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np

_DISABLED = "NPY_DISABLE_CPU_FEATURES"
_ENABLED = "NPY_ENABLE_CPU_FEATURES"
_ZEN_4 = re.compile(r"AuthenticAMD\ncpu family\s*: 25\n")


@contextmanager
def fast_sorting_in_new_processes() -> Iterator[None]:
    """On AMD's Zen 4, numpy sorts four times as slowly with AVX-512 as without it."""
    if _DISABLED in os.environ or _ENABLED in os.environ or not _is_zen_4():
        yield
        return
    found = np.show_config("dicts")["SIMD Extensions"].get("found", [])
    os.environ[_DISABLED] = " ".join(name for name in found if "512" in name or name == "X86_V4")
    try:
        yield
    finally:
        os.environ.pop(_DISABLED, None)


def _is_zen_4() -> bool:
    with suppress(OSError), Path("/proc/cpuinfo").open() as file:
        return bool(_ZEN_4.search(file.read(200)))
    return False
