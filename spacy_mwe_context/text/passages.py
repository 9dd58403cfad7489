"""Cutting a long document, so that no Doc needs much memory and no tokenizer much time."""

import re
from collections.abc import Iterator

from spacy.language import Language
from spacy.tokenizer import Tokenizer

PASSAGE_CHARS = 50_000
# For tokenizers that are programs of their own. The strictest refuses over 49,149 bytes.
SHORT_PASSAGE_CHARS = 5_000
DENSE_RUN_MARKS = 100
DENSE_PASSAGE_MARKS = 20

# No rule of the tokenizer looks across these: after a line, or else between two long words.
_PASSAGE_ENDS = [re.compile(end) for end in (r"\n\s*", r"\w{4} (?=\w{4})", r"\s+")]
_SHORT_PASSAGE_ENDS = [re.compile(end) for end in (r"\n", r"[。！？]", r"[\s、，]", r".")]
# spaCy takes marks such as "!" off a word one by one, and searches all the rest each time.
# Those that are left out here make one token however many there are.
_MARK = r"(?:[^\w\s.\-/\\@+~^|]|_)(?:[^\W\d_]|[.\-]){0,2}"
_DENSE_RUN = re.compile(f"(?:{_MARK}){{{DENSE_RUN_MARKS},}}+")
_DENSE_PASSAGE = re.compile(f"(?:{_MARK}){{{DENSE_PASSAGE_MARKS}}}")
_UNSPACED = re.compile(rf"(?<!\S)\S{{{DENSE_RUN_MARKS},}}")


def passages(document: str, nlp: Language) -> Iterator[str]:
    """A document in parts that give the same tokens. Most documents are one part."""
    if not isinstance(nlp.tokenizer, Tokenizer):
        return _parts(document, SHORT_PASSAGE_CHARS, _SHORT_PASSAGE_ENDS)
    return (part for passage in long_passages(document) for part in _thinned(passage))


def long_passages(document: str) -> Iterator[str]:
    """Cut only after whitespace."""
    return _parts(document, PASSAGE_CHARS, _PASSAGE_ENDS)


def _parts(document: str, size: int, ends: list[re.Pattern[str]]) -> Iterator[str]:
    start = 0
    while len(document) - start > 2 * size:
        window = (start + size, start + 2 * size)
        found = next(filter(None, (end.search(document, *window) for end in ends)), None)
        whole = found and found.re.match(document, found.start())
        if not whole:
            break
        yield document[start : whole.end()]
        start = whole.end()
    yield document[start:]


def _thinned(text: str) -> Iterator[str]:
    """Cut within each long run of marks, where tokenising would take quadratic time."""
    start = 0
    for unspaced in _UNSPACED.finditer(text):
        for run in _DENSE_RUN.finditer(text, *unspaced.span()):
            for marks in list(_DENSE_PASSAGE.finditer(text, *run.span()))[1:]:
                yield text[start : marks.start()]
                start = marks.start()
    yield text[start:]
