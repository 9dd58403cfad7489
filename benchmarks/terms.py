"""Term lists against terms that people marked, beside C-value and YAKE, and the round trip.

python benchmarks/terms.py FOLDER [--models FOLDER] [--no-peers]

FOLDER has FIELD-LANG.jsonl.xz and FIELD-LANG.tsv for each corpus. --models has a folder for each
language, to use in place of the packaged models.
"""

import csv
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import simplemma
import srsly
import typer
from xopen import xopen

from spacy_mwe_context import Statistics, annotate, build, extract, train

LABELLED_ROWS = 200
LEADING_ROWS = 500

Key = tuple[str, ...]


@cache
def lemma(word: str, lang: str) -> str:
    return simplemma.lemmatize(word, lang).lower()


def key_of(term: str, lang: str) -> Key:
    return tuple(lemma(word, lang) for word in re.findall(r"\w+", term.lower()))


def keys_of(terms: Iterable[str], lang: str) -> list[Key]:
    """Of terms of several words, with the variants of one counted once."""
    return list(dict.fromkeys(key for term in terms if len(key := key_of(term, lang)) > 1))


def measures(ranked: Sequence[Key], gold: set[Key]) -> tuple[float, float]:
    """Average precision, in which a missing term counts as 0, and the hits in the first 100."""
    ranks = np.flatnonzero([key in gold for key in ranked]) + 1
    return 100 * (np.arange(1, len(ranks) + 1) / ranks).sum() / len(gold), (ranks <= 100).sum()


def yake_terms(texts: Sequence[str], lang: str) -> list[str]:
    from yake import KeywordExtractor

    extractor = KeywordExtractor(lan=lang, n=3, top=10**6, dedup_lim=1)
    return [term for term, _ in extractor.extract_keywords("\n\n".join(texts))]


def marked_shares(rows: Sequence[dict], text: str, reach: np.ndarray) -> tuple[float, float]:
    """The percentages of the terms' occurrences that are a span, and that are one or lie in one.

    `reach` has the start and the end of the span around each character.
    """
    found = []
    for variant in {variant for row in rows for variant in row["variants"]}:
        for match in re.finditer(re.escape(variant) + r"(?!\w)", text):
            if not text[match.start() - 1].isalnum():
                found.append(match.span())
    spans = reach[np.array(found)[:, 0]]
    return 100 * (spans == found).all(1).mean(), 100 * (spans[:, 1] >= np.array(found)[:, 1]).mean()


def round_trip(
    stats: Statistics, rows: list[dict], gold: set[Key], texts: Sequence[str], base: Path | str
) -> Iterator[tuple[str, tuple]]:
    """The first rows are labelled as the gold list says."""
    lang, folder = stats.lang, stats.path.parent
    labelled = {key_of(row["expression"], lang): row["expression"] for row in rows[:LABELLED_ROWS]}
    with (folder / "labels.csv").open("w", encoding="utf-8", newline="") as file:
        labels = ((text, int(key in gold)) for key, text in labelled.items())
        csv.writer(file).writerows([("expression", "label"), *labels])
    train(stats, folder / "model", base=base, labels=folder / "labels.csv")
    again = extract(stats, model=folder / "model", top=0)
    rests = (keys_of((row["expression"] for row in found), lang) for found in (rows, again))
    yield (
        "unlabelled rows: AP before, after",
        tuple(
            measures([key for key in rest if key not in labelled], gold - labelled.keys())[0]
            for rest in rests
        ),
    )
    text = "\n\n".join(texts)
    reach = np.zeros((len(text), 2), int)
    for span in next(annotate([text], model=folder / "model")).spans["mwe"]:
        reach[span.start_char : span.end_char] = span.start_char, span.end_char
    for name, chosen in (
        ("accepted", [row for row in again if row["label"] == 1]),
        (f"top {LEADING_ROWS}", again[:LEADING_ROWS]),
        ("rejected", [row for row in again if row["label"] == 0]),
    ):
        yield f"{name}: % a span, % in a span", marked_shares(chosen, text, reach)


def measure(corpus: Path, models: Path | None, peers: bool) -> Iterator[tuple[str, tuple]]:
    name = corpus.name.split(".")[0]
    lang = name.rpartition("-")[2]
    model = models / lang if models and (models / lang).is_dir() else None
    lines = corpus.with_name(f"{name}.tsv").read_text("utf-8").splitlines()[1:]
    gold = set(keys_of((line.split("\t")[0] for line in lines), lang))
    with xopen(corpus, encoding="utf-8") as file:
        texts = [srsly.json_loads(line)["text"] for line in file]
    with tempfile.TemporaryDirectory() as folder:
        stats = build(corpus, Path(folder) / "stats", lang=lang)
        rows = extract(stats, model=model, top=0)
        lists = {"extract": [row["expression"] for row in rows]}
        if peers:
            classic = extract(stats, model=model, top=0, rank="c-value")
            lists["C-value"] = [row["expression"] for row in classic]
            lists["YAKE"] = yake_terms(texts, lang)
        for method, terms in lists.items():
            yield f"{method}: AP, right of 100", measures(keys_of(terms, lang), gold)
        yield from round_trip(stats, rows, gold, texts, model or lang)


def main(folder: Path, models: Path | None = None, peers: bool = True, lang: str = "*") -> None:
    results: dict[tuple[str, str], list[tuple]] = defaultdict(list)
    for corpus in sorted(folder.glob(f"*-{lang}.jsonl.xz"), key=lambda p: p.name.split("-")[::-1]):
        language = corpus.name.split(".")[0].rpartition("-")[2]
        for name, figures in measure(corpus, models, peers):
            results[language, name].append(figures)
    for (language, name), fields in results.items():
        each = "; ".join(" ".join(f"{figure:.1f}" for figure in field) for field in fields)
        print(f"{language}  {name:40}", *(f"{m:5.1f}" for m in np.mean(fields, 0)), f"  ({each})")


if __name__ == "__main__":
    typer.run(main)
