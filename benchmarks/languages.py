"""For each packaged model: how many uses of listed expressions it marks, and its time.

python benchmarks/languages.py DATA de nl fr
"""

import time
from pathlib import Path

import spacy
import typer
from spacy.matcher import PhraseMatcher
from spacy.tokens import Doc
from spacy.util import filter_spans

from spacy_mwe_context.formats.corpus import ReadOptions, corpus_files, read_documents
from spacy_mwe_context.formats.lines import BadRecords
from spacy_mwe_context.formats.wordlists import read_known
from spacy_mwe_context.model.saving import PACKAGED

WORDS = 200_000
REPEATS = 2


def last_texts(path: Path) -> list[str]:
    """The teacher labelled only the file's start."""
    (file,) = corpus_files([path])
    texts, words = [], 0
    for document in reversed(list(read_documents(file, ReadOptions(), BadRecords()))):
        texts.append(document.text)
        if (words := words + len(document.text.split())) >= WORDS:
            break
    return texts


def share_marked(nlp: spacy.Language, docs: list[Doc], lists: Path) -> tuple[float, int]:
    """Of the places where an idiom or a compound stands exactly as listed, those within a span."""
    listed = (item for path in lists.iterdir() for item in read_known(path, "utf-8", BadRecords()))
    texts = {
        item.text
        for item in listed
        if (item.type == "idiom" or item.kind == "NOUN") and not _is_name(item.text)
    }
    matcher = PhraseMatcher(nlp.vocab, "LOWER")
    matcher.add("listed", [doc for doc in nlp.tokenizer.pipe(texts) if len(doc) > 1])
    outcomes = []
    for doc in docs:
        found = [{token.i for token in span._.mwe_tokens} for span in doc.spans["mwe"]]
        for use in filter_spans(matcher(doc, as_spans=True)):
            words = {token.i for token in use if not token.is_punct}
            outcomes.append(any(words <= members for members in found))
    return 100 * sum(outcomes) / len(outcomes), len(outcomes)


def _is_name(text: str) -> bool:
    first, last = text[0], text.split()[-1][0]
    return first.isupper() and last.isupper()


def main(data: Path, languages: list[str], models: Path = PACKAGED) -> None:
    for lang in languages:
        texts, runs = last_texts(data / "corpus" / lang / "wikipedia-00.jsonl.xz"), []
        for _ in range(REPEATS):  # with fresh caches each time, for the tokenizer and for us
            nlp = spacy.blank(lang)
            component = nlp.add_pipe("mwe_context", config={"model": str(models / lang)})
            start = time.process_time()
            docs = list(nlp.tokenizer.pipe(texts))
            middle = time.process_time()
            docs = list(component.pipe(docs))
            runs.append((middle - start, time.process_time() - middle))
        tokenising, finding = map(min, zip(*runs, strict=True))
        share, uses = share_marked(nlp, docs, data / "lexicons" / lang)
        print(f"{lang}: {share:.1f}% of {uses:,} listed uses; time {finding / tokenising:.2f}")


if __name__ == "__main__":
    typer.run(main)
