"""How the models and outputs beside this file were made, with commit 2eaf9bb on the path.

It is a record. Running it with any later code would defeat the samples.
"""

import re
import tempfile
from pathlib import Path

import spacy
from released import FIRST_RUNS, RELEASED, record

from spacy_mwe_context import build, train
from spacy_mwe_context.pipeline import factories  # noqa: F401

DEMO = RELEASED.parents[2] / "assets" / "demo"
CONTRACTIONS = {"de+le": "du", "de+les": "des", "à+le": "au"}


def as_cupt(marked):
    """From "[a {gap} besoin]VERB", with "de+le" for a contraction."""
    rows, count, position, label, in_gap = [], 0, 0, None, False
    labels = iter(re.findall(r"\](\w+)", marked))
    for part in re.findall(r"\]\w+|[\[{}]|[^\s\[\]{}]+", marked):
        if part == "[":
            count, label, is_first = count + 1, next(labels), True
        elif part[0] == "]":
            label = None
        elif part in "{}":
            in_gap = part == "{"
        else:
            if part in CONTRACTIONS:
                rows.append([f"{position + 1}-{position + 2}", CONTRACTIONS[part], "_", "*"])
            for word in part.split("+"):
                position, mark = position + 1, "*"
                if label and not in_gap:
                    mark, is_first = f"{count}:{label}" if is_first else str(count), False
                rows.append([str(position), word, "SpaceAfter=No" * (word[-1] == "'") or "_", mark])
    return "".join("\t".join([*row[:2], *"_" * 7, *row[2:]]) + "\n" for row in rows) + "\n"


def as_text(marked):
    text = re.sub(r"\]\w+|[\[{}]", "", marked)
    for parts, written in sorted(CONTRACTIONS.items(), reverse=True):
        text = text.replace(parts, written)
    return re.sub(r"(?<=') | (?=[.,])", "", text) + "\n"


def make_models(work):
    models, sources = RELEASED / "models", RELEASED / "sources"
    marked = (sources / "fr-marked.txt").read_text("utf-8").splitlines()
    (work / "fr.cupt").write_text("".join(map(as_cupt, marked * 4)), "utf-8")
    (work / "fr.txt").write_text("".join(map(as_text, marked * 4)), "utf-8")
    french = build(work / "fr.txt", work / "fr", lang="fr")
    train(french, models / "fr", gold=work / "fr.cupt", lexicon=sources / "fr-lexicon.tsv")
    english = build(DEMO / "corpus.txt", work / "en")
    train(english, models / "lexicon", lexicon=[DEMO / "lexicon.tsv", sources / "en-lexicon.tsv"])
    base = RELEASED.parent / "v1" / "model"
    train(english, models / "adapted", base=base, labels=sources / "en-labels.tsv")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as work:
        make_models(Path(work))
    for run in FIRST_RUNS.values():
        record(run, spacy.load(run.pipeline) if run.pipeline else spacy.blank(run.lang))
