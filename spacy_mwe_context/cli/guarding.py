"""What happens around every command, once its arguments are parsed."""

from collections.abc import Callable, Iterator, Mapping
from functools import wraps
from pathlib import Path
from typing import Any

from ..common.startup import keep_torch_out_of_spacy
from ..formats.outputs import claimed_output, output_format
from ..formats.suffixes import STANDARD_STREAM

_ONLY_FORMATS = {"features": "tsv", "evaluate": "json", "report": "html", "teach": "cupt"}
_PATHS_AS_TEXT = ("pipeline", "reference", "about", "encoder")


def guarded(command: Callable[..., None]) -> Callable[..., None]:
    """Every path that a command is given, other than its `output`, counts as an input."""

    @wraps(command)
    def run(**arguments: Any) -> None:
        if not arguments.get("pipeline"):
            keep_torch_out_of_spacy()
        output = arguments.get("output")
        with claimed_output(output, _inputs(arguments)):
            if only_format := _ONLY_FORMATS.get(command.__name__):
                output_format(None, output, [only_format])
            command(**arguments)

    return run


def _inputs(arguments: Mapping[str, Any]) -> Iterator[Path]:
    for name, value in arguments.items():
        if name == "files" and not value:
            yield STANDARD_STREAM
        elif name in _PATHS_AS_TEXT and value:
            yield Path(value)
        elif name != "output":
            values = value if isinstance(value, list) else [value]
            yield from (path for path in values if isinstance(path, Path))
