from support import write

from spacy_mwe_context.formats.corpus import ReadOptions, corpus_files
from spacy_mwe_context.formats.wordlists import Listed
from spacy_mwe_context.languages import habits_of
from spacy_mwe_context.matching.entries import listed_table, parse_entries
from spacy_mwe_context.teacher.aiming import SENTENCES_PER_FORMULA, SENTENCES_PER_IDIOM, sample_uses
from spacy_mwe_context.teacher.sampling import sample_sentences
from spacy_mwe_context.text.sentence import Expression, Sentence

WORDS = ["You", "know", "ice", "cream"]
GOLD = [Sentence(WORDS, [True] * 4, [Expression((0, 1), "PHRASE"), Expression((2, 3), "NOUN")])]
LISTED = [Listed("spill the beans", "VERB"), Listed("ice cream", "NOUN")]


def uses_in(text, folder):
    files, habits = corpus_files([write(folder / "a.txt", text)]), habits_of("en")
    known = listed_table(parse_entries(LISTED, habits))
    return [" ".join(s.words) for s in sample_uses(files, habits, ReadOptions(), known, GOLD)]


def test_only_formulas_within_a_clause_are_sampled(tmp_path):
    text = "You know, it rained. Do you know her?\nWell, you know, I like ice cream a lot."
    assert uses_in(text, tmp_path) == ["Do you know her ?"]


def test_a_common_formula_is_sampled_only_so_often(tmp_path):
    text = "\n".join(f"Do you know number {n}?" for n in range(200))
    assert len(uses_in(text, tmp_path)) == SENTENCES_PER_FORMULA


def test_each_listed_idiom_gets_some_sentences(tmp_path):
    text = "\n".join(f"It rained. Spy {n} spilled the beans." for n in range(50))
    expected = [f"Spy {n} spilled the beans ." for n in range(SENTENCES_PER_IDIOM)]
    assert uses_in(text, tmp_path) == expected


def test_a_larger_sample_holds_a_smaller_one(tmp_path):
    lines = "\n".join(f"This is line {n}." for n in range(2_000))
    files = corpus_files([write(tmp_path / "a.txt", lines)])
    small, everything = (sample_sentences(files, "en", ReadOptions(), n) for n in (500, 10**6))
    assert (len(small), len(everything)) == (100, 2_000)
    assert everything[:100] == small
