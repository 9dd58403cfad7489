"""A `.json` file that holds one array, an item at a time."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

from ..text.words import is_encodable
from .lines import MAX_LINE_CHARS, BadRecords, UnreadableFile, not_text_in, open_text
from .records import with_plain_keys
from .suffixes import suffix_of

_CHUNK_CHARS = 2**16
_WHOLE_VALUE = re.compile(r"\s*(\[|\{[ \t]*\n)")
_NOT_SPACE = re.compile(r"\S")


def is_whole_json(path: Path, encoding: str) -> bool:
    """An array, or an object over several lines. Any other `.json` file is JSON Lines."""
    if suffix_of(path) != ".json" or not path.is_file():
        return False
    with open_text(path, encoding) as text:
        return bool(_WHOLE_VALUE.match(text.read(_CHUNK_CHARS)))


def read_array(
    path: Path, encoding: str, field: str, bad: BadRecords
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Numbered objects, with their keys in lower case. Any other item is the value of `field`."""
    with open_text(path, encoding) as text:
        for number, item in enumerate(_Scanner(path, text).items(), 1):
            record = with_plain_keys(item) if isinstance(item, dict) else {field: item}
            if isinstance(value := record.get(field), str) and not is_encodable(value):
                bad.report_at(f"{path}, item {number}", not_text_in(encoding))
            else:
                yield number, record


class _Scanner:
    """Holds little more of the file than the item that `json` is decoding."""

    def __init__(self, path: Path, stream: TextIO) -> None:
        self.path, self.stream, self.decoder = path, stream, json.JSONDecoder()
        self.text, self.at, self.first_line = "", 0, 1

    def items(self) -> Iterator[Any]:
        if not self._skips("["):
            yield self._value()
        elif not self._skips("]"):
            yield self._value()
            while self._skips(","):
                yield self._value()
            if not self._skips("]"):
                raise self._damage(self.at, "Expecting ',' or ']'")
        if self._next_char():
            raise self._damage(self.at, "Extra data")

    def _value(self) -> Any:
        self._next_char()
        while True:
            try:
                value, end = self.decoder.raw_decode(self.text, self.at)
            except RecursionError as error:
                raise self._damage(self.at, "Nested too deeply") from error
            except ValueError as error:
                if not self._reads_more():
                    where, cause = getattr(error, "pos", self.at), getattr(error, "msg", str(error))
                    raise self._damage(where, cause) from error
            else:
                if end < len(self.text) or not self._reads_more():  # a number might go on
                    self.at = end
                    return value

    def _skips(self, char: str) -> bool:
        is_next = self._next_char() == char
        self.at += is_next
        return is_next

    def _next_char(self) -> str:
        while not (found := _NOT_SPACE.search(self.text, self.at)):
            if not self._reads_more():
                return ""
        self.at = found.start()
        return found[0]

    def _reads_more(self) -> bool:
        waiting = len(self.text) - self.at
        if waiting > MAX_LINE_CHARS:
            raise self._damage(self.at, f"No item ends within {MAX_LINE_CHARS:,} characters")
        if more := self.stream.read(max(waiting, _CHUNK_CHARS)):
            self.first_line += self.text.count("\n", 0, self.at)
            self.text, self.at = self.text[self.at :] + more, 0
        return bool(more)

    def _damage(self, position: int, cause: str) -> UnreadableFile:
        line = self.first_line + self.text.count("\n", 0, position)
        return UnreadableFile(f"{self.path}, line {line}: not valid JSON, or cut short ({cause}).")
