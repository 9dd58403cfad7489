"""Raw sentences for the teacher to label."""

import random
import re
from collections.abc import Iterable, Iterator, Sequence

from spacy.language import Language

from ..formats.corpus import CorpusFile, ReadOptions, read_documents
from ..text.pipelines import blank_pipeline
from ..text.sentence import Sentence

SENTENCE_LENGTHS = range(3, 61)
SENTENCES_PER_FORMULA = 60


def sample_sentences(
    files: Sequence[CorpusFile], lang: str, options: ReadOptions, words: int
) -> list[Sentence]:
    """Distinct sentences, shuffled: an equal number of words from the start of each file."""
    nlp = _splitter(lang)
    sample: dict[tuple[str, ...], Sentence] = {}
    for file in files:
        wanted = words // len(files)
        for sentence in _sentences(nlp, _lines(file, options)):
            if len(sentence.words) in SENTENCE_LENGTHS and tuple(sentence.words) not in sample:
                sample[tuple(sentence.words)] = sentence
                wanted -= len(sentence.words)
            if wanted <= 0:
                break
    sentences = list(sample.values())
    random.Random(0).shuffle(sentences)
    return sentences


def sample_formula_uses(
    files: Sequence[CorpusFile], lang: str, options: ReadOptions, gold: Iterable[Sentence]
) -> list[Sentence]:
    """Sentences in which the words of one of the gold's discourse formulas stand within a clause.

    Formulas mostly stand apart, so a plain sample has too few of the places where they are none.
    """
    nlp = _splitter(lang)
    formulas = {
        " ".join(sentence.words[member].lower() for member in expression.members)
        for sentence in gold
        for expression in sentence.expressions
        if expression.kind == "PHRASE"
    }
    sample: dict[tuple[str, ...], Sentence] = {}
    for file in files:
        wanted = dict.fromkeys(sorted(formulas), -(-SENTENCES_PER_FORMULA // len(files)))
        for line in _lines(file, options):
            lowered = line.lower()
            for formula in [f for f in wanted if wanted[f] and f" {f} " in lowered]:
                within_clause = re.compile(rf"\w {re.escape(formula)} \w")
                for sentence in _sentences(nlp, [line] if within_clause.search(lowered) else []):
                    is_use = within_clause.search(" ".join(sentence.words).lower())
                    if is_use and wanted[formula] and len(sentence.words) in SENTENCE_LENGTHS:
                        sample[tuple(sentence.words)] = sentence
                        wanted[formula] -= 1
    return random.Random(0).sample(list(sample.values()), len(sample))


def _splitter(lang: str) -> Language:
    nlp = blank_pipeline(lang)
    nlp.add_pipe("sentencizer")
    return nlp


def _lines(file: CorpusFile, options: ReadOptions) -> Iterator[str]:
    documents = read_documents(file, options, options.bad_records())
    return (" ".join(line.split()) for d in documents for line in d.text.splitlines())


def _sentences(nlp: Language, lines: Iterable[str]) -> Iterator[Sentence]:
    for doc in nlp.pipe(line for line in lines if 0 < len(line) < nlp.max_length):
        for span in doc.sents:
            yield Sentence([token.text for token in span], [bool(t.whitespace_) for t in span])
