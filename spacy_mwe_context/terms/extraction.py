"""`extract`: the ranked list of a corpus's terms."""

import inspect
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from ..common.errors import MweError
from ..common.storage import TEXTS_HINT, AnyPath, as_paths
from ..formats.documents import Texts
from ..formats.lines import BadRecords, files_in
from ..languages import DEFAULT_LANGUAGE
from ..model.saving import SavedModel, find_model
from ..stats.budget import parse_memory
from ..stats.building import build
from ..stats.statistics import Statistics, is_statistics
from .knowledge import Knowledge
from .ranking import Ranking
from .selection import Selection, described

Source = Statistics | AnyPath | Iterable[AnyPath]


class Extracted(list[dict[str, Any]]):
    """Rows, best first. `method` says in a sentence how they were scored."""

    method = ""
    lang = ""
    skipped_records = 0


def extract(
    source: Source | None = None,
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
    min_words: int = Selection.min_words,
    texts: Texts | None = None,
    **build_options: Any,
) -> Extracted:
    """The terms of finished statistics, or of a corpus or `texts`, which `build` counts first."""
    _check_arguments(source, texts, build_options)
    kinds = [kinds] if isinstance(kinds, str) else kinds
    selection = Selection(top, rank, only_new, kinds, min_count, names, min_words)
    lexicon = files_in(lexicon)
    if model is not None:
        model_lang = SavedModel.read(find_model(model, "")).lang
        lang = lang or model_lang
    bad = BadRecords(build_options.get("skip_bad", False), can_skip=True)
    with statistics_of(source, texts, lang, build_options) as stats:
        encoding = build_options.get("encoding", "utf-8")
        knowledge = Knowledge.load(stats.lang, model, lexicon, encoding, bad)
        ranking = Ranking.of(stats, knowledge, min_words, build_options.get("memory"))
        terms, scores, _ = selection.apply(ranking)
        rows = Extracted(row for row, _ in described(ranking, terms, scores))
        rows.method, rows.lang = ranking.method(rank), stats.lang
        rows.skipped_records = bad.count + stats.meta["skipped_records"]
    return rows


def _check_arguments(source: Source | None, texts: Texts | None, options: dict[str, Any]) -> None:
    if (source is None) == (texts is None):
        raise MweError(
            f"Give either statistics, a corpus of files and folders, or texts. {TEXTS_HINT}"
        )
    names = {*inspect.signature(build).parameters, *inspect.signature(extract).parameters}
    names -= {"corpus", "output", "build_options"}
    for name in options.keys() - names:
        guesses = get_close_matches(name, names, n=1, cutoff=0.5)
        hint = f"Did you mean '{guesses[0]}'?" if guesses else f"It has {', '.join(sorted(names))}."
        raise MweError(f"extract() has no argument '{name}'. {hint}")
    parse_memory(options.get("memory"))


@contextmanager
def statistics_of(
    source: Source | None, texts: Texts | None, lang: str | None, options: dict[str, Any]
) -> Iterator[Statistics]:
    """Those that `source` names, or else new ones that last as long as the block."""
    paths = None
    if source is not None:
        paths = [source.path] if isinstance(source, Statistics) else as_paths(source)
    if not paths or not any(map(_holds_statistics, paths)):
        with tempfile.TemporaryDirectory(
            prefix="mwe-context-", ignore_cleanup_errors=True
        ) as folder:
            yield build(paths, Path(folder), lang=lang or DEFAULT_LANGUAGE, texts=texts, **options)
        return
    if len(paths) > 1:
        raise MweError("Give either one folder of statistics or a corpus, not both.")
    stats = source if isinstance(source, Statistics) else Statistics(paths[0])
    if lang not in (None, stats.lang):
        raise MweError(f"{paths[0]} has statistics of the language '{stats.lang}', not '{lang}'.")
    yield stats


def _holds_statistics(path: Path) -> bool:
    try:
        return is_statistics(path)
    except OSError:  # a whole document in place of a path, which `build` explains
        return False
