"""Raw sentences for the teacher to label."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, zip_longest

from spacy.language import Language
from spacy.tokens import Span

from ..formats.corpus import CorpusFile, ReadOptions, read_documents
from ..text.pipelines import blank_pipeline
from ..text.sentence import Sentence
from ..text.words import pieces

SENTENCE_LENGTHS = range(3, 61)
# One stretch in so many is taken at a time, so that a sample meets more documents and topics.
STRETCH_CHARS = 2_500
STRIDE = 4


def sample_sentences(
    files: Sequence[CorpusFile], lang: str, options: ReadOptions, words: int
) -> list[Sentence]:
    """Distinct sentences, with an equal number of words from each file.

    They come from the files in turn, so that a larger sample begins with a smaller one.
    """
    nlp, seen = splitter(lang), set()
    samples: list[list[Sentence]] = [[] for _ in files]
    for file, sample in zip(files, samples, strict=True):
        wanted = -(-words // len(files))
        lines = chain.from_iterable(
            _every_stretch(lines_of(file, options), at) for at in range(STRIDE)
        )
        for sentence in (
            as_sentence(span) for doc in nlp.pipe(lines, batch_size=16) for span in doc.sents
        ):
            if len(sentence.words) in SENTENCE_LENGTHS and sentence.text not in seen:
                seen.add(sentence.text)
                sample.append(sentence)
                if (wanted := wanted - len(sentence.words)) <= 0:
                    break
    return _in_turn(samples)


def _in_turn(samples: Sequence[Sequence[Sentence]]) -> list[Sentence]:
    """Neighbours stay together, since they repeat each other's expressions."""
    runs = ([sample[at : at + 25] for at in range(0, len(sample), 25)] for sample in samples)
    return [
        sentence for turn in zip_longest(*runs, fillvalue=()) for run in turn for sentence in run
    ]


def _every_stretch(lines: Iterable[str], offset: int) -> Iterator[str]:
    length = 0
    for line in lines:
        if length // STRETCH_CHARS % STRIDE == offset:
            yield line
        length += len(line)


def splitter(lang: str) -> Language:
    nlp = blank_pipeline(lang)
    nlp.add_pipe("sentencizer")
    return nlp


def lines_of(file: CorpusFile, options: ReadOptions) -> Iterator[str]:
    """Their whitespace is single spaces. None is empty, or too long for spaCy."""
    documents = read_documents(file, options, options.bad_records())
    lines = (
        " ".join(line.split()) for document in documents for line in document.text.splitlines()
    )
    return (line for line in lines if 0 < len(line) < 1_000_000)


def as_sentence(span: Span) -> Sentence:
    words: list[str] = []
    spaces: list[bool] = []
    for token in span:
        words += (own := pieces(token.text))
        spaces += [*[False] * (len(own) - 1), bool(token.whitespace_)]
    return Sentence(words, spaces)
