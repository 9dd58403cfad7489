"""The entries of `include` and `exclude`."""

from collections.abc import Sequence

from ..common.errors import MweError
from ..common.hashing import MAX_MEMBERS
from ..formats.wordlists import Listed
from ..languages import Habits
from ..languages.splitting import split_expression
from ..matching.entries import keys_of, listed_table, parse_entry
from ..matching.literal import Literal, LiteralList, atoms_of
from ..matching.proposals import Proposer
from ..matching.termlist import TermList
from ..text.sentence import KINDS


class UserList:
    """An entry is found by its words, which allows gaps, and also by its characters."""

    def __init__(self, listed: Sequence[Listed], option: str, habits: Habits) -> None:
        entries, literals = [], []
        for item in listed:
            text, entry = item.text, parse_entry(item, habits)
            if entry:
                entries.append(entry)
                literals.append(Literal(text, KINDS.index(entry.kind), keys_of([entry]).item()))
            elif fault := fault_in(item, habits):
                raise MweError(f"{option}: {fault}.")
            else:
                literals.append(Literal(text, KINDS.index(item.kind), 0))
        self.entries = listed_table(entries)
        terms = TermList(self.entries, habits, is_certain=True)
        self.keys = set(terms.sources.column("keys").tolist())
        self.proposers: list[Proposer] = [terms, LiteralList(literals, habits)] if listed else []


def fault_in(entry: Listed, habits: Habits) -> str | None:
    """Why it could never match. One word will do if it has parts, as "COVID-19" has."""
    text = entry.text
    has_parts = len(split_expression(text, habits)) < 2 <= len(list(atoms_of(text))) <= MAX_MEMBERS
    if has_parts or parse_entry(entry, habits):
        return None
    return f"{text[:60]!r} must have from 2 to {MAX_MEMBERS} words"
