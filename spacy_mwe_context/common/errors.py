"""The package's one error for bad input and its one warning, and ways to raise them."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager


class MweError(ValueError):
    """Something that the user can put right. The message is one line and names the cause."""


class MweWarning(UserWarning):
    """The work goes on, but perhaps not as the user meant. The message is one line."""


def warn(message: str) -> None:
    warnings.warn(message, MweWarning, stacklevel=2)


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
