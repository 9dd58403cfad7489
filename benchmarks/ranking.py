"""Average precision of the general order, beside association measures, on a held-out half.

python benchmarks/ranking.py STATS LEXICON...
"""

from pathlib import Path

import numpy as np
import typer
from gensim.models.phrases import npmi_scorer
from nltk.metrics import BigramAssocMeasures
from sklearn.metrics import average_precision_score

from spacy_mwe_context import Statistics
from spacy_mwe_context.formats.lines import BadRecords, files_in
from spacy_mwe_context.formats.wordlists import read_known
from spacy_mwe_context.lexicon.candidates import Candidates
from spacy_mwe_context.lexicon.measures import has_content_edges, unsupervised_scores
from spacy_mwe_context.lexicon.scorer import learn_scorer
from spacy_mwe_context.matching.entries import listed_table, parse_entries
from spacy_mwe_context.text.sentence import KINDS, NAME

PEER_MIN_COUNTS = (2, 3, 5, 10)
LOWEST = -1e9


def is_held_out(keys: np.ndarray) -> np.ndarray:
    """By a hash of the base form, so that all variants fall on one side."""
    return keys >> np.uint64(40) & np.uint64(1) > 0


def peer_scores(candidates: Candidates, at: np.ndarray) -> dict[str, np.ndarray]:
    """A longer n-gram is scored as its head and its last word, as in a second pass of Phrases."""
    total = candidates.stats.word_count
    last_counts = candidates.facts.counts[candidates.last_words(at)]
    columns = (candidates.counts[at], candidates.column("head", at), last_counts)
    triples = list(zip(*(column.tolist() for column in columns), strict=True))
    return {
        "gensim NPMI": np.array([npmi_scorer(a, b, both, 0, 1, total) for both, a, b in triples]),
        "NLTK likelihood ratio": np.array(
            [BigramAssocMeasures.likelihood_ratio(both, (a, b), total) for both, a, b in triples]
        ),
    }


def main(stats: Path, lexicon: list[Path]) -> None:
    candidates = Candidates(Statistics(stats))
    listed = (
        item for path in files_in(lexicon) for item in read_known(path, "utf-8", BadRecords())
    )
    known = listed_table(parse_entries(listed, candidates.habits))
    held_out = is_held_out(candidates.keys)
    scorer = learn_scorer(
        candidates, known.where(~is_held_out(known.column("keys"))), may_learn_from=~held_out
    )
    at, is_name = candidates.commonest[held_out], candidates.is_name[held_out]
    hits = known.where(known.column("kind") != KINDS.index(NAME)).has(candidates.keys[held_out])

    def precision(scores: np.ndarray, kept: np.ndarray) -> float:
        return 100 * average_precision_score(hits, np.where(kept, scores, LOWEST))

    passes_filters = has_content_edges(candidates, at) & ~is_name
    results = {
        "SVM": precision(scorer.probabilities()[held_out], ~is_name),
        "unsupervised": precision(unsupervised_scores(candidates, at), ~is_name),
    }
    for name, scores in peer_scores(candidates, at).items():
        floors = (candidates.counts[at] >= count for count in PEER_MIN_COUNTS)
        results[name] = max(precision(scores, passes_filters & floor) for floor in floors)
    sizes = f"{candidates.stats.word_count:,} words, {len(at):,} held out, {hits.sum():,} hits"
    print(
        f"{candidates.stats.lang}: {sizes}",
        *(f"{n} {ap:.1f}" for n, ap in results.items()),
        sep="; ",
    )


if __name__ == "__main__":
    typer.run(main)
