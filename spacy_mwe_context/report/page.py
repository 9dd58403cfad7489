"""`write_report`: one HTML page that needs no other file and no network."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..common.storage import AnyPath, fingerprint, new_text_file
from ..formats.lines import BadRecords, files_in
from ..formats.outputs import check_is_no_input
from ..lexicon.evaluation import find_labelled
from ..stats.statistics import Statistics, open_statistics
from ..terms.contexts import gather_contexts
from ..terms.evidence import InAnyForm
from ..terms.knowledge import Knowledge
from ..terms.ranking import Ranking
from ..terms.selection import DEFAULT_TOP, Selection, described
from .experiment import describe_experiment

CONCORDANCE_LINES = 5
CONTEXTS_SHOWN = 5


def write_report(
    statistics: Statistics | AnyPath,
    output: AnyPath,
    *,
    labels: AnyPath | Iterable[AnyPath] = (),
    top: int = DEFAULT_TOP,
    rank: str = Selection.rank,
    names: bool = False,
    features: str = "extended",
    model: AnyPath | None = None,
    lexicon: AnyPath | Iterable[AnyPath] = (),
    encoding: str = "utf-8",
    skip_bad: bool = False,
) -> int:
    """Returns the number of bad records that were skipped."""
    stats, bad = open_statistics(statistics), BadRecords(skip_bad, can_skip=True)
    selection, label_files = Selection(top, rank, names=names), files_in(labels)
    lists, folders = files_in(lexicon), [stats.path, *([Path(model)] if model else [])]
    check_is_no_input(Path(output), [*folders, *label_files, *lists])
    with new_text_file(Path(output)) as out:
        ranking = Ranking.of(stats, Knowledge.load(stats.lang, model, lists, encoding, bad))
        experiment = None
        if label_files:
            labelled = find_labelled(ranking.candidates, label_files, encoding, bad)
            experiment = describe_experiment(ranking.candidates, labelled, features)
        terms, scores, left_out = selection.apply(ranking)
        search = InAnyForm(ranking.words, ranking.terms.keys[terms])
        rows = [
            row | {"lines": evidence.lines, "sources": evidence.sources, "contexts": contexts}
            for (row, evidence), contexts in zip(
                described(ranking, terms, scores, CONCORDANCE_LINES),
                gather_contexts(stats, search, CONTEXTS_SHOWN),
                strict=True,
            )
        ]
        _shorten_sources(rows)
        templates = Environment(
            loader=PackageLoader("spacy_mwe_context", "report"),
            autoescape=True,
            undefined=StrictUndefined,
        )
        templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
        page = templates.get_template("page.html").render(
            title=stats.path.resolve().name,
            stats=stats,
            corpus_id=fingerprint([stats.lang, [size.types for size in stats.sizes]]),
            base=stats.lang if model is None else "BASE",
            top=top,
            left_out=left_out,
            method=ranking.method(rank),
            rows=rows,
            experiment=experiment,
        )
        out.write(page)
    return bad.count


def _shorten_sources(rows: list[dict[str, Any]]) -> None:
    """Without the folder that they share, which means nothing to someone who is sent the page."""
    paths = [source.split(", ")[0] for row in rows for source in row["sources"] if source]
    prefix = os.path.commonprefix(paths)  # noqa: RUF071  (a source needn't be a path)
    folder = "".join(prefix.rpartition(os.sep)[:2])
    for row in rows:
        row["sources"] = [source and source.removeprefix(folder) for source in row["sources"]]
        del row["source"], row["example"]
