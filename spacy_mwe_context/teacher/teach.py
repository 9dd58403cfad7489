"""`teach`: a transformer learns from gold text, and labels raw text for the fast tagger."""

from collections.abc import Iterable
from pathlib import Path

from ..common.errors import MweError, needs_extra
from ..common.storage import AnyPath, as_paths, new_text_file
from ..formats.annotated import CUPT_HEADER, as_cupt
from ..formats.corpus import ReadOptions, corpus_files
from ..formats.gold import read_gold
from ..formats.lines import files_in
from ..training.folds import HELD_OUT, chunks_by_fold
from .sampling import sample_formula_uses, sample_sentences


def teach(
    corpus: Iterable[AnyPath],
    gold: Iterable[AnyPath],
    output: Path,
    *,
    lang: str,
    encoder: str,
    words: int,
    epochs: int,
    bfloat16: bool,
    options: ReadOptions,
) -> int:
    """Returns the number of model-labelled sentences written."""
    with needs_extra("teacher", "The teacher"):
        from .tuning import fine_tune, label
    lessons = [
        sentence
        for path in files_in(gold)
        for fold, chunk in chunks_by_fold(read_gold(path, options.encoding, options.bad_records()))
        for sentence in chunk
        if fold != HELD_OUT
    ]
    if not lessons:
        raise MweError("The teacher needs --gold text in which every kind of expression is marked.")
    files = corpus_files(as_paths(corpus))
    sentences = sample_sentences(files, lang, options, words)
    sampled = {tuple(sentence.words) for sentence in sentences}
    uses = sample_formula_uses(files, lang, options, lessons)
    sentences += [sentence for sentence in uses if tuple(sentence.words) not in sampled]
    with new_text_file(output) as out:
        teacher = fine_tune(lessons, encoder, epochs, bfloat16)
        out.write(CUPT_HEADER)
        out.writelines(map(as_cupt, label(teacher, sentences)))
    return len(sentences)
