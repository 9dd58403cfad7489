import multiprocessing
import pickle
import shutil

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab
from support import carried, pipeline_with, run_python, write

TEXT = "She gave it up in spite of the ice-cream and a green door."


def test_spans_survive_every_way_of_copying_a_doc(english):
    doc = english(TEXT)
    expected = carried(doc)
    assert expected[0][1] == ["gave", "up"]
    (from_bin,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(Vocab())
    assert carried(from_bin) == expected
    assert carried(Doc(Vocab()).from_bytes(doc.to_bytes())) == expected
    assert carried(doc.copy()) == expected
    assert carried(Doc.from_docs([doc, english("Hello."), doc])) == expected * 2


@pytest.mark.parametrize("successor", [None, "meta.json"])
def test_a_saved_pipeline_holds_its_own_model(successor, list_model, tmp_path):
    folder = shutil.copytree(list_model, tmp_path / "model")
    nlp = pipeline_with(model=str(folder), include=["green door"], merge=True)
    nlp.to_disk(tmp_path / "pipeline")
    shutil.rmtree(folder)
    if successor:
        write(folder / successor, "something else")
    copies = (
        spacy.load(tmp_path / "pipeline"),
        type(nlp).from_config(nlp.config).from_bytes(nlp.to_bytes()),
        pickle.loads(pickle.dumps(nlp)),
    )
    assert [row[0] for row in carried(nlp(TEXT))] == ["in spite of", "ice-cream", "green door"]
    assert [carried(copy(TEXT)) for copy in copies] == [carried(nlp(TEXT))] * 3


PROGRAM = """
import multiprocessing, sys, spacy
if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv[1])
    nlp = spacy.blank("en")
    nlp.add_pipe("mwe_context")
    for n_process in (1, 2):
        docs = list(nlp.pipe([sys.argv[2]] * 4, n_process=n_process, batch_size=1))
        print([(s._.mwe_tokens, s._.mwe_score, s.id_) for doc in docs for s in doc.spans["mwe"]])
"""


@pytest.mark.parametrize(
    "method", sorted({"fork", "spawn"} & {*multiprocessing.get_all_start_methods()})
)
def test_two_processes_give_the_output_of_one(method, tmp_path):
    one, two = run_python(write(tmp_path / "program.py", PROGRAM), method, TEXT).splitlines()
    assert one.count("give up") == 4
    assert one == two
