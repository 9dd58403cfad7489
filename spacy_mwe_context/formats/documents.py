"""A document, and how texts that are in memory become documents."""

import numbers
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any

from spacy.tokens import Doc

from ..common.errors import MweError
from ..text.words import is_encodable

DocumentId = str | int | None
Texts = Iterable[str | Doc | float | None]  # the float is NaN, for a missing value


@dataclass(frozen=True, slots=True)
class Document:
    text: str
    id: DocumentId = None
    source: str | None = None  # such as "notes.txt, line 3" or "manual.pdf, page 12"
    doc: Doc | None = None  # if it came as one, and so has its own tokens


def id_of(value: Any) -> DocumentId:
    """A field's value as an id that JSON can hold."""
    if is_missing(value) or (isinstance(value, str) and not value):
        return None
    if isinstance(value, numbers.Integral) or (isinstance(value, float) and value.is_integer()):
        return int(value)
    return str(value).encode(errors="replace").decode()


def is_missing(value: Any) -> bool:
    if value is None or (isinstance(value, numbers.Real) and value != value):
        return True
    pandas = sys.modules.get("pandas")
    return pandas is not None and (value is pandas.NA or value is pandas.NaT)


def documents_in(texts: Texts | str | Doc) -> Iterator[Document]:
    """A document for each item, read only when it is needed. A missing value is an empty one.

    Its id is its label in a pandas column's index, or else its position from 0.
    """
    if isinstance(texts, str | Doc):
        texts = [texts]
    _check_is_collection(texts)
    pandas = sys.modules.get("pandas")
    ids = texts.index if pandas and isinstance(texts, pandas.Series) else count()  # type: ignore[attr-defined]
    return map(_document_of, texts, ids)


def _check_is_collection(texts: Any) -> None:
    name = type(texts).__name__
    if hasattr(texts, "columns") or hasattr(texts, "column_names"):
        raise MweError(f'Pass the {name}\'s column of texts, such as df["text"], not all of it.')
    if isinstance(texts, Mapping):
        raise MweError(f"Pass the texts themselves, such as the {name}'s .values(), not a {name}.")
    is_iterable = isinstance(texts, Iterable) or hasattr(texts, "__getitem__")
    if not is_iterable or isinstance(texts, bytes | bytearray):
        raise MweError(
            f"Pass the texts as a list or other iterable of strings or Docs, not {name}."
        )


def _document_of(item: Any, label: Any) -> Document:
    if hasattr(item, "as_py"):  # a cell of an Arrow column
        item = item.as_py()
    if isinstance(item, Doc):
        return Document(item.text, id_of(label), doc=item)
    if is_missing(item):
        return Document("", id_of(label))
    if not isinstance(item, str):
        raise MweError(
            f"Item {label} of the texts has the type {type(item).__name__}. "
            "Pass each text as one string or Doc, or None if it is missing."
        )
    if not is_encodable(item):
        raise MweError(f"Item {label} of the texts has half of a surrogate pair.")
    return Document(str(item), id_of(label))
