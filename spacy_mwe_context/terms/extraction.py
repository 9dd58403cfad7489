"""`extract`: the ranked list of a corpus's expressions."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..common.errors import MweError
from ..common.storage import AnyPath, as_paths
from ..formats.lines import BadRecords, files_in
from ..model.saving import SavedModel, find_model
from ..stats.building import build
from ..stats.statistics import BLOCK_ROWS, Statistics, is_statistics
from ..text.sentence import KINDS, NAME, kinds_named
from .evidence import Evidence, gather_evidence
from .ranking import Ranking, check_rank

COLUMNS = ("expression", "score", "count", "kind", "known", "example", "label")
DEFAULT_TOP = 1000


@dataclass(frozen=True)
class Selection:
    top: int = DEFAULT_TOP  # 0 for all
    rank: str = "terms"
    only_new: bool = False
    kinds: Sequence[str] = ()
    min_count: int = 0
    names: bool = False

    def __post_init__(self) -> None:
        check_rank(self.rank)
        kinds_named(self.kinds)
        if self.top < 0:
            raise MweError("--top must be a number of rows, or 0 for all.")

    def apply(self, ranking: Ranking) -> tuple[np.ndarray, np.ndarray]:
        """The chosen groups, best first, and their scores."""
        scores, counts = ranking.scores(self.rank), ranking.candidates.group_counts
        kinds = kinds_named(self.kinds) or set(KINDS) - {NAME}
        kept = np.isin(ranking.kinds, [KINDS.index(kind) for kind in kinds])
        if self.names:
            kept |= ranking.kinds == KINDS.index(NAME)
        if self.only_new:
            kept &= ~ranking.is_known
        kept &= (counts >= self.min_count) & ~np.isin(ranking.candidates.keys, ranking.banned)
        groups = np.flatnonzero(kept)
        groups = groups[np.lexsort((-counts[groups], -scores[groups]))[: self.top or None]]
        return groups, scores[groups]


class Extracted(list[dict[str, Any]]):
    """Rows, best first. `method` says in a sentence how they were scored."""

    method = ""
    skipped_records = 0


def extract(
    source: Statistics | AnyPath | Iterable[AnyPath],
    *,
    lang: str | None = None,
    model: AnyPath | None = None,
    lexicon: AnyPath | Iterable[AnyPath] = (),
    top: int = Selection.top,
    rank: str = Selection.rank,
    only_new: bool = False,
    kinds: Sequence[str] = (),
    min_count: int = 0,
    names: bool = False,
    **build_options: Any,
) -> Extracted:
    """The expressions of finished statistics, or of a corpus, which `build` counts first."""
    selection = Selection(top, rank, only_new, kinds, min_count, names)
    lexicon = files_in(lexicon)
    if model is not None:
        model_lang = SavedModel.read(find_model(model, "")).lang
        lang = lang or model_lang
    bad = BadRecords(build_options.get("skip_bad", False), can_skip=True)
    with _statistics_of(source, lang, build_options) as stats:
        ranking = Ranking.learn(stats, model, lexicon, build_options.get("encoding", "utf-8"), bad)
        rows = Extracted(row for row, _ in described(ranking, selection, lines=1))
        rows.method, rows.skipped_records = (
            ranking.method,
            bad.count + stats.meta["skipped_records"],
        )
    return rows


def described(
    ranking: Ranking, selection: Selection, lines: int, contexts: int = 0
) -> Iterator[tuple[dict[str, Any], Evidence]]:
    candidates = ranking.candidates
    chosen, chosen_scores = selection.apply(ranking)
    for start in range(0, len(chosen), BLOCK_ROWS):
        groups, scores = (
            chosen[start : start + BLOCK_ROWS],
            chosen_scores[start : start + BLOCK_ROWS],
        )
        ngrams = candidates.stats.words(candidates.rows[candidates.commonest[groups]])
        evidence = gather_evidence(candidates.stats, ngrams, lines, contexts)
        for group, score, found in zip(groups.tolist(), scores.tolist(), evidence, strict=True):
            values = (
                found.spelling,
                round(score, 4),
                int(candidates.group_counts[group]),
                KINDS[ranking.kinds[group]],
                bool(ranking.is_known[group]),
                "".join(found.lines[0]),
                None,
            )
            yield dict(zip(COLUMNS, values, strict=True)), found


@contextmanager
def _statistics_of(
    source: Statistics | AnyPath | Iterable[AnyPath], lang: str | None, options: dict[str, Any]
) -> Iterator[Statistics]:
    paths = [source.path] if isinstance(source, Statistics) else as_paths(source)
    if not any(map(is_statistics, paths)):
        with tempfile.TemporaryDirectory(
            prefix="mwe-context-", ignore_cleanup_errors=True
        ) as folder:
            yield build(paths, Path(folder), lang=lang or "en", **options)
        return
    if len(paths) > 1:
        raise MweError("Give either one folder of statistics or a corpus, not both.")
    stats = Statistics(paths[0])
    if lang not in (None, stats.lang):
        raise MweError(f"{paths[0]} has statistics of the language '{stats.lang}', not '{lang}'.")
    yield stats
