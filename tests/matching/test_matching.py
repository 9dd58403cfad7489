import random
from itertools import combinations, pairwise

import numpy as np
import pytest

from spacy_mwe_context.languages import habits_of
from spacy_mwe_context.matching.choosing import choose
from spacy_mwe_context.matching.entries import padded_hashes
from spacy_mwe_context.matching.items import lay_out
from spacy_mwe_context.matching.proposals import Proposal
from spacy_mwe_context.matching.trie import ANY_GAPS, USUAL_GAP, build_trie, match, places_of
from spacy_mwe_context.matching.wordtypes import Vocabulary, WordTypes


def random_case(seed):
    """Words, whether each sequence may have gaps, and the matches with their tokens."""
    rng = random.Random(seed)
    words = rng.choices("abc,", [5, 5, 5, 1], k=18)
    sequences = {tuple(rng.choices("abc", k=rng.randint(2, 4))): n % 2 for n in range(6)}
    gaps = ANY_GAPS * np.array(list(sequences.values()))
    trie = build_trie(
        padded_hashes(list(sequences)), gaps, np.full(len(gaps), USUAL_GAP), gaps >= 0
    )
    word_types = WordTypes(habits_of("xx"), Vocabulary.empty(), None)
    flags = np.ones(len(words), bool)
    items = lay_out(word_types, word_types.number(words, str), flags, ~flags, None)
    matches = match(trie, items, word_types, with_patterns=False)
    tokens = [tuple(items.first_tokens(places_of(id_)).tolist()) for id_ in matches.ids.tolist()]
    return words, sequences, matches, tokens


@pytest.mark.parametrize("seed", range(25))
def test_matching_equals_the_slow_version(seed):
    words, sequences, _, found = random_case(seed)
    assert sorted(found) == sorted(
        at
        for sequence, may_have_gaps in sequences.items()
        for at in combinations(range(len(words)), len(sequence))
        if tuple(words[i] for i in at) == sequence
        and at[-1] - at[0] + 1 - len(at) <= USUAL_GAP * may_have_gaps
        and "," not in words[at[0] : at[-1]]
    )


def can_coexist(one, other):
    def lies_in_a_gap(inner, outer):
        return any(left < inner[0] and inner[-1] < right for left, right in pairwise(outer))

    is_apart = one[-1] < other[0] or other[-1] < one[0]
    return is_apart or lies_in_a_gap(one, other) or lies_in_a_gap(other, one)


@pytest.mark.parametrize("seed", range(25))
def test_choosing_equals_the_slow_version(seed):
    *_, tokens = random_case(seed)
    scores = np.random.default_rng(seed).integers(3, size=len(tokens)).astype(np.float32)
    kept = []
    for index in sorted(range(len(tokens)), key=lambda i: (-scores[i], -len(tokens[i]))):
        if all(can_coexist(tokens[index], tokens[other]) for other in kept):
            kept.append(index)
    proposals = [Proposal(at, at, score, 0, 0, 0) for at, score in zip(tokens, scores, strict=True)]
    chosen = [proposal.members for proposal, is_chosen in choose(proposals) if is_chosen]
    assert chosen == [tokens[index] for index in sorted(kept)]


def test_a_whole_idiom_beats_the_verb_inside_it():
    verb = Proposal((0, 1), (0, 1), 0.9, 0, 0, 0)
    idiom = Proposal((0, 1, 3), (0, 1, 3), 0.5, 0, 0, 0)
    for is_whole, winner in ((False, verb.members), (True, idiom.members)):
        outcomes = choose([verb, idiom._replace(is_whole=is_whole)])
        assert [proposal.members for proposal, is_chosen in outcomes if is_chosen] == [winner]
