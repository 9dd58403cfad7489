"""The `mwe-context` command. Its commands parse, call and print.

Each imports its stage when it runs, so that none pays for the libraries of the others.
"""

import io
import os
import signal
import sys
import warnings

import typer

from ..common.errors import MweError
from ..common.startup import print_warnings_plainly
from . import corpora, models, terms, texts
from .guarding import guarded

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
    app.command()(guarded(command))


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    # Ending as on Ctrl-C lets drafts and temporary statistics be removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        try:
            with warnings.catch_warnings():
                print_warnings_plainly()
                app(prog_name="mwe-context")
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (MweError, OSError) as error:
        sys.exit(f"Error: {' '.join(_message_of(error).splitlines())}")
    except MemoryError:
        sys.exit("Error: out of memory. Give less input at once, or a smaller --memory.")


def _message_of(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return str(error)
