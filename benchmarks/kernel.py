"""What each part of the context kernel adds to the accuracy of the paper's five runs.

python benchmarks/kernel.py STATS LABELS...
"""

from dataclasses import replace
from pathlib import Path

import typer

from spacy_mwe_context import Statistics
from spacy_mwe_context.formats.lines import BadRecords
from spacy_mwe_context.lexicon.candidates import Candidates
from spacy_mwe_context.lexicon.evaluation import find_labelled, runs_on, summary_of
from spacy_mwe_context.lexicon.features import Describer


def main(stats: Path, labels: list[Path]) -> None:
    candidates = Candidates(Statistics(stats))
    describe, paper = (Describer(candidates, name, None) for name in ("extended", "paper"))
    for path in labels:
        labelled = find_labelled(candidates, [path], "utf-8", BadRecords())
        words = describe.without_reading(labelled.candidates)
        contexts = describe.contexts(labelled.candidates)
        for name, features in {
            "x1 to x11": paper(labelled.candidates),
            "no kernel": replace(words, kernel={}),
            "the candidate's contexts": replace(words, kernel=contexts),
            "its words' contexts": words,
            "both": replace(words, kernel=words.kernel | contexts),
        }.items():
            accuracy = summary_of(runs_on(features, labelled), labelled)["accuracy"]
            print(f"{path.name}  {name:26}{100 * accuracy:.1f}")


if __name__ == "__main__":
    typer.run(main)
