"""`write_report`: one HTML page that needs no other file and no network."""

from collections.abc import Iterable
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..common.storage import AnyPath, new_text_file
from ..formats.lines import BadRecords, files_in
from ..lexicon.evaluation import find_labelled
from ..stats.statistics import Statistics, open_statistics
from ..terms.extraction import DEFAULT_TOP, Selection, described
from ..terms.ranking import Ranking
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
    with new_text_file(Path(output)) as out:
        ranking = Ranking.learn(stats, model, lexicon, encoding, bad)
        experiment = None
        if label_files:
            labelled = find_labelled(ranking.candidates, label_files, encoding, bad)
            experiment = describe_experiment(ranking.candidates, labelled, features)
        rows = [
            {name: row[name] for name in ("expression", "score", "count", "kind", "known")}
            | {"lines": evidence.lines, "contexts": evidence.contexts}
            for row, evidence in described(ranking, selection, CONCORDANCE_LINES, CONTEXTS_SHOWN)
        ]
        templates = Environment(
            loader=PackageLoader("spacy_mwe_context", "report"),
            autoescape=True,
            undefined=StrictUndefined,
        )
        templates.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
        page = templates.get_template("page.html").render(
            title=stats.path.resolve().name,
            stats=stats,
            rank=rank,
            method=ranking.method,
            rows=rows,
            experiment=experiment,
        )
        out.write(page)
    return bad.count
