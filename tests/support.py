"""Paths and small helpers that the tests share."""

import random
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import spacy

ROOT = Path(__file__).parent.parent
DEMO = ROOT / "assets" / "demo"
SHARED = ROOT.parent / "shared"
COMMAND = [sys.executable, "-m", "spacy_mwe_context"]


def write(path, content, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return path


def run_python(*arguments, **options):
    """In a new process. Returns standard output."""
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.005)
    return result


def pipeline_with(lang="en", **config):
    nlp = spacy.blank(lang)
    nlp.add_pipe("mwe_context", config=config)
    return nlp


def members(doc):
    return [" ".join(token.text for token in span._.mwe_tokens) for span in doc.spans["mwe"]]


def carried(doc):
    """All that the spans carry."""
    return [
        (span.text, [t.text for t in span._.mwe_tokens], span._.mwe_score, span.id_, span.label_)
        for span in doc.spans["mwe"]
    ]


def random_lines(seed, count, vocabulary=12):
    """Zipfian words, with punctuation, hyphens, capitals and repeated stretches."""
    rng = random.Random(seed)
    words = [f"w{'abcdefghij'[n % 10]}{n // 10}x" for n in range(vocabulary)]
    weights = list(np.cumsum(1 / np.arange(1, vocabulary + 1)))
    stock = [rng.choices(words, k=rng.randint(2, 9)) for _ in range(4)]
    lines = []
    for _ in range(count):
        drawn = rng.choices(words, cum_weights=weights, k=rng.randint(1, 14))
        if rng.random() < 0.3:
            at = rng.randint(0, len(drawn))
            drawn[at:at] = rng.choice(stock)
        joints = rng.choices([" ", ", ", "-", "  ", " - "], [30, 2, 1, 1, 1], k=len(drawn))
        cased = (word.title() if rng.random() < 0.1 else word for word in drawn)
        lines.append("".join(word + joint for word, joint in zip(cased, joints, strict=True)))
    return lines


def contents(stats):
    """Everything in the statistics that doesn't depend on the order of the documents."""
    folder = stats.path / stats.meta["counts"]
    arrays = {path.name: np.load(path).tolist() for path in folder.glob("*.npy")}
    return {name: array for name, array in arrays.items() if name != "marks.npy"}, stats.sizes
