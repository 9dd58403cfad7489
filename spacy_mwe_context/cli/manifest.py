"""For `project.yml`: a small file that changes whenever some large ones do.

Weasel reads every dependency whole to hash it, so the workflow depends on these instead.
"""

from pathlib import Path
from typing import Annotated

import typer

from ..common.storage import write_json


def write_manifests(
    output: Path,
    pairs: Annotated[list[str], typer.Argument(help="A manifest's name and a path, repeated.")],
    create: Annotated[list[Path] | None, typer.Option(help="A folder that may be empty.")] = None,
) -> None:
    for folder in create or ():
        folder.mkdir(parents=True, exist_ok=True)
    manifests: dict[str, list[tuple[str, int, int]]] = {name: [] for name in pairs[::2]}
    for name, path in zip(pairs[::2], map(Path, pairs[1::2]), strict=True):
        for file in sorted(filter(Path.is_file, (path, *path.rglob("*")))):
            manifests[name].append((str(file), file.stat().st_size, file.stat().st_mtime_ns))
    for name, files in manifests.items():
        write_json(output / f"{name}.json", files)


if __name__ == "__main__":
    typer.run(write_manifests)
