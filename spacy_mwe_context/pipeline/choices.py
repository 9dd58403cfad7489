"""What the user asks of the component, checked, and made ready for one model's rules."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ..common.errors import MweError
from ..formats.lines import BadRecords, files_in
from ..formats.wordlists import Listed, read_known, read_labels
from ..languages import Habits
from ..model.finding import Preferences
from ..model.model import Model
from ..model.userlists import fault_in

Entries = str | Iterable[str | Listed]

_DOLLARS = re.compile(r"\$+")


@dataclass(frozen=True)
class Choices:
    threshold: float | None
    kinds: frozenset[str]
    include: tuple[Listed, ...]
    exclude: tuple[Listed, ...]
    overlaps: bool

    def __post_init__(self) -> None:
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise MweError(f"The threshold must be from 0 to 1, not {self.threshold}.")

    def preferences_for(self, model: Model) -> Preferences:
        return Preferences(
            model.threshold if self.threshold is None else self.threshold,
            self.kinds,
            list(_readings(self.include, model.habits)),
            list(_readings(self.exclude, model.habits)),
            self.overlaps,
        )


def listed(entries: Entries | None, option: str) -> tuple[Listed, ...]:
    def one(entry: object) -> Listed:
        if isinstance(entry, Listed):
            return entry
        if not isinstance(entry, str):
            raise MweError(f"{option}: each entry must be a string, not {entry!r:.60}.")
        return Listed(" ".join(entry.split()))

    if entries is None:
        return ()
    return tuple(map(one, [entries] if isinstance(entries, str) else entries))


def read_entries(
    paths: Iterable[Path], label: bool, habits: Habits, encoding: str, bad: BadRecords
) -> list[Listed]:
    """The entries of some lists. Of a table in which rows are labelled, those with this label."""
    entries = []
    for path in files_in(paths):
        read = read_labels if _has_labels(path, encoding) else read_known
        for entry in read(path, encoding, bad):
            if read is read_labels and entry.is_expression != label:
                continue
            if fault := fault_in(entry, habits):
                bad.report_at(str(path), fault)
            else:
                entries.append(replace(entry, is_expression=True))
    return entries


def _has_labels(path: Path, encoding: str) -> bool:
    try:
        return path.is_file() and bool(read_labels(path, encoding, BadRecords(skip=True)))
    except MweError:
        return False


def _readings(entries: Iterable[Listed], habits: Habits) -> Iterator[Listed]:
    """spaCy doubles every $ in a config each time that it saves it, and never undoes that."""
    for entry in entries:
        text = entry.text
        while "$" in text and all(len(run) % 2 == 0 for run in _DOLLARS.findall(text)):
            if not fault_in(replace(entry, text=text), habits):
                yield replace(entry, text=text)
            text = text.replace("$$", "$")
        yield replace(entry, text=text)
