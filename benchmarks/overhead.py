"""What the component adds to en_core_web_sm, and its memory over very many documents.

python benchmarks/overhead.py NEWS
"""

import random
import subprocess
import sys
from collections import Counter
from itertools import islice
from pathlib import Path

import psutil
import spacy
import typer
from finding import seconds
from peers import documents

ARTICLES = 400
SENTENCES = 1_000
REPEATS = 5
ZONES = 1_000
DOCUMENTS_PER_ZONE = 1_000
STARTS = {
    "loading en_core_web_sm": "nlp = spacy.load('en_core_web_sm')",
    "adding the component": "nlp.add_pipe('mwe_context')",
}
START_PROGRAM = """
import psutil, spacy, time
nlp, process = spacy.blank("en"), psutil.Process()
memory, start = process.memory_info().rss, time.perf_counter()
{}
ready = time.perf_counter()
nlp("She gave it up in spite of us.")
print(ready - start, time.perf_counter() - start, (process.memory_info().rss - memory) / 2**20)
"""


def report_starts() -> None:
    for title, statement in STARTS.items():
        command = [sys.executable, "-c", START_PROGRAM.format(statement)]
        runs = [map(float, subprocess.check_output(command).split()) for _ in range(REPEATS)]
        ready, first, memory = map(min, zip(*runs, strict=True))
        print(f"{title}: {ready:.2f} s, {first:.2f} s with a first sentence, {memory:.0f} MB")


def report_shares(texts: list[str]) -> None:
    nlp = spacy.load("en_core_web_sm")
    component = nlp.add_pipe("mwe_context")
    nlp.disable_pipe("mwe_context")
    docs: list = []
    own = seconds(map(docs.append, nlp.pipe(texts)))
    print(f"added in batches: {seconds(component.pipe(docs)) / own:.1%}")
    times: Counter[str] = Counter()
    for text in islice((sentence.text for doc in docs for sentence in doc.sents), SENTENCES):
        parsed: list = []
        times["sm"] += seconds(map(parsed.append, map(nlp, [text])))
        times["ours"] += seconds(map(component, parsed))
    print(f"added to single sentences: {times['ours'] / times['sm']:.1%}")


def report_growth(texts: list[str]) -> None:
    nlp = spacy.blank("en")
    component = nlp.add_pipe("mwe_context")
    news = [word for text in texts for word in text.split() if word.isalpha()]
    for title, words in {"news without punctuation": news, "one word": ["New"] * 50_000}.items():
        docs = [nlp(" ".join(words[:size])) for size in (5_000, 50_000)]
        usual, long = (min(seconds(map(component, [d])) for _ in range(REPEATS)) for d in docs)
        print(f"ten times the length, {title}: {long / usual:.1f} times the time")


def report_memory_zones() -> None:
    nlp, rng = spacy.blank("en"), random.Random(0)
    nlp.add_pipe("mwe_context")
    for zone in range(1, ZONES + 1):
        names = ("".join(rng.choices("abcdefghij", k=9)) for _ in range(DOCUMENTS_PER_ZONE))
        with nlp.memory_zone():
            seconds(nlp.pipe(f"She gave it up for John {name.title()}." for name in names))
        if zone % (ZONES // 5) == 0:
            memory = psutil.Process().memory_info().rss / 2**20
            print(f"after {zone * DOCUMENTS_PER_ZONE:,} different documents: {memory:.0f} MB")


def main(news: Path) -> None:
    texts = list(islice(documents([news]), ARTICLES))
    report_starts()
    report_memory_zones()
    report_shares(texts)
    report_growth(texts)


if __name__ == "__main__":
    typer.run(main)
