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
    output: options.Output = None,
    unit: options.Unit = "line",
    encoding: options.Encoding = "utf-8",
    text_field: options.TextField = "text",
    skip_bad: options.SkipBad = False,
) -> None:
    """Mark the expressions in text."""
    from ..formats import marked
    from ..formats.corpus import ReadOptions, corpus_files
    from ..formats.lines import STANDARD_INPUT
    from ..pipeline.annotating import annotate_files, make_pipeline

    style = output_format(format, output, FORMATS)
    reading = ReadOptions(unit, encoding, text_field, skip_bad)
    bad, inputs = reading.bad_records(), corpus_files(files or [STANDARD_INPUT])
    nlp = make_pipeline(model, pipeline, lang, threshold)
    # Text is joined as it is written, so its Docs needn't be merged.
    docs = annotate_files(nlp, inputs, reading, bad, merge and style != "text")
    with output_stream(output) as out:
        if style == "spacy":
            out.buffer.write(marked.docbin_bytes(docs))
        elif style == "text" and merge:
            out.writelines(marked.joined(doc, joiner) for doc in docs)
        elif style in ("text", "jsonl"):
            out.writelines(map(marked.bracketed if style == "text" else marked.json_line, docs))
        else:
            out.writelines((marked.html_page if style == "html" else marked.cupt_file)(docs))
    remark_skipped(bad.count)
