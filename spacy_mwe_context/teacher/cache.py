"""Keeping the teacher's slow work, so that the same command resumes where it stopped."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import cached_property
from pathlib import Path

import numpy as np
import torch

from ..common.hashing import hash_words
from ..common.progress import with_progress
from ..common.storage import fingerprint, new_file, new_folder, read_json
from ..encoder.network import OUTPUTS, Network
from ..encoder.tags import Outputs, Reading
from ..text.folds import HELD_OUT, chunks_by_fold
from ..text.sentence import Sentence
from .lessons import Tuning
from .tuning import fine_tune

PART_SENTENCES = 2048


def tuned_teacher(
    gold: Sequence[Path], files: Sequence[Sequence[Sentence]], tuning: Tuning, cache: Path
) -> Path:
    """The folder of the teacher for this gold text and these settings, tuned now if it is new."""
    digests = [hashlib.sha256(path.read_bytes()).hexdigest() for path in gold]
    folder = cache / f"teacher-{fingerprint([digests, asdict(tuning)])}"
    if not folder.exists():
        seen = [
            [s for fold, chunk in chunks_by_fold(file) if fold != HELD_OUT for s in chunk]
            for file in files
        ]
        with new_folder(folder) as draft:
            fine_tune(seen, tuning).save(draft)
    return folder


class Reader:
    """Lets a tuned teacher read sentences. Its logits are kept, so it reads none of them twice."""

    def __init__(self, teacher: Path, bfloat16: bool, verb_bias: float) -> None:
        self._verb_bias = verb_bias
        self._folder = teacher.with_name(f"{teacher.name}-readings")
        self._teacher, self._bfloat16 = teacher, bfloat16
        self._outputs = Outputs(**read_json(teacher / OUTPUTS))
        self._kept: dict[int, np.ndarray] = {}
        for path in self._folder.glob("*.keys.npy"):
            self._index(path)

    @cached_property
    def _network(self) -> Network:
        network = Network.load(self._teacher)
        network.encoder.to(torch.bfloat16 if self._bfloat16 else torch.float32)
        return network

    def read(self, sentences: Sequence[Sentence]) -> Iterator[tuple[Sentence, Reading]]:
        for start in with_progress(range(0, len(sentences), PART_SENTENCES), "Labelling"):
            part = sentences[start : start + PART_SENTENCES]
            keys = hash_words(json.dumps([s.words, s.spaces]) for s in part).tolist()
            if new := {key: s for key, s in zip(keys, part, strict=True) if key not in self._kept}:
                self._keep(list(new), self._network.read(list(new.values())))
            for key, sentence in zip(keys, part, strict=True):
                yield sentence, Reading(self._kept[key], self._outputs, self._verb_bias)

    def _keep(self, keys: list[int], logits: list[np.ndarray]) -> None:
        # The keys come last, since they are the sign that the part is whole.
        arrays: dict[str, np.ndarray] = {
            "logits": np.vstack(logits).astype(np.float16),
            "keys": np.array([keys, list(map(len, logits))], np.uint64),
        }
        for name, array in arrays.items():
            path = self._folder / f"{fingerprint(keys)}.{name}.npy"
            with new_file(path) as draft, draft.open("wb") as file:
                np.save(file, array)
        self._index(path)

    def _index(self, path: Path) -> None:
        keys, lengths = np.load(path).tolist()
        logits = np.load(path.with_name(path.name.replace(".keys.", ".logits.")))
        self._kept.update(zip(keys, np.split(logits, np.cumsum(lengths)[:-1]), strict=True))
