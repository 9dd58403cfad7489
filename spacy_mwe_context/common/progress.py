"""Progress bars on standard error."""

import sys
from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")
QUIET_SECONDS = 1
SECONDS_BETWEEN_LOG_LINES = 5


def with_progress(
    items: Iterable[Item], title: str, *, total: int | None = None, shown: bool = True
) -> Iterable[Item]:
    interval = 0.1 if shown and sys.stderr.isatty() else SECONDS_BETWEEN_LOG_LINES
    return tqdm(
        items,
        title,
        total,
        leave=False,
        mininterval=interval,
        delay=QUIET_SECONDS,
        disable=not shown,
    )
