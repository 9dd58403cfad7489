"""`build`: from a corpus to a folder of statistics that is either whole or plainly unfinished."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from dataclasses import asdict
from pathlib import Path

from ..common.errors import MweError
from ..common.storage import (
    META,
    TEXTS_HINT,
    AnyPath,
    as_paths,
    check_version,
    fingerprint,
    read_json,
    write_json,
)
from ..formats.corpus import ReadOptions, corpus_files
from ..formats.documents import Texts, documents_in
from ..languages import DEFAULT_LANGUAGE
from ..languages.foreign import check_language
from ..text.pipelines import shared_pipeline
from .budget import Budget, parse_memory
from .bundles import Bundle, TextStore
from .counting import REPEATED, Counter
from .folder import FORMAT, PLAN, SCRATCH, claimed, discard, remove_all_but, remove_counting_work
from .statistics import FORMAT_VERSION, Statistics, checksums_of
from .steps import Steps
from .workers import Workers, cluster_workers, local_workers

StartWorkers = Callable[[], AbstractContextManager[Workers]]


def build(
    corpus: AnyPath | Iterable[AnyPath] | None = None,
    output: AnyPath | None = None,
    *,
    lang: str = DEFAULT_LANGUAGE,
    min_count: int = REPEATED,
    n_process: int = 1,
    memory: str | None = None,
    scheduler: str | None = None,
    unit: str = ReadOptions.unit,
    encoding: str = ReadOptions.encoding,
    text_field: str = ReadOptions.text_field,
    skip_bad: bool = False,
    progress: bool = False,
    texts: Texts | None = None,
    id_field: str = ReadOptions.id_field,
) -> Statistics:
    """Counts the n-grams and contexts of a corpus into the folder `output`.

    The corpus is either files and folders, or `texts`: any iterable of strings or Docs.
    Finished work in that folder is reused. `n_process=-1` uses every core; with more than one
    process, a script must call this under `if __name__ == "__main__":`.
    """
    if (corpus is None) == (texts is None):
        raise MweError(f"Give either a corpus of files and folders, or texts. {TEXTS_HINT}")
    if output is None:
        raise MweError("Give the folder for the statistics as output=.")
    if min_count < REPEATED:
        raise MweError(
            f"--min-count must be at least {REPEATED}: one occurrence has no statistics."
        )
    if n_process < 1 and n_process != -1:
        raise MweError("--n-process must be at least 1, or -1 for every core.")
    options = ReadOptions(unit, encoding, text_field, skip_bad, id_field)
    total_memory = parse_memory(memory)
    lang = shared_pipeline(lang).lang or lang
    folder = Path(output).resolve()
    files = [] if corpus is None else corpus_files(as_paths(corpus), outside=folder)
    documents = None if texts is None else documents_in(texts)
    _check_is_not_newer(folder)
    with (
        claimed(folder, shown=output),
        _workforce(total_memory, n_process, scheduler, progress) as (budget, start_workers),
        ExitStack() as phase,
    ):
        workers = phase.enter_context(start_workers())
        store = TextStore(folder, lang, options, workers, budget.tokenizer_cache_bytes)
        if documents is None:
            bundles, files_read = store.of_files(files)
        else:
            bundles, files_read = store.of_documents(documents), 0
        check_language(store.sample_of(bundles), lang)
        counts = f"counts-{fingerprint([[bundle.name for bundle in bundles], min_count])}"
        if not (statistics := _current(Path(output), counts)):
            words = sum(sum(bundle.shard_words) for bundle in bundles)
            if not budget.has_room_to_count_after_tokenising(words):
                phase.close()
                workers = phase.enter_context(start_workers())
            meta = _count(folder, counts, bundles, min_count, lang, budget, workers)
            header = {"format": FORMAT, "format_version": FORMAT_VERSION, "lang": lang}
            write_json(folder / META, header | {"files": len(files)} | meta)
            statistics = Statistics(output)
        remove_all_but(folder, {counts, *(bundle.name for bundle in bundles)})
    statistics.files_read = files_read
    return statistics


def _check_is_not_newer(folder: Path) -> None:
    """A damaged `meta.json` is replaced, but never that of a later release."""
    meta = None
    with suppress(MweError, OSError):
        meta = read_json(folder / META)
    version = meta.get("format_version") if isinstance(meta, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        check_version({"format_version": version}, FORMAT_VERSION, folder)


@contextmanager
def _workforce(
    memory: int, n_process: int, scheduler: str | None, progress: bool
) -> Iterator[tuple[Budget, StartWorkers]]:
    if scheduler:
        with cluster_workers(scheduler, progress) as (workers, threads):
            yield Budget.cluster(memory, threads), lambda: nullcontext(workers)
    else:
        budget = Budget.local(memory, n_process if n_process > 0 else os.cpu_count() or 1)
        yield budget, lambda: local_workers(budget.workers, progress)


def _current(folder: Path, counts: str) -> Statistics | None:
    with suppress(MweError):
        if (statistics := Statistics(folder)).meta["counts"] == counts:
            return statistics
    return None


def _count(
    folder: Path,
    counts: str,
    bundles: Sequence[Bundle],
    min_count: int,
    lang: str,
    budget: Budget,
    workers: Workers,
) -> dict:
    names = [name for bundle in bundles for name in bundle.shards()]
    words = [count for bundle in bundles for count in bundle.shard_words]
    if not sum(words):
        raise MweError("The corpus is empty: it has no words.")
    scratch, block_words = _plan(folder, counts, budget, sum(words))
    counter = Counter(Steps(scratch, workers), block_words, min_count, lang)
    counted = counter.count([(folder / name, n) for name, n in zip(names, words, strict=True)])
    if counted.arrays.exists():  # unless an interrupted build has moved them already
        discard([folder / counts])
        counted.arrays.rename(folder / counts)
    return {
        "min_count": min_count,
        "documents": sum(bundle.documents for bundle in bundles),
        "skipped_records": sum(bundle.skipped for bundle in bundles),
        "sizes": [asdict(row) for row in counted.sizes],
        "counts": counts,
        "checksums": checksums_of(folder / counts),
        "shards": dict(zip(names, counted.shard_places, strict=True)),
    }


def _plan(folder: Path, counts: str, budget: Budget, words: int) -> tuple[Path, int]:
    """Keeps the blocks of an interrupted build, and so its work, if they still fit in memory."""
    record = folder / SCRATCH / PLAN
    plan = read_json(record) if record.exists() else {}
    if plan.get("counts") != counts or plan["block_words"] > budget.most_block_words:
        remove_counting_work(folder)
        plan = {"counts": counts, "block_words": budget.block_words(words)}
        write_json(record, plan)
    return folder / SCRATCH / fingerprint(plan), plan["block_words"]
