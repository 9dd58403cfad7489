"""`build`: from a corpus to a folder of statistics that is either whole or plainly unfinished."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import asdict
from pathlib import Path

from filelock import FileLock, Timeout

from ..common.errors import MweError
from ..common.storage import META, AnyPath, as_paths, fingerprint, format_of, read_json, write_json
from ..formats.corpus import ReadOptions, corpus_files
from ..text.pipelines import shared_pipeline
from .budget import Budget, parse_memory
from .bundles import Bundle, TextStore
from .counting import REPEATED, Counter
from .statistics import FORMAT, FORMAT_VERSION, LOCK, TEXT, Statistics
from .steps import Steps, discard
from .workers import Workers, cluster_workers, local_workers

SCRATCH = "scratch"

StartWorkers = Callable[[], AbstractContextManager[Workers]]


def build(
    corpus: AnyPath | Iterable[AnyPath],
    output: AnyPath,
    *,
    lang: str = "en",
    min_count: int = REPEATED,
    n_process: int = 1,
    memory: str | None = None,
    scheduler: str | None = None,
    unit: str = ReadOptions.unit,
    encoding: str = ReadOptions.encoding,
    text_field: str = ReadOptions.text_field,
    skip_bad: bool = False,
    progress: bool = False,
) -> Statistics:
    """Counts the n-grams and contexts of corpus files and folders into the folder `output`.

    Finished work in that folder is reused. `n_process=-1` uses every core; with more than one
    process, a script must call this under `if __name__ == "__main__":`.
    """
    if min_count < REPEATED:
        raise MweError(
            f"--min-count must be at least {REPEATED}: one occurrence has no statistics."
        )
    if n_process < 1 and n_process != -1:
        raise MweError("--n-process must be at least 1, or -1 for every core.")
    options = ReadOptions(unit, encoding, text_field, skip_bad)
    total_memory = parse_memory(memory)
    lang = shared_pipeline(lang).lang or lang
    folder = Path(output).resolve()
    files = [f for f in corpus_files(as_paths(corpus)) if folder not in f.path.resolve().parents]
    with (
        _claimed(folder, shown=output),
        _workforce(total_memory, n_process, scheduler, progress) as (budget, start_workers),
    ):
        with start_workers() as workers:
            store = TextStore(folder, folder / SCRATCH, lang, options)
            bundles, files_read = store.update(files, workers, budget.tokenizer_cache_bytes)
        counts = f"counts-{fingerprint([[bundle.name for bundle in bundles], min_count])}"
        if not _is_current(folder, counts):
            with start_workers() as workers:
                meta = _count(folder, counts, bundles, min_count, budget, workers)
            header = {"format": FORMAT, "format_version": FORMAT_VERSION, "lang": lang}
            write_json(folder / META, header | {"files": len(files)} | meta)
        _remove_all_but(folder, counts, bundles)
    statistics = Statistics(output)
    statistics.files_read = files_read
    return statistics


@contextmanager
def _claimed(folder: Path, shown: AnyPath) -> Iterator[None]:
    if folder.is_file():
        raise MweError(f"{shown} is a file. Statistics need a folder.")
    is_ours = (folder / LOCK).exists() or format_of(folder) == FORMAT
    if not is_ours and folder.exists() and any(folder.iterdir()):
        raise MweError(f"{shown} has other files in it. Give a new or empty folder for statistics.")
    if (folder / META).exists():
        Statistics.read_meta(folder)
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / LOCK)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise MweError(f"Another build is writing to {shown}. Wait for it to end.") from None
    try:
        yield
    except OSError as error:
        raise MweError(
            f"Can't go on in {shown}: {error}. If the disk is full, free some space; "
            "the same command resumes from the finished work."
        ) from error
    except MweError:
        if is_new and not (folder / TEXT).exists():
            discard([folder])
        raise
    finally:
        lock.release()


@contextmanager
def _workforce(
    memory: int, n_process: int, scheduler: str | None, progress: bool
) -> Iterator[tuple[Budget, StartWorkers]]:
    if scheduler:
        with cluster_workers(scheduler, progress) as (workers, threads):
            yield Budget.cluster(memory, threads), lambda: nullcontext(workers)
    else:
        budget = Budget.local(memory, n_process if n_process > 0 else os.cpu_count() or 1)
        # Each phase gets new processes, since only its exit returns a tokenizer's memory.
        yield budget, lambda: local_workers(budget.workers, progress)


def _is_current(folder: Path, counts: str) -> bool:
    with suppress(MweError):
        return Statistics(folder).meta["counts"] == counts
    return False


def _count(
    folder: Path,
    counts: str,
    bundles: Sequence[Bundle],
    min_count: int,
    budget: Budget,
    workers: Workers,
) -> dict:
    names = [name for bundle in bundles for name in bundle.shards()]
    words = [count for bundle in bundles for count in bundle.shard_words]
    if not sum(words):
        raise MweError("The corpus is empty: it has no words.")
    scratch, block_words = _plan(folder / SCRATCH, counts, budget, sum(words))
    counter = Counter(Steps(scratch, workers), block_words, min_count)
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
        "shards": dict(zip(names, counted.shard_places, strict=True)),
    }


def _plan(scratch: Path, counts: str, budget: Budget, words: int) -> tuple[Path, int]:
    """Keeps the blocks of an interrupted build, and so its work, if they still fit in memory."""
    record = scratch / "plan.json"
    plan = read_json(record) if record.exists() else {}
    if plan.get("counts") != counts or plan["block_words"] > budget.most_block_words:
        record.unlink(missing_ok=True)
        discard([scratch])
        plan = {"counts": counts, "block_words": budget.block_words(words)}
        write_json(record, plan)
    return scratch / fingerprint(plan), plan["block_words"]


def _remove_all_but(folder: Path, counts: str, bundles: Sequence[Bundle]) -> None:
    (folder / SCRATCH / "plan.json").unlink(missing_ok=True)
    in_use = {counts, *(bundle.name for bundle in bundles)}
    found = [*folder.glob("counts-*"), *(folder / TEXT).iterdir()]
    discard([folder / SCRATCH, *(path for path in found if path.name not in in_use)])
    for draft in [*folder.glob(".*.draft"), *(folder / TEXT).glob("*/.*.draft")]:
        draft.unlink(missing_ok=True)
