"""What users do today, from raw text. Each command is one process, for `build.py` to measure."""

import tempfile
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

import spacy
import typer

from spacy_mwe_context.formats.corpus import ReadOptions, corpus_files, read_documents

app = typer.Typer()


def documents(corpus: Iterable[Path]) -> Iterator[str]:
    options = ReadOptions()
    for file in corpus_files(corpus):
        yield from (d.text for d in read_documents(file, options, options.bad_records()))


def segments(corpus: Iterable[Path]) -> Iterator[list[str]]:
    """Lower-case words between punctuation marks."""
    for doc in spacy.blank("en").tokenizer.pipe(documents(corpus)):
        for is_break, tokens in groupby(doc, lambda token: token.is_punct or token.is_space):
            if not is_break:
                yield [token.lower_ for token in tokens]


@app.command()
def tokenizer(corpus: list[Path]) -> None:
    sum(map(len, spacy.blank("en").tokenizer.pipe(documents(corpus))))


def frozen_phrases(corpus: Iterable[Path]) -> tuple:
    """Two passes, for up to four words. The text is tokenised only once."""
    from gensim.models.phrases import ENGLISH_CONNECTOR_WORDS, Phrases
    from gensim.models.word2vec import LineSentence

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "tokens.txt"
        with path.open("w", encoding="utf-8") as file:
            file.writelines(" ".join(words) + "\n" for words in segments(corpus))
        lines, options = LineSentence(str(path)), {"connector_words": ENGLISH_CONNECTOR_WORDS}
        first = Phrases(lines, **options).freeze()
        return first, Phrases(first[lines], **options).freeze()


@app.command()
def gensim(corpus: list[Path]) -> None:
    frozen_phrases(corpus)


@app.command()
def nltk(corpus: list[Path]) -> None:
    from nltk import collocations

    text = list(segments(corpus))
    for finder_class, measures in (
        (collocations.BigramCollocationFinder, collocations.BigramAssocMeasures),
        (collocations.TrigramCollocationFinder, collocations.TrigramAssocMeasures),
    ):
        finder = finder_class.from_documents(text)
        finder.apply_freq_filter(5)
        finder.score_ngrams(measures.likelihood_ratio)


if __name__ == "__main__":
    app()
