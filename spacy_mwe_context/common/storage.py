"""Writing files and folders all at once, and the versioned `meta.json` that heads a folder."""

import errno
import hashlib
import io
import json
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

import numpy as np
from xopen import xopen

from .errors import MweError

META = "meta.json"
COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")
TEXTS_HINT = "From Python, give documents that are in memory as texts=."

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

AnyPath = str | os.PathLike[str]


def as_paths(paths: AnyPath | Iterable[AnyPath]) -> list[Path]:
    listed = []
    for path in [paths] if isinstance(paths, str | os.PathLike) else paths:
        if not isinstance(path, str | os.PathLike):
            raise MweError(f"Expected a path, not {type(path).__name__}. {TEXTS_HINT}")
        listed.append(Path(path))
    return listed


def draft_beside(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.with_name(f".{path.name[:50]}.{uuid.uuid4().hex[:8]}.draft")


def is_stream(path: Path) -> bool:
    """A device or a pipe, which is written to and never replaced."""
    return path.exists() and not path.is_file() and not path.is_dir()


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """Yields a path to write to, which takes the place of `path` only if all goes well."""
    if path.is_dir():
        raise MweError(f"{path} is a folder. Give the name of a file to write.")
    if is_stream(path):
        with _naming(path, path):
            yield path
        return
    target = path.resolve()
    draft = draft_beside(target)
    try:
        with _naming(path, draft):
            draft.touch()
            if target.exists():
                shutil.copymode(target, draft)
            yield draft
            draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _naming(path: Path, draft: Path) -> Iterator[None]:
    """A failed write names no file, or else the draft, which the user has never heard of."""
    try:
        yield
    except OSError as error:
        if error.filename == str(draft) or (error.filename is None and error.errno in _NO_ROOM):
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise


@contextmanager
def new_text_file(path: Path) -> Iterator[TextIO]:
    """Like `new_file`, open for UTF-8 text, and compressed if its suffix says so."""
    suffix = path.suffix.lower()
    with new_file(path) as draft, draft.open("wb") as file:
        packed: Any = file
        if suffix in COMPRESSIONS:
            packed = xopen(file, "wb", threads=0, format=suffix[1:])
        with io.TextIOWrapper(packed, "utf-8", newline="") as text:
            yield text


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Yields a folder to fill, which becomes `path` unless another writer got there first."""
    draft = draft_beside(path)
    draft.mkdir()
    try:
        yield draft
        try:
            draft.rename(path)
        except OSError:
            if not path.is_dir():
                raise
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def write_json(path: Path, value: Any) -> None:
    with new_text_file(path) as out:
        out.write(json.dumps(value, indent=1) + "\n")


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise MweError(f"{path} is damaged: {error}") from error


def format_of(folder: Path) -> str | None:
    """The `format` that the folder's `meta.json` names, if it has one."""
    meta = read_json(folder / META) if (folder / META).is_file() else None
    return meta.get("format") if isinstance(meta, dict) else None


def check_version(meta: Mapping[str, Any], newest: int, source: object) -> None:
    version = meta.get("format_version")
    if not isinstance(version, int) or version < 1:
        raise MweError(f"{source} is damaged: its {META} has no valid format_version.")
    if version > newest:
        raise MweError(
            f"{source} has format version {version}, newer than this release reads ({newest}). "
            "Upgrade spacy-mwe-context."
        )


def narrowest(counts: np.ndarray) -> np.ndarray:
    """The same non-negative integers in the smallest type that holds them."""
    return counts.astype(np.min_scalar_type(int(counts.max(initial=0))), copy=False)


def fingerprint(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
