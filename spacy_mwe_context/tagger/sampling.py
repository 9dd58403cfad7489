"""Raw sentences for the teacher to label."""

import random
from collections.abc import Iterator, Sequence

from spacy.language import Language

from ..formats.corpus import CorpusFile, ReadOptions, read_documents
from ..sentence import Sentence
from ..words import blank_pipeline

SENTENCE_LENGTHS = range(3, 61)


def sample_sentences(
    files: Sequence[CorpusFile], lang: str, options: ReadOptions, words: int
) -> list[Sentence]:
    """Distinct sentences, shuffled: an equal number of words from the start of each file."""
    nlp = blank_pipeline(lang)
    nlp.add_pipe("sentencizer")
    sample: dict[tuple[str, ...], Sentence] = {}
    for file in files:
        wanted = words // len(files)
        for sentence in _sentences(nlp, file, options):
            if len(sentence.words) in SENTENCE_LENGTHS and tuple(sentence.words) not in sample:
                sample[tuple(sentence.words)] = sentence
                wanted -= len(sentence.words)
            if wanted <= 0:
                break
    sentences = list(sample.values())
    random.Random(0).shuffle(sentences)
    return sentences


def _sentences(nlp: Language, file: CorpusFile, options: ReadOptions) -> Iterator[Sentence]:
    documents = read_documents(file, options, options.bad_records())
    lines = (" ".join(line.split()) for text in documents for line in text.splitlines())
    for doc in nlp.pipe(line for line in lines if 0 < len(line) < nlp.max_length):
        for span in doc.sents:
            yield Sentence([token.text for token in span], [bool(t.whitespace_) for t in span])
