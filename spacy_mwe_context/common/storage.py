"""Writing files and folders all at once, and the versioned `meta.json` that heads a folder."""

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from .errors import MweError

META = "meta.json"

AnyPath = str | os.PathLike[str]


def as_paths(paths: AnyPath | Iterable[AnyPath]) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else [Path(p) for p in paths]


def draft_beside(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.draft")


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """Yields a path to write to, which takes the place of `path` only if all goes well."""
    if path.is_dir():
        raise MweError(f"{path} is a folder. Give the name of a file to write.")
    if path.exists() and not path.is_file():
        yield path  # a device or a pipe, which must not be replaced
        return
    path = path.resolve()
    draft = draft_beside(path)
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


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
    with new_file(path) as draft:
        draft.write_text(json.dumps(value, indent=1) + "\n", encoding="utf-8")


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
