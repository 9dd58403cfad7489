"""Steps that can be resumed: each task fills a folder that appears only when it is whole."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..common.storage import new_folder, read_json, write_json
from .workers import Workers

_SUMMARY = "summary.json"


@dataclass(frozen=True)
class Finished:
    """A step's outcome, with an item a task."""

    folders: list[Path]
    summaries: list[Any]  # a few numbers each; the data stays in the folders


@dataclass(frozen=True)
class Steps:
    scratch: Path
    workers: Workers

    def run(self, name: str, task: Callable[..., Any], arguments: Sequence[tuple]) -> Finished:
        """Calls `task(folder, *args)` for each `args`, unless an earlier build already did."""
        folders = [self.scratch / name / str(index) for index in range(len(arguments))]
        record = self.scratch / f"{name}.json"
        if not record.exists():
            calls = [(task, *call) for call in zip(folders, arguments, strict=True)]
            write_json(record, self.workers.map(name, run_once, calls))
        return Finished(folders, read_json(record))


def run_once(task: Callable[..., Any], folder: Path, arguments: tuple) -> Any:
    if not folder.exists():
        with new_folder(folder) as draft:
            write_json(draft / _SUMMARY, task(draft, *arguments))
    return read_json(folder / _SUMMARY)
