"""Cutting a long document, so that no Doc needs much memory."""

import re
from collections.abc import Iterator

PASSAGE_CHARS = 50_000

# No rule of the tokenizer looks across these: after a line, or else between two long words.
_PASSAGE_ENDS = [re.compile(end) for end in (r"\n\s*", r"\w{4} (?=\w{4})", r"\s+")]


def passages(document: str) -> Iterator[str]:
    """A long document in parts that give the same tokens, so that no Doc needs much memory."""
    start = 0
    while len(document) - start > 2 * PASSAGE_CHARS:
        window = (start + PASSAGE_CHARS, start + 2 * PASSAGE_CHARS)
        found = next(filter(None, (end.search(document, *window) for end in _PASSAGE_ENDS)), None)
        whole = found and found.re.match(document, found.start())
        if not whole:
            break
        yield document[start : whole.end()]
        start = whole.end()
    yield document[start:]
