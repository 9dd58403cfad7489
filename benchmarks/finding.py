"""F1 and speed in running text, beside gensim's frozen Phrases and a WordNet lookup.

python benchmarks/finding.py NEWS WORDNET --corpus CORPUS --gold GOLD --gold GOLD
"""

import time
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, islice
from pathlib import Path
from typing import Annotated

import spacy
import typer
from peers import documents, frozen_phrases
from spacy.tokens import Doc

from spacy_mwe_context.formats.gold import read_gold
from spacy_mwe_context.formats.lines import BadRecords
from spacy_mwe_context.formats.wordlists import read_known
from spacy_mwe_context.languages import habits_of
from spacy_mwe_context.languages.splitting import split_expression
from spacy_mwe_context.text.spans import doc_of, members_of

ARTICLES = 2_000
REPEATS = 3
LONGEST_ENTRY = 6

# Each method sets doc.spans["mwe"].
Method = Callable[[Iterable[Doc]], Iterator[Doc]]


def phrases_method(corpus: list[Path]) -> Method:
    first, second = frozen_phrases(corpus)

    def method(docs: Iterable[Doc]) -> Iterator[Doc]:
        for doc in docs:
            spans = []
            for is_break, run in groupby(doc, lambda token: token.is_punct or token.is_space):
                tokens = [] if is_break else list(run)
                at = tokens[0].i if tokens else 0
                for phrase in second[first[[t.lower_.replace("_", "-") for t in tokens]]]:
                    size = phrase.count("_") + 1
                    spans += [doc[at : at + size]] if size > 1 else []
                    at += size
            doc.spans["mwe"] = spans
            yield doc

    return method


def lookup_method(wordnet: Path) -> Method:
    """The longest entry from left to right, matched by lemma."""
    listed = (
        split_expression(x.text, habits_of("en"))
        for x in read_known(wordnet, "utf-8", BadRecords())
    )
    entries = {tuple(habits_of("en").base_forms(word)[0] for word in words) for words in listed}
    pairs = {entry[:2] for entry in entries if len(entry) > 1}

    def method(docs: Iterable[Doc]) -> Iterator[Doc]:
        for doc in docs:
            lemmas, spans = tuple(habits_of("en").base_forms(token.lower_)[0] for token in doc), []
            for at in range(len(doc) - 1):
                if lemmas[at : at + 2] in pairs and not (spans and spans[-1].end > at):
                    ends = range(min(at + LONGEST_ENTRY, len(doc)), at + 1, -1)
                    spans += [doc[at:end] for end in ends if lemmas[at:end] in entries][:1]
            doc.spans["mwe"] = spans
            yield doc

    return method


def exact_f1(method: Method, gold: Path, vocab: spacy.Vocab) -> float:
    sentences = list(read_gold(gold, "utf-8", BadRecords()))
    docs = method(doc_of(sentence, vocab) for sentence in sentences)
    found = {(n, *members_of(span)) for n, doc in enumerate(docs) for span in doc.spans["mwe"]}
    marked = {(n, *e.members) for n, s in enumerate(sentences) for e in s.expressions}
    return 200 * len(found & marked) / (len(found) + len(marked))


def seconds(items: Iterable) -> float:
    start = time.perf_counter()
    for _ in items:
        pass
    return time.perf_counter() - start


def main(
    news: Path,
    wordnet: Path,
    corpus: Annotated[list[Path], typer.Option(help="For gensim to learn from.")],
    gold: Annotated[list[Path], typer.Option()],
) -> None:
    texts = list(islice(documents([news]), ARTICLES))
    peers = {"gensim Phrases": phrases_method(corpus), "WordNet lookup": lookup_method(wordnet)}
    for name in ("mwe_context", *peers):
        runs = []
        for _ in range(REPEATS):  # with fresh caches each time, for the tokenizer and for us
            nlp = spacy.blank("en")
            method = peers.get(name) or nlp.add_pipe(name).pipe
            start = time.perf_counter()
            docs = list(nlp.tokenizer.pipe(texts))
            runs.append((time.perf_counter() - start, seconds(method(docs))))
        tokenising, finding = map(min, zip(*runs, strict=True))
        scores = (f"{path.stem} {exact_f1(method, path, nlp.vocab):.1f}" for path in gold)
        speed = f"{sum(map(len, docs)) / finding:,.0f} tokens/s"
        print(name, *scores, speed, f"{finding / tokenising:.2f} of the tokenizer's time", sep="; ")


if __name__ == "__main__":
    typer.run(main)
