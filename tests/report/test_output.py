import shutil

import pytest
from support import DEMO

from spacy_mwe_context import MweError, Statistics, write_report


@pytest.mark.parametrize("option", ["labels", "lexicon"])
@pytest.mark.parametrize("given", ["labels.tsv", "."])
def test_a_list_is_never_overwritten(demo_stats, tmp_path, option, given):
    output = shutil.copy(DEMO / "labels.tsv", tmp_path / "labels.tsv")
    with pytest.raises(MweError, match="is an input too"):
        write_report(demo_stats, output, **{option: iter([tmp_path / given])})
    assert output.read_bytes() == (DEMO / "labels.tsv").read_bytes()


def test_the_statistics_are_never_overwritten(demo_stats, tmp_path):
    folder = shutil.copytree(demo_stats.path, tmp_path / "stats")
    with pytest.raises(MweError, match="is an input too"):
        write_report(folder, folder / "meta.json")
    assert Statistics(folder).lang == "en"
