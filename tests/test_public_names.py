"""What programs may rely on. A name may be added to these lists, but never removed or moved."""

import inspect
import re

import pytest
import spacy
import typer
from support import ROOT

import spacy_mwe_context
from spacy_mwe_context.cli import app

ARGUMENTS = {
    "Phraser": "lang model top min_count labels joiner base_forms keep_words",
    "Statistics": "path",
    "annotate": "texts model pipeline lang threshold merge labels include exclude",
    "build": "corpus output lang min_count n_process memory scheduler unit encoding "
    "text_field skip_bad progress texts id_field",
    "evaluate_gold": "gold model pipeline lang threshold encoding skip_bad",
    "evaluate_labels": "statistics labels features encoding skip_bad",
    "explain": "statistics expression model lexicon top encoding",
    "extract": "source lang model lexicon top rank only_new kinds min_count names min_words texts "
    "build_options",
    "train": "statistics output labels lexicon gold model_labelled base pipeline "
    "features reference about encoding skip_bad progress",
    "write_report": "statistics output labels top rank names features model lexicon encoding "
    "skip_bad",
}
FLAGS = {
    "annotate": "--format --merge --joiner --model --pipeline --lang --threshold --output"
    " -o --unit --encoding --text-field --skip-bad --id-field --kind --include --exclude",
    "build": "--output -o --lang --min-count --n-process --memory --scheduler --unit "
    "--encoding --text-field --skip-bad --id-field",
    "features": "--output -o",
    "train": "--output -o --labels --lexicon --gold --model-labelled --base --pipeline"
    " --features --reference --about --encoding --skip-bad",
    "evaluate": "--labels --gold --features --model --pipeline --lang --threshold "
    "--output -o --encoding --skip-bad",
    "extract": "--output -o --format --top --rank --only-new --kind --min-count --names "
    "--lang --model --lexicon --n-process --memory --unit --encoding "
    "--text-field --skip-bad --min-words --id-field",
    "explain": "--top --model --lexicon --encoding",
    "report": "--output -o --labels --top --rank --names --features --model --lexicon "
    "--encoding --skip-bad",
    "teach": "--gold --output -o --lang --encoder --words --epochs --precision --unit "
    "--encoding --text-field --skip-bad --save --lexicon --base --layers --tuning-words --cache",
}
CONFIG_KEYS = {
    "mwe_context": "model spans_key threshold merge labels include exclude scorer overlaps",
    "merge_mwes": "spans_key",
}
REGISTERED = {
    "scorers": "mwe_context.scorer.v1",
    "readers": "mwe_context.gold_corpus.v1",
    "callbacks": "mwe_context.train_sourced.v1",
}


def test_functions_and_their_arguments():
    assert set(spacy_mwe_context.__all__) == {"MweError", *ARGUMENTS}
    for name, arguments in ARGUMENTS.items():
        signature = inspect.signature(getattr(spacy_mwe_context, name))
        assert list(signature.parameters) == arguments.split()


def test_commands_and_their_flags():
    flags = {
        name: {flag for parameter in command.params for flag in parameter.opts if flag[0] == "-"}
        for name, command in typer.main.get_command(app).commands.items()
    }
    assert flags == {name: set(listed.split()) for name, listed in FLAGS.items()}


@pytest.mark.parametrize("factory", CONFIG_KEYS)
def test_config_keys(factory):
    config = spacy.blank("en").get_factory_meta(factory).default_config
    assert list(config) == CONFIG_KEYS[factory].split()


@pytest.mark.parametrize("registry", REGISTERED)
def test_registered_functions(registry):
    assert spacy.registry.get(registry, REGISTERED[registry]).__module__.startswith("spacy_mwe")


def test_the_reference_has_every_name():
    documented = set(re.findall(r"[\w.-]+", (ROOT / "docs/reference.md").read_text("utf-8")))
    for listing in (ARGUMENTS, FLAGS, CONFIG_KEYS):
        assert set(" ".join([*listing, *listing.values()]).split()) <= documented
