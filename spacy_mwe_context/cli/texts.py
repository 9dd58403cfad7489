"""The command that marks text."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from . import options
from .printing import output_format, output_stream, remark_skipped

FORMATS = ("text", "jsonl", "cupt", "html", "spacy")


def annotate(
    files: Annotated[
        list[Path] | None, Argument(help="Files or folders. [default: standard input]")
    ] = None,
    format: Annotated[str | None, Option(help=f"{', '.join(FORMATS)}. [default: text]")] = None,
    merge: Annotated[
        bool, Option("--merge", help="Make each unbroken expression one token.")
    ] = False,
    joiner: Annotated[str, Option(help="What joins the members in merged text.")] = "_",
    model: options.ModelFolder = None,
    pipeline: options.Pipeline = None,
    lang: options.OptionalLang = None,
    threshold: options.Threshold = None,
    kinds: options.Kinds = None,
    include: Annotated[
        list[Path] | None, Option(help="A list of expressions to mark always. Repeatable.")
    ] = None,
    exclude: Annotated[
        list[Path] | None, Option(help="A list of expressions never to mark. Repeatable.")
    ] = None,
    output: options.Output = None,
    unit: options.Unit = "line",
    encoding: options.Encoding = "utf-8",
    text_field: options.TextField = "text",
    id_field: options.IdField = "id",
    skip_bad: options.SkipBad = False,
) -> None:
    """Mark the expressions in text."""
    from ..formats import marked
    from ..formats.corpus import ReadOptions, corpus_files
    from ..formats.lines import STANDARD_INPUT
    from ..formats.marked_page import html_page
    from ..pipeline.annotating import Annotator
    from ..pipeline.choices import read_entries

    style = output_format(format, output, FORMATS)
    reading = ReadOptions(unit, encoding, text_field, skip_bad, id_field)
    bad, inputs = reading.bad_records(), corpus_files(files or [STANDARD_INPUT])
    # Text is joined as it is written, so its Docs needn't be merged.
    annotator = Annotator(model, pipeline, lang, merge and style != "text")
    habits = annotator.component.held.finder.model.habits
    included = read_entries(include or (), True, habits, encoding, bad)
    excluded = read_entries(exclude or (), False, habits, encoding, bad)
    annotator.prefer(threshold, kinds or None, included, excluded)
    docs = annotator.mark_files(inputs, reading, bad)
    with output_stream(output) as out:
        if style == "spacy":
            out.buffer.write(marked.docbin_bytes(docs))
        elif style == "text" and merge:
            out.writelines(marked.joined(doc, joiner) for doc in docs)
        elif style in ("text", "jsonl"):
            out.writelines(map(marked.bracketed if style == "text" else marked.json_line, docs))
        else:
            out.writelines((html_page if style == "html" else marked.cupt_file)(docs))
    remark_skipped(bad.count)
