import random

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc
from support import DEMO

from spacy_mwe_context.stats.tokenising import Tokeniser
from spacy_mwe_context.text.passages import passages

MARKS = [*"()[]\".,;:!?-'$/", "...", "'s", "8", "km", "°", "Rp", "USD"]
GAPS = [*[" "] * 8, "", "", "", "  ", "\n", " \n ", "\xa0", "\t"]


def tokens_of(shard):
    spellings = shard.spellings.tolist()
    tokens = [(spellings[t], bool(s)) for t, s in zip(shard.tokens, shard.spaces, strict=True)]
    edges = np.flatnonzero(shard.starts).tolist()
    return [tokens[start:end] for start, end in zip(edges, [*edges[1:], None], strict=True)]


def random_texts(nlp, count):
    """Words, marks, special cases, and special cases with a space inside."""
    rng = random.Random(0)
    words = (DEMO / "corpus.txt").read_text("utf-8").split()
    cases = sorted(nlp.tokenizer.rules)
    symbols = [case for case in cases if not case[0].isalpha()]

    def part():
        word, case = rng.choice(words), rng.choice(rng.choice([cases, symbols]))
        at = rng.randrange(len(case))
        choices = [word, word.upper(), word.title(), *rng.sample(MARKS, 3), case]
        return rng.choice([*choices, f"{case[:at]} {case[at:]}"]) + rng.choice(GAPS)

    return [
        rng.choice(GAPS) + "".join(part() for _ in range(12)) + "x" * (n % 2) + "y "
        for n in range(count)
    ]


@pytest.mark.parametrize("lang", ["en", "de", "es", "id"])
def test_the_tokens_are_spacys(lang):
    nlp = spacy.blank(lang)
    texts = [*random_texts(nlp, 600), "so:) ) it", "los EE. UU. y", "Rpabc", "a: ", ")"]
    docs = [([t.text for t in doc], [bool(t.whitespace_) for t in doc]) for doc in nlp.pipe(texts)]
    tokeniser = Tokeniser(lang)
    assert tokens_of(tokeniser.shard_of(texts)) == tokens_of(tokeniser.shard_of(docs))


def test_capitals_give_the_words_of_normal_case():
    text = "Mr. Smith's dog can't go, e.g. to the U.S. We don't, and you cannot. I'm gonna."
    normal, capitals = tokens_of(Tokeniser("en").shard_of([text, text.upper()]))
    assert capitals == [(token.upper(), space) for token, space in normal]


@pytest.mark.parametrize("mark", ["!", "(", "😀", "'s", "_", "?!"])
def test_a_long_run_of_marks_is_cut_short_and_keeps_its_tokens(mark):
    nlp = spacy.blank("en")
    assert max(map(len, passages(mark * 4_999, nlp))) < 100
    text = f"so {mark * 150} it is"
    joined = Doc.from_docs(list(nlp.pipe(passages(text, nlp))), ensure_whitespace=False)
    assert [token.text for token in joined] == [token.text for token in nlp(text)]


@pytest.mark.parametrize("run", ["-" * 500, "." * 500, "a" * 10_000, "1," * 500, "a/b=c&" * 9])
def test_other_long_runs_stay_whole(run):
    assert list(passages(run, spacy.blank("en"))) == [run]


@pytest.mark.parametrize("sentence", ["機械学習は面白い。", "𠮷"])
def test_a_tokenizer_of_its_own_gets_short_passages(sentence):
    tokeniser, text = Tokeniser("xx"), sentence * 20_000

    def strict(passage):
        assert len(passage.encode()) <= 49_149
        return Doc(tokeniser.nlp.vocab, list(passage), [False] * len(passage))

    tokeniser.nlp.tokenizer = strict
    (tokens,) = tokens_of(tokeniser.shard_of([text]))
    assert "".join(token for token, _ in tokens) == text
