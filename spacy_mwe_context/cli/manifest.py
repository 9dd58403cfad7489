"""For `project.yml`: a small file that changes whenever some large ones do.

Weasel reads every dependency whole to hash it, so the workflow depends on these instead.
"""

from pathlib import Path
from typing import Annotated

import typer

from ..storage import write_json


def write_manifest(
    output: Path,
    paths: list[Path],
    create: Annotated[
        list[Path] | None, typer.Option(help="An input folder that may be empty.")
    ] = None,
) -> None:
    for folder in create or ():
        folder.mkdir(parents=True, exist_ok=True)
    files = sorted(file for path in paths for file in (path, *path.rglob("*")) if file.is_file())
    write_json(
        output, [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    )


if __name__ == "__main__":
    typer.run(write_manifest)
