"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Stats = Annotated[Path, Argument(metavar="STATS", help="A folder made by `build`.")]
Lang = Annotated[str, Option(help="A spaCy language code.")]
OptionalLang = Annotated[
    str | None, Option(help="A spaCy language code. [default: the model's, or en]")
]
ModelFolder = Annotated[Path | None, Option(help="A folder made by `train`. [default: packaged]")]
Pipeline = Annotated[
    str | None, Option(help="A spaCy pipeline to run first, such as en_core_web_sm.")
]
Threshold = Annotated[float | None, Option(help="The lowest score kept. [default: the model's]")]
Output = Annotated[Path | None, Option("--output", "-o", help="A file. [default: standard output]")]
FeatureSet = Annotated[str, Option(help="extended, or paper for x1 to x11 alone.")]

Labels = Annotated[
    list[Path] | None, Option(help="A table with `expression` and `label`. Repeatable.")
]
Lexicons = Annotated[list[Path] | None, Option(help="A list of known expressions. Repeatable.")]
Gold = Annotated[list[Path] | None, Option(help="A .cupt, .conllulex or .spacy file. Repeatable.")]

Unit = Annotated[str, Option(help="What a document is in a text file: line, paragraph or file.")]
Encoding = Annotated[str, Option(help="The encoding of the input files.")]
TextField = Annotated[str, Option(help="The field or column that has the text.")]
IdField = Annotated[str, Option(help="The field or column that names a document.")]
SkipBad = Annotated[bool, Option("--skip-bad", help="Skip and count bad records.")]

Processes = Annotated[int, Option(help="Worker processes, or -1 for one a core.")]
Memory = Annotated[
    str | None, Option(help="For all workers together, such as 2GB. [default: half]")
]

Top = Annotated[int, Option(help="How many rows, or 0 for all.")]
Rank = Annotated[
    str,
    Option(
        help="terms: the corpus's own. general: the likeliest expressions of any field. "
        "Or a classic measure: c-value, npmi, log-likelihood, log-dice."
    ),
]
OnlyNew = Annotated[bool, Option("--only-new", help="Leave out known expressions.")]
Kinds = Annotated[
    list[str] | None, Option("--kind", help="Keep this kind, such as NOUN. Repeatable.")
]
LeastCount = Annotated[int, Option(help="Leave out rarer expressions.")]
Names = Annotated[bool, Option("--names", help="Keep names too.")]
