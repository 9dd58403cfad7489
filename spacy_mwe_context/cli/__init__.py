"""The `mwe-context` command. Its commands parse, call and print.

Each imports its stage when it runs, so that none pays for the libraries of the others.
"""

import io
import os
import signal
import sys

import typer

from ..common.errors import MweError
from ..common.startup import keep_torch_out_of_spacy
from . import corpora, models, terms, texts

INTERRUPTED = 130

app = typer.Typer(
    help="Find multiword expressions: in a sentence, or across a corpus.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    *(texts.annotate, corpora.build, corpora.features, models.train, models.evaluate),
    *(terms.extract, terms.explain, terms.report, models.teach),
):
    app.command()(command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    # Ending as on Ctrl-C lets drafts and temporary statistics be removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        if not any(argument.startswith("--pipeline") for argument in sys.argv):
            keep_torch_out_of_spacy()
        try:
            app(prog_name="mwe-context")
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (MweError, OSError) as error:
        sys.exit(f"Error: {' '.join(str(error).splitlines())}")
    except MemoryError:
        sys.exit("Error: out of memory. Give less input at once, or a smaller --memory.")
