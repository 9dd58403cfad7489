"""Paths and small helpers that the tests share."""

import random
import re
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


def said(doc):
    """What the spans say through their extensions and labels."""
    return [
        [
            [token.text for token in span._.mwe_tokens],
            *(span._.mwe_score, span._.mwe_base_form, span.label_),
            *(span._.mwe_listed, span._.mwe_type),
        ]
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


def assert_parseme_accepts(cupt):
    """PARSEME's rules for the header, the sentences' ids, and the marks of edition 2.0."""
    verbal = r"VID|LVC\.(full|cause)|IVPC\.(full|semi)|IRV|MVC|IAV"
    category = rf"([NA]V\.)?({verbal})|(N|Adj|Adv|Adp|Conj|Det|Pron|Intj)ID|NotMWE"
    assert cupt.startswith("# global.columns = ID FORM ") and cupt.endswith("\n\n")
    blocks, ids = cupt[:-2].split("\n\n"), set()
    for block in blocks:
        (sentence_id,) = re.findall(r"(?m)^# source_sent_id = (\S+ \S+ \S+)$", block)
        ids.add(sentence_id)
        rows = [line.split("\t") for line in block.split("\n") if line[0] != "#"]
        assert all(len(row) == 11 and all(row) for row in rows)
        assert all(row[10] == "*" for row in rows if not row[0].isdigit())
        opened = 0
        for mark in (mark for row in rows if row[10] != "*" for mark in row[10].split(";")):
            number, _, named = mark.partition(":")
            opened += bool(named)
            assert re.fullmatch(category, named) if named else int(number) <= opened
            assert not named or int(number) == opened
    assert len(ids) == len(blocks)
