"""The folder of statistics: which of its files are ours, and having it to ourselves.

Only what is named as a build names things is ever removed, so users' files may lie beside it.
"""

import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from ..common.errors import MweError
from ..common.storage import META, AnyPath, format_of

FORMAT = "spacy-mwe-context statistics"
TEXT = "text"
BUNDLE_RECORD = "bundle.json"
SCRATCH = "scratch"
PIECES = "pieces"
PLAN = "plan.json"
LOCK = "build.lock"

_FINGERPRINT = "[0-9a-f]" * 16
_UNFINISHED = f"{SCRATCH}/unfinished-build"
_COUNTS = f"counts-{_FINGERPRINT}"
_BUNDLES = f"{TEXT}/{_FINGERPRINT}"
_SIGNS = (_UNFINISHED, f"{_COUNTS}/x9.npy", f"{_BUNDLES}/0.npz")


def is_statistics(path: Path) -> bool:
    """Also true of a folder whose build hasn't finished, or that is damaged."""
    with suppress(MweError, OSError):
        if path.is_dir() and any(any(path.glob(sign)) for sign in _SIGNS):
            return True
        return format_of(path) == FORMAT
    return False


def discard(folders: Iterable[Path]) -> None:
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def claimed(folder: Path, shown: AnyPath) -> Iterator[None]:
    if folder.is_file():
        raise MweError(f"{shown} is a file. Statistics need a folder.")
    is_new = not folder.exists()
    if not is_new and not is_statistics(folder) and not all(map(_is_lock, folder.iterdir())):
        raise MweError(f"{shown} has other files in it. Give a new or empty folder for statistics.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with _locked(folder, shown):
            (folder / SCRATCH).mkdir(exist_ok=True)
            (folder / _UNFINISHED).touch()
            try:
                yield
            except MweError:
                if not any(folder.glob(_BUNDLES)):  # so there is nothing to resume from
                    remove_scratch(folder)
                raise
    except OSError as error:
        raise MweError(
            f"Can't go on in {shown}: {error}. If the disk is full, free some space; "
            "the same command resumes from the finished work."
        ) from error
    finally:
        if is_new:
            _remove_if_empty(folder)


def remove_all_but(folder: Path, in_use: Collection[str]) -> None:
    """Of the counts and bundles, those stay whose names are in use."""
    found = [*folder.glob(_COUNTS), *folder.glob(_BUNDLES)]
    discard(path for path in found if path.name not in in_use)
    for draft in [*folder.glob(f".{META}.*.draft"), *folder.glob(f"{_BUNDLES}/.*.draft")]:
        draft.unlink(missing_ok=True)
    remove_scratch(folder)


def remove_counting_work(folder: Path) -> None:
    for file in [folder / SCRATCH / PLAN, *folder.glob(f"{SCRATCH}/.{PLAN}.*.draft")]:
        file.unlink(missing_ok=True)
    discard(list(folder.glob(f"{SCRATCH}/{_FINGERPRINT}")))


def remove_scratch(folder: Path) -> None:
    remove_counting_work(folder)
    discard([folder / SCRATCH / PIECES])
    (folder / _UNFINISHED).unlink(missing_ok=True)
    _remove_if_empty(folder / SCRATCH)


def _is_lock(path: Path) -> bool:
    return path.name == LOCK and path.is_file() and not path.stat().st_size


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


@contextmanager
def _locked(folder: Path, shown: AnyPath) -> Iterator[None]:
    lock = FileLock(folder / LOCK)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise MweError(f"Another build is writing to {shown}. Wait for it to end.") from None
    try:
        yield
    finally:
        # While it is still held, so that it is never another build's. Windows removes it itself.
        with suppress(OSError):
            (folder / LOCK).unlink()
        lock.release()
