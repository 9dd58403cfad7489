"""The commands that list and explain a corpus's expressions."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from . import options
from .printing import output_format, print_table, remark, remark_skipped

CONCORDANCE_SIDE = 45
LEAST_SHOWN_CONTRIBUTION = 0.05

MinWords = Annotated[int, Option(help="Leave out shorter terms. 1 lists single words too.")]


def extract(
    source: Annotated[list[Path], Argument(metavar="CORPUS... | STATS", help="Files or folders.")],
    output: options.Output = None,
    format: Annotated[
        str | None, Option(help="tsv, csv, jsonl, xlsx or tbx. [default: by suffix, or tsv]")
    ] = None,
    top: options.Top = 1000,
    rank: options.Rank = "terms",
    only_new: options.OnlyNew = False,
    kinds: options.Kinds = None,
    min_count: options.LeastCount = 0,
    names: options.Names = False,
    min_words: MinWords = 2,
    lang: options.OptionalLang = None,
    model: options.ModelFolder = None,
    lexicon: options.Lexicons = None,
    n_process: options.Processes = -1,
    memory: options.Memory = None,
    unit: options.Unit = "line",
    encoding: options.Encoding = "utf-8",
    text_field: options.TextField = "text",
    id_field: options.IdField = "id",
    skip_bad: options.SkipBad = False,
) -> None:
    """List the terms of a corpus, best first."""
    from ..formats.termlists import STYLES, check_can_write, read_typed_rows, write_terms
    from ..languages import habits_of
    from ..terms.extraction import extract
    from ..terms.keeping import with_typed_cells
    from ..terms.selection import COLUMNS

    style = output_format(format, output, STYLES)
    check_can_write(style, output)
    read_typed_rows(output, style, COLUMNS)  # so that a fault in it shows before the work
    rows = extract(
        source,
        lang=lang,
        model=model,
        lexicon=lexicon or (),
        top=top,
        rank=rank,
        only_new=only_new,
        kinds=kinds or (),
        min_count=min_count,
        names=names,
        min_words=min_words,
        n_process=n_process,
        memory=memory,
        unit=unit,
        encoding=encoding,
        text_field=text_field,
        id_field=id_field,
        skip_bad=skip_bad,
        progress=True,
    )
    remark_skipped(rows.skipped_records)
    remark(rows.method if rows else "No expression is left. Loosen the options, or add text.")
    typed = read_typed_rows(output, style, COLUMNS)
    merged, columns = with_typed_cells(rows, typed, habits_of(rows.lang))
    write_terms(merged, columns, rows.lang, style, output)
    if typed:
        dropped = len(merged) - len(rows)
        at_end = f" The last {dropped:,} are no longer in the list." if dropped else ""
        remark(f"Kept what was typed into {len(typed):,} rows of {output}.{at_end}")


def report(
    stats: options.Stats,
    output: Annotated[Path, Option("--output", "-o", help="The HTML file to write.")],
    labels: options.Labels = None,
    top: options.Top = 1000,
    rank: options.Rank = "terms",
    names: options.Names = False,
    features: options.FeatureSet = "extended",
    model: options.ModelFolder = None,
    lexicon: options.Lexicons = None,
    encoding: options.Encoding = "utf-8",
    skip_bad: options.SkipBad = False,
) -> None:
    """Write one HTML page of the expressions. With --labels it adds the paper's results."""
    from ..report.page import write_report

    skipped = write_report(
        stats,
        output,
        labels=labels or (),
        top=top,
        rank=rank,
        names=names,
        features=features,
        model=model,
        lexicon=lexicon or (),
        encoding=encoding,
        skip_bad=skip_bad,
    )
    remark_skipped(skipped)
    remark(f"Wrote {output}.")


def explain(
    stats: options.Stats,
    expression: Annotated[str, Argument(help='In quotes. Or a circumfix, such as "the ... of".')],
    top: Annotated[int, Option(help="How many contexts and lines.")] = 10,
    model: options.ModelFolder = None,
    lexicon: options.Lexicons = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Show why an expression scored as it did, or why it is no candidate."""
    from ..terms.explanation import explain

    found = explain(
        stats, expression, model=model, lexicon=lexicon or (), top=top, encoding=encoding
    )
    print(found["summary"], end="\n\n")
    if "infixes" in found:
        print(
            f"{found['circumfix']}: {found['distinct']:,} infixes in {found['count']:,} occurrences"
        )
        _print_counts("infixes", found["infixes"])
        return
    if "term" in found:
        signals = found["term"]["signals"].items()
        shown = [
            (n, f"{adds:+.2f}") for n, adds in signals if abs(adds) >= LEAST_SHOWN_CONTRIBUTION
        ]
        print_table(("signal", "adds to its score in the list"), shown)
        print()
    if "reason" in found:
        print(f"{found['expression']} is no candidate for the SVM: {found['reason']}")
    else:
        _print_score(found)
        for name in ("prefixes", "suffixes", "circumfixes"):
            _print_counts(name, found[name])
    if found["concordance"]:
        print("\nconcordance")
    for before, words, after in found["concordance"]:
        print(
            f"{before[-CONCORDANCE_SIDE:]:>{CONCORDANCE_SIDE}}[{words}]{after[:CONCORDANCE_SIDE]}"
        )


def _print_score(found: dict[str, Any]) -> None:
    from ..lexicon.features import PAPER_MEANINGS

    print(f"{found['expression']}: {found['count']:,} occurrences")
    if "score" in found:
        known = "known" if found["known"] else "new"
        scores = f"general score {found['score']:.3f}, specificity {found['specificity']:.2f}"
        print(f"{scores}, {found['kind']}, {known}")
        if found["scored_as"] != found["expression"]:
            print(f'It is scored by its commonest variant, "{found["scored_as"]}".')
    print(found["method"], end="\n\n")
    counts = found["features"] | {"x11": ", ".join(f"{n:,}" for n in found["features"]["x11"])}
    print_table(
        ("count", "value"), ((f"{x}: {says}", counts[x]) for x, says in PAPER_MEANINGS.items())
    )
    print()
    if "factors" in found:
        print_table(
            ("factor", "value"), ((n, f"{value:.2f}") for n, value in found["factors"].items())
        )
    elif "contributions" in found:
        shown = [p for p in found["contributions"] if abs(p["adds"]) >= LEAST_SHOWN_CONTRIBUTION]
        rest = sum(part["adds"] for part in found["contributions"][len(shown) :])
        rows = [
            (p["feature"], "" if p["value"] is None else f"{p['value']:.2f}", p["adds"])
            for p in shown
        ]
        rows += [("all other features", "", rest), ("baseline", "", found["baseline"])]
        print_table(
            ("feature (counts as logs)", "value", "adds to the log odds"),
            ((n, v, f"{adds:+.2f}") for n, v, adds in rows),
        )


def _print_counts(title: str, pairs: list[tuple[str, int]]) -> None:
    if pairs:
        print()
        print_table((title, "count"), pairs)
