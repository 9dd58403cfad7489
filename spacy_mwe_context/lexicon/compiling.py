"""From a corpus's scored candidates to the small lexicon that a model carries."""

from dataclasses import replace

import numpy as np

from ..common.hashing import Table, hash_words, sequence_keys, short_keys
from ..languages import Habits
from ..matching.entries import entry_table, listed_table, separable_entries
from ..matching.lexicon import NGRAM_MEASURES, Lexicon, measure_bytes
from ..text.sentence import KINDS
from .candidates import Candidates
from .measures import cohesion, has_content_edges

LEAST_ACCEPTED_SCORE = 0.1
MOST_ACCEPTED = 50_000
CORPUS_WORDS_PER_ACCEPTED = 400  # a small corpus supports few, and they would only swell its model
FEWEST_ACCEPTED = 5_000
MOST_NGRAMS = 700_000
SCORE_OF_UNSEEN_ENTRY = 0.75
MOST_WORDS = 30_000


def compile_lexicon(
    candidates: Candidates, scores: np.ndarray, kinds: np.ndarray, known: Table, banned: np.ndarray
) -> Lexicon:
    """`scores` and `kinds` have an item a group, and `banned` has stem keys."""
    groups = candidates.groups_with(known.column("keys"))
    columns = {name: known.column(name) for name in known.arrays}
    # A listed entry always passes a threshold of one half, and the SVM orders those that overlap.
    listed_scores = np.where(groups >= 0, (1 + scores[groups]) / 2, SCORE_OF_UNSEEN_ENTRY)
    columns["score"] = listed_scores.astype(np.float16)
    is_acceptable = (scores >= LEAST_ACCEPTED_SCORE) & ~np.isin(candidates.keys, banned)
    most = max(candidates.stats.word_count // CORPUS_WORDS_PER_ACCEPTED, FEWEST_ACCEPTED)
    accepted = _best(np.where(is_acceptable, scores, 0), min(most, MOST_ACCEPTED))
    entries = Table.from_rows(**columns).plus(group_entries(candidates, accepted, scores, kinds))
    edges = _inflecting_edges(candidates, groups[groups >= 0], known.column("kind")[groups >= 0])
    return Lexicon(entries, _ngrams(candidates, scores), edges, candidates.stats.word_count)


def for_tagger(lexicon: Lexicon, habits: Habits) -> Lexicon:
    """With the separable verbs, which only a tagger can tell from a chance meeting of their words.

    And without "give it up" beside "give up", unless a list calls it an expression of its own.
    """
    entries = lexicon.known.plus(listed_table(separable_entries(habits))).plus(lexicon.entries)
    stems = entries.column("stems")
    has_object = (
        (stems[:, 1] == hash_words([habits.dummy_object])) & (stems[:, 2] > 0) & (stems[:, 3] == 0)
    )
    is_mere_use = has_object & entries["listed"][entries.find(sequence_keys(stems[:, [0, 2]]))]
    return replace(lexicon, entries=entries.where(~is_mere_use | (entries.column("type") > 0)))


def empty_lexicon() -> Lexicon:
    measures = np.zeros((0, len(NGRAM_MEASURES)), np.uint8)
    ngrams = Table.from_rows(np.zeros(0, np.uint32), measures=measures)
    entries = entry_table(np.zeros((0, 2), np.uint64))
    return Lexicon(entries, ngrams, np.zeros((len(KINDS), 2), bool), 0)


def group_entries(
    candidates: Candidates, groups: np.ndarray, scores: np.ndarray, kinds: np.ndarray
) -> Table:
    stems = candidates.facts.stems[candidates.words[candidates.commonest[groups]]]
    return entry_table(stems, score=scores[groups], kind=kinds[groups])


def with_reference(lexicon: Lexicon, reference: Candidates) -> Lexicon:
    """Takes the counts of general language from another corpus."""
    keys = lexicon.ngrams.column("keys")
    counts = Table.from_rows(short_keys(reference.keys), counts=reference.group_counts)
    logs = dict.fromkeys(NGRAM_MEASURES, np.log1p(counts["counts"][counts.find(keys)]))
    measures = lexicon.ngrams.column("measures").copy()
    column = list(NGRAM_MEASURES).index("log reference count")
    measures[:, column] = measure_bytes(logs)[:, column]
    ngrams = _words(reference).plus(Table.from_rows(keys, measures=measures))
    return Lexicon(lexicon.entries, ngrams, lexicon.inflecting_edges, reference.stats.word_count)


def _best(values: np.ndarray, most: int) -> np.ndarray:
    best = np.argsort(-values, kind="stable")[:most]
    return np.sort(best[values[best] > 0])


def _ngrams(candidates: Candidates, scores: np.ndarray) -> Table:
    at = candidates.commonest
    worth = (0.002 + scores) * np.where(has_content_edges(candidates, at), 4, 1)
    worth[candidates.sizes[at] == 2] *= 4
    groups = _best(worth * candidates.group_counts, MOST_NGRAMS)
    log_counts = np.log1p(candidates.group_counts[groups])
    capitalised = candidates.group_sums(candidates.column("last_capitalised"))[groups]
    measures = {
        "score": np.sqrt(scores[groups]),
        "log count": log_counts,
        "cohesion": cohesion(candidates, at[groups]),
        "capitalised": (capitalised / candidates.group_counts[groups] + candidates.is_name[groups])
        / 2,
        "log reference count": log_counts,
    }
    ngrams = Table.from_rows(short_keys(candidates.keys[groups]), measures=measure_bytes(measures))
    return ngrams.plus(_words(candidates))


def _words(candidates: Candidates) -> Table:
    """The counts of single words, by which `extract` tells a field's words from everyday ones."""
    keys, counts = candidates.word_counts()
    kept = _best(counts, MOST_WORDS)
    measures = dict.fromkeys(NGRAM_MEASURES, np.zeros(len(kept)))
    measures["log reference count"] = np.log1p(counts[kept])
    return Table.from_rows(short_keys(keys[kept]), measures=measure_bytes(measures))


def _inflecting_edges(candidates: Candidates, groups: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """Learned from the corpus: whether nouns and verbs vary in their first word, and their last."""
    edges = np.zeros((len(KINDS), 2), bool)
    for kind in np.unique(kinds).tolist():
        varies = (candidates.variation[groups[kinds == kind]] > 0).mean(0)
        if KINDS[kind] in ("NOUN", "VERB"):
            edges[kind] = varies > varies.max() / 2
    return edges
