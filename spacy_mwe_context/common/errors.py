"""The one error that the package raises for bad input, and ways to raise it."""

from collections.abc import Iterator
from contextlib import contextmanager


class MweError(ValueError):
    """Something that the user can put right. The message is one line and names the cause."""


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Wraps the import of an optional dependency."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MweError(
            f"{purpose} needs the '{extra}' extra ({error.name} is missing). "
            f'In the project\'s folder, run: pip install ".[{extra}]"'
        ) from error
