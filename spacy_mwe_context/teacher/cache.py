"""Keeping the teacher's slow work, so that the same command resumes where it stopped."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch

from ..common.progress import with_progress
from ..common.storage import fingerprint, new_file, new_folder
from ..encoder.network import Network
from ..encoder.tags import Reading
from ..text.sentence import Sentence
from ..training.folds import HELD_OUT, chunks_by_fold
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
    """Lets a tuned teacher read sentences, and keeps its logits in its folder, a part at a time."""

    def __init__(self, teacher: Path, bfloat16: bool) -> None:
        self._parts = teacher.with_name(f"{teacher.name}-readings")
        self._network = Network.load(teacher)
        if bfloat16:
            self._network.encoder.to(torch.bfloat16)

    def read(self, sentences: Sequence[Sentence]) -> Iterator[tuple[Sentence, Reading]]:
        for start in with_progress(range(0, len(sentences), PART_SENTENCES), "Labelling"):
            part = sentences[start : start + PART_SENTENCES]
            path = self._parts / f"{fingerprint([(s.words, s.spaces) for s in part])}.npy"
            if not path.exists():
                with new_file(path) as draft, draft.open("wb") as file:
                    np.save(file, np.vstack(self._network.read(part)).astype(np.float16))
            ends = np.cumsum([len(sentence.words) for sentence in part])
            for sentence, logits in zip(part, np.split(np.load(path), ends[:-1]), strict=True):
                yield sentence, Reading(logits, self._network.outputs)
