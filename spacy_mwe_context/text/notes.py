"""What a span says of its expression, and how that is spelled in the span's `kb_id`.

Only a span's label and kb_id survive every way of saving, copying and joining Docs. So the kind
is the label, and the kb_id has the rest.

Version 1: `0.873 gap=1,2`
Version 2: `<!--v2 0.873 check=3f1 gap=1,2 listed type=phrasal-verb overlap base=give up-->`

displaCy puts a kb_id into its page as HTML. Version 2 is a comment, so only the label shows.
"""

import html
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ..common.errors import MweError

FORMAT_VERSION = 2

_VERSION_1 = re.compile(r"([01]\.\d{3})(?: gap=(\d+(?:,\d+)*))?")
_VERSION_2 = re.compile(
    r"<!--v2 ([01]\.\d{3}) check=([0-9a-f]+)"
    r"(?: gap=(\d+(?:,\d+)*))?( listed)?(?: type=(\S+))?( overlap)? base=([^>]*)-->"
)
_ANY_VERSION = re.compile(r"<!--v(\d{1,9}) .*-->")


class Note(NamedTuple):
    score: float | None = None
    gap: frozenset[int] = frozenset()  # offsets from the span's start of tokens that aren't members
    base_form: str = ""
    listed: bool = False
    type: str = ""
    is_best: bool = True  # false if it shares words with a better expression
    check: int | None = None  # made from the span's tokens, to notice when they have changed


def write_note(
    score: float,
    gap: Sequence[int],
    base_form: str,
    listed: bool,
    type: str,
    is_best: bool,
    check: int,
) -> str:
    if "<" in base_form or ">" in base_form or "&" in base_form:
        base_form = html.escape(base_form, quote=False)
    facts = f" gap={','.join(map(str, gap))}" if gap else ""
    if listed:
        facts += " listed"
    if type:
        facts += f" type={type}"
    if not is_best:
        facts += " overlap"
    return f"<!--v2 {score:.3f} check={check:x}{facts} base={base_form}-->"


@lru_cache(maxsize=1024)
def read_note(kb_id: str) -> Note:
    """The note of a span that something else made is empty."""
    if match := _VERSION_2.fullmatch(kb_id):
        score, check, gap, listed, type, overlap, base_form = match.groups("")
        return Note(
            float(score),
            _offsets(gap),
            html.unescape(base_form),
            bool(listed),
            type,
            not overlap,
            int(check, 16),
        )
    if match := _VERSION_1.fullmatch(kb_id):
        return Note(float(match[1]), _offsets(match[2]))
    if (match := _ANY_VERSION.fullmatch(kb_id)) and int(match[1]) > FORMAT_VERSION:
        raise MweError(
            f"These spans have version {match[1]}, which is newer than this release reads. "
            "Upgrade spacy-mwe-context."
        )
    return Note()


def _offsets(text: str | None) -> frozenset[int]:
    return frozenset(map(int, text.split(","))) if text else frozenset()
