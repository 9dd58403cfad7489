from support import write

from spacy_mwe_context.formats.corpus import ReadOptions, corpus_files
from spacy_mwe_context.teacher.sampling import SENTENCES_PER_FORMULA, sample_formula_uses
from spacy_mwe_context.text.sentence import Expression, Sentence

WORDS = ["You", "know", "ice", "cream"]
GOLD = [Sentence(WORDS, [True] * 4, [Expression((0, 1), "PHRASE"), Expression((2, 3), "NOUN")])]


def uses_in(text, folder):
    files = corpus_files([write(folder / "a.txt", text)])
    return [" ".join(s.words) for s in sample_formula_uses(files, "en", ReadOptions(), GOLD)]


def test_only_formulas_within_a_clause_are_sampled(tmp_path):
    text = "You know, it rained. Do you know her?\nWell, you know, I like ice cream a lot."
    assert uses_in(text, tmp_path) == ["Do you know her ?"]


def test_a_common_formula_is_sampled_only_so_often(tmp_path):
    text = "\n".join(f"Do you know number {n}?" for n in range(200))
    assert len(uses_in(text, tmp_path)) == SENTENCES_PER_FORMULA
