"""An accurate model at work: its transformer reads documents of any length, a passage at a time."""

import json
import tempfile
import threading
from collections.abc import Iterator, Mapping
from itertools import pairwise
from pathlib import Path

import numpy as np

from ..languages import Habits
from ..matching.items import PADDING
from ..matching.lexicon import Lexicon
from ..matching.proposals import SCORE_DECIMALS, Batch, Proposal, Proposer
from ..text.sentence import Sentence
from ..text.spellings import PAD
from ..text.words import pieces
from .judging import LEAST_SCORE, Judge, Passage
from .network import Network
from .tags import Reading

ABILITIES = "abilities.json"
CORE_TOKENS = 60
MARGIN_TOKENS = 20  # read on each side of a long sentence's part, and as long as an expression
TAGGER_WEIGHT = 0.4  # the fast tagger is worse, but its errors are others


class Encoding:
    def __init__(
        self, files: Mapping[str, bytes], lexicon: Lexicon, habits: Habits, tagging: Proposer | None
    ) -> None:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            for name, content in files.items():
                (Path(folder) / name).write_bytes(content)
            self._network = Network.load(Path(folder)).at_fastest_precision()
        self._judge = Judge(lexicon.known, habits, json.loads(files[ABILITIES])["judges_idioms"])
        self._tagging = tagging
        self._lock = threading.Lock()  # each call changes the tokenizer's padding and truncation

    def propose(self, batch: Batch, threshold: float) -> list[Proposal]:
        passages = list(_passages(batch))
        with self._lock:
            logits = self._network.read([p.sentence for p in passages]) if passages else []
        readings = [Reading(rows, self._network.outputs) for rows in logits]
        proposals = self._judge.propose(batch, passages, readings)
        if self._tagging:
            proposals = _blended(proposals, self._tagging.propose(batch, LEAST_SCORE))
        return [p for p in proposals if round(p.score, SCORE_DECIMALS) >= threshold]


def _blended(read: list[Proposal], tagged: list[Proposal]) -> list[Proposal]:
    """The tagger knows which entry a match is, and the transformer knows its kind better."""
    blend = {tuple(p.places): p._replace(score=TAGGER_WEIGHT * p.score) for p in tagged}
    for proposal in read:
        other = blend.get(tuple(proposal.places), proposal._replace(score=0))
        blend[tuple(proposal.places)] = other._replace(
            score=other.score + (1 - TAGGER_WEIGHT) * proposal.score,
            kind=proposal.kind,
            type=other.type or proposal.type,
            is_whole=other.is_whole or proposal.is_whole,
        )
    return list(blend.values())


def _passages(batch: Batch) -> Iterator[Passage]:
    items, texts = batch.items, batch.word_types.texts
    openers = np.flatnonzero(
        (items.types[PADDING:] != PAD) & (items.types[PADDING - 1 : -1] == PAD)
    )
    edges = dict.fromkeys([*items.first_tokens(openers + PADDING).tolist(), len(batch.types)])
    spellings = [texts[type_] for type_ in batch.types.tolist()]
    for start, end in pairwise(edges):
        for core in range(start, end, CORE_TOKENS):
            sentence = Sentence([], [])
            tokens: list[int] = []
            for token in range(
                max(core - MARGIN_TOKENS, start), min(core + CORE_TOKENS + MARGIN_TOKENS, end)
            ):
                if spellings[token].isspace():
                    sentence.spaces[-1:] = [True] * bool(tokens)
                    continue
                words = pieces(spellings[token])
                sentence.words += words
                sentence.spaces += [*[False] * (len(words) - 1), bool(batch.spaces[token])]
                tokens += [token] * len(words)
            if tokens:
                yield Passage(sentence, tokens, range(core, min(core + CORE_TOKENS, end)))
