"""The commands that make and print statistics."""

from dataclasses import astuple
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..languages import DEFAULT_LANGUAGE
from . import options
from .printing import output_stream, print_table, remark, remark_skipped


def build(
    corpus: Annotated[list[Path], Argument(help="Files or folders.")],
    output: Annotated[Path, Option("--output", "-o", help="The folder for the statistics.")],
    lang: options.Lang = DEFAULT_LANGUAGE,
    min_count: Annotated[int, Option(help="The frequency filter's lowest threshold.")] = 2,
    n_process: options.Processes = -1,
    memory: options.Memory = None,
    scheduler: Annotated[str | None, Option(help="The address of a Dask scheduler.")] = None,
    unit: options.Unit = "line",
    encoding: options.Encoding = "utf-8",
    text_field: options.TextField = "text",
    skip_bad: options.SkipBad = False,
    id_field: options.IdField = "id",
) -> None:
    """Count the n-grams of a corpus, and their contexts."""
    from ..stats.building import build

    stats = build(
        corpus,
        output,
        lang=lang,
        min_count=min_count,
        n_process=n_process,
        memory=memory,
        scheduler=scheduler,
        unit=unit,
        encoding=encoding,
        text_field=text_field,
        skip_bad=skip_bad,
        id_field=id_field,
        progress=True,
    )
    remark_skipped(stats.meta["skipped_records"])
    remark(
        f"Tokenised {stats.files_read:,} of {stats.meta['files']:,} files. {output} has "
        f"{stats.meta['documents']:,} documents and {len(stats):,} candidates."
    )
    header = ("size", "tokens", "types", "threshold", "frequent", "significant")
    print_table(header, map(astuple, stats.sizes))


def features(stats: options.Stats, output: options.Output = None) -> None:
    """Print x1 to x11 of every candidate, as TSV."""
    from ..stats.statistics import PAPER_COLUMNS, Statistics

    rows = Statistics(stats).features()
    # The words are exact, for programs to read. No word has a tab, so nothing needs quotes.
    with output_stream(output) as out:
        print("expression", *PAPER_COLUMNS, "x11", sep="\t", file=out)
        for *cells, word_counts in map(dict.values, rows):
            out.write("\t".join([*map(str, cells), ",".join(map(str, word_counts))]) + "\n")
