"""What merging is worth to clustering, classifying and topic models, beside three peers.

python benchmarks/phraser.py CORPUS TOPIC_PATTERN

CORPUS is JSON Lines. The pattern's group picks a document's topic out of its id.
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import combinations
from pathlib import Path

import numpy as np
import srsly
import typer
from gensim.models.phrases import ENGLISH_CONNECTOR_WORDS, Phrases
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.decomposition import NMF, TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import normalized_mutual_info_score
from sklearn.model_selection import GroupShuffleSplit
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC
from xopen import xopen

from spacy_mwe_context import Phraser

PASSAGE_WORDS = 200
TOPICS, TOPIC_WORDS, DIMENSIONS = 20, 10, 100


def read_passages(
    corpus: Path, pattern: str, classes: int, each: int
) -> list[tuple[str, str, int]]:
    """The text, topic and document of equally many passages of each of the commonest topics."""
    by_topic = defaultdict(list)
    with xopen(corpus, encoding="utf-8") as file:
        for number, record in enumerate(map(srsly.json_loads, file)):
            if topic := re.search(pattern, record["id"]):
                words = re.findall(r"\S+\s*", record["text"])
                for start in range(0, len(words) - PASSAGE_WORDS // 2, PASSAGE_WORDS):
                    text = "".join(words[start : start + PASSAGE_WORDS])
                    by_topic[topic[1]].append((text, topic[1], number))
    sizes = Counter({topic: len(passages) for topic, passages in by_topic.items()})
    drawing = random.Random(0)
    return [
        passage
        for topic, size in sizes.most_common(classes)
        for passage in drawing.sample(by_topic[topic], min(each, size))
    ]


def with_gensim(texts: Sequence[str]) -> list[str]:
    """Two passes, with its default settings and its English connector words."""
    sentences = [re.findall(r"\w+|[^\w\s]", text.lower()) for text in texts]
    for _ in range(2):
        segments = (s.split() for words in sentences for s in re.split(r"[^\w\s]", " ".join(words)))
        phrases = Phrases(segments, connector_words=ENGLISH_CONNECTOR_WORDS).freeze()
        sentences = [phrases[words] for words in sentences]
    return [" ".join(words) for words in sentences]


def coherence(topics: np.ndarray, names: np.ndarray, unseen: sparse.csr_matrix) -> float:
    """The mean NPMI of each topic's top terms over unseen passages, without pairs that share a
    word, since "star" and "star wars" go together by definition.
    """
    scores, total = [], unseen.shape[0]
    for weights in topics:
        top = np.argsort(-weights)[:TOPIC_WORDS]
        present = (unseen[:, top] > 0).toarray().astype(float)
        shares = present.T @ present / total
        words = [set(re.split("[ _]", name)) for name in names[top]]
        for a, b in combinations(range(len(top)), 2):
            if not words[a] & words[b]:
                both = shares[a, b]
                scores.append(
                    np.log(both / shares[a, a] / shares[b, b]) / -np.log(both) if both else -1
                )
    return float(np.mean(scores))


def run(matrix: sparse.csr_matrix, names: np.ndarray, passages: Sequence[tuple], seed: int) -> list:
    _, topics, documents = map(np.array, zip(*passages, strict=True))
    points = normalize(TruncatedSVD(DIMENSIONS, n_iter=2, random_state=seed).fit_transform(matrix))
    clusters = KMeans(len(set(topics)), n_init=5, random_state=seed).fit_predict(points)
    halves = GroupShuffleSplit(1, test_size=0.5, random_state=seed)
    ((seen, unseen),) = halves.split(topics, groups=documents)
    accuracy = LinearSVC().fit(matrix[seen], topics[seen]).score(matrix[unseen], topics[unseen])
    factors = NMF(TOPICS, init="nndsvda", tol=1e-2, random_state=seed).fit(matrix[seen])
    nmi = normalized_mutual_info_score(topics, clusters)
    return [nmi, accuracy, coherence(factors.components_, names, matrix[unseen])]


def main(corpus: Path, pattern: str, classes: int = 10, each: int = 400, seeds: int = 5) -> None:
    passages = read_passages(corpus, pattern, classes, each)
    texts = [text for text, *_ in passages]
    phraser = Phraser().fit(texts)

    def merged(**settings: bool) -> Callable[[], list[str]]:
        return lambda: phraser.set_params(**settings).transform(texts)

    methods = {
        "plain words": (lambda: texts, 1),
        "ngram_range=(1, 2)": (lambda: texts, 2),
        "gensim's Phrases": (lambda: with_gensim(texts), 1),
        "Phraser()": (merged(), 1),
        "Phraser(base_forms, keep_words)": (merged(base_forms=True, keep_words=True), 1),
    }
    words = sum(len(text.split()) for text in texts)
    print(
        f"{len(texts):,} passages, {words:,} words. Mean and standard deviation of {seeds} seeds."
    )
    print(f"{'':32}{'NMI':>16}{'accuracy':>16}{'coherence':>16}")
    for name, (prepared, longest) in methods.items():
        settings = {"stop_words": "english", "min_df": 3, "max_df": 0.5, "sublinear_tf": True}
        vectorizer = TfidfVectorizer(ngram_range=(1, longest), **settings)
        matrix = vectorizer.fit_transform(prepared())
        names = vectorizer.get_feature_names_out()
        runs = np.array([run(matrix, names, passages, seed) for seed in range(seeds)])
        cells = (f"{m:9.3f} ±{s:.3f}" for m, s in zip(runs.mean(0), runs.std(0), strict=True))
        print(f"{name:32}{''.join(cells)}")


if __name__ == "__main__":
    typer.run(main)
