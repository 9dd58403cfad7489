"""The files that a corpus's paths stand for."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ..common.errors import MweError, warn
from ..common.storage import META, TEXTS_HINT
from .outputs import is_being_written
from .suffixes import CORPUS_SUFFIXES, STANDARD_STREAM, suffix_of

_LONGEST_PATH_SHOWN = 200


@dataclass(frozen=True)
class CorpusFile:
    path: Path
    name: str  # as sources give it
    is_named: bool = True  # by the user, who may also have named only its folder
    is_alone: bool = False  # the whole corpus, so that it mustn't be empty


def corpus_files(paths: Iterable[Path], *, outside: Path | None = None) -> list[CorpusFile]:
    """`outside` is a folder whose files are no part of the corpus, wherever it lies."""
    paths = list(paths)
    files: dict[Path, CorpusFile] = {}
    for path in paths:
        # Unlike Path's methods, these take a whole document that was given in place of a path.
        if os.path.isdir(path):  # noqa: PTH112
            for file in _readable_files(path, outside):
                files.setdefault(file.resolve(), CorpusFile(file, _name_of(file), is_named=False))
        elif path == STANDARD_STREAM:
            files[path] = CorpusFile(path, "standard input", is_named=False)
        elif os.path.exists(path):  # noqa: PTH110
            files[path.resolve()] = CorpusFile(path, _name_of(path), is_alone=len(paths) == 1)
        else:
            hint = f" {TEXTS_HINT}" if " " in str(path) or not path.suffix else ""
            raise MweError(f"{str(path)[:_LONGEST_PATH_SHOWN]}: no such file or folder.{hint}")
    if not files:
        raise MweError("Give at least one corpus file or folder.")
    return list(files.values())


def _name_of(file: Path) -> str:
    return os.fsencode(file).decode(errors="replace")


def _readable_files(folder: Path, outside: Path | None) -> list[Path]:
    found = sorted(_visible_files(folder, outside))
    readable = [file for file in found if suffix_of(file) in CORPUS_SUFFIXES]
    others = Counter(suffix_of(file) for file in found if suffix_of(file) not in CORPUS_SUFFIXES)
    listing = ", ".join(f"{n:,} {suffix or 'without suffix'}" for suffix, n in others.most_common())
    if not readable:
        only = f", only {listing}" if others else ""
        raise MweError(f"{folder} has no corpus files ({', '.join(CORPUS_SUFFIXES)}){only}.")
    if others:
        files = f"{others.total():,} file{'s' * (others.total() > 1)}"
        warn(f"Left out {files} in {folder} that can't be read: {listing}.")
    return readable


def _visible_files(folder: Path, outside: Path | None) -> Iterator[Path]:
    """Without hidden ones, those that Word and Excel keep while they run, and our own."""
    for path in folder.iterdir():
        if path.name.startswith((".", "~$")):
            continue
        if path.is_file():
            if not is_being_written(path):
                yield path
        elif path.is_dir() and not (path.is_symlink() or _is_ours(path, outside)):
            yield from _visible_files(path, outside)


def _is_ours(folder: Path, outside: Path | None) -> bool:
    if folder.resolve() == outside:
        return True
    if not (folder / META).is_file():
        return False
    with (folder / META).open("rb") as meta:
        return b'"format": "spacy-mwe-context ' in meta.read(200)
