import errno
import json
import os
import shutil

import numpy as np
import pytest
from filelock import FileLock
from spacy.tokens import Doc
from spacy.vocab import Vocab
from support import DEMO, ROOT, contents, random_lines, write

from spacy_mwe_context import MweError, Statistics, build
from spacy_mwe_context.languages.foreign import check_language
from spacy_mwe_context.stats import building, bundles, pieces
from spacy_mwe_context.stats.budget import MB, Budget, parse_memory
from spacy_mwe_context.stats.scanning import stretches
from spacy_mwe_context.text.passages import PASSAGE_CHARS


@pytest.fixture
def corpus(tmp_path):
    for seed in range(2):
        write(tmp_path / "corpus" / f"{seed}.txt", "\n".join(random_lines(seed, 50)))
    return tmp_path / "corpus"


def test_only_added_files_are_tokenised(corpus, tmp_path):
    assert build(corpus, tmp_path / "stats").files_read == 2
    assert build(corpus, tmp_path / "stats").files_read == 0
    write(corpus / "new.txt", "\n".join(random_lines(9, 50)))
    grown = build(corpus, tmp_path / "stats")
    assert grown.files_read == 1
    assert contents(grown) == contents(build(corpus, tmp_path / "fresh"))


def test_a_changed_file_is_noticed_even_with_its_old_size_and_date(corpus, tmp_path):
    before = contents(build(corpus, tmp_path / "stats"))
    file, stat = corpus / "0.txt", (corpus / "0.txt").stat()
    write(file, file.read_text().replace("wa0x", "zzzz"))
    os.utime(file, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    after = contents(build(corpus, tmp_path / "stats"))
    assert before != after == contents(build(corpus, tmp_path / "fresh"))


@pytest.mark.parametrize("setting", [{"min_count": 9}, {"unit": "file"}, {"lang": "de"}])
def test_a_changed_setting_is_noticed(setting, corpus, tmp_path):
    write(corpus / "cut by language.txt", "we don't")
    before = contents(build(corpus, tmp_path / "stats"))
    after = contents(build(corpus, tmp_path / "stats", **setting))
    assert before != after == contents(build(corpus, tmp_path / "fresh", **setting))


def test_scratch_files_are_removed(demo_stats):
    names = {path.name.split("-")[0] for path in demo_stats.path.iterdir()}
    assert names == {"meta.json", "text", "counts"}


def test_a_second_build_is_refused(corpus, tmp_path):
    build(corpus, tmp_path / "stats")
    with FileLock(tmp_path / "stats/build.lock"), pytest.raises(MweError, match="Another build"):
        build(corpus, tmp_path / "stats")


def test_a_folder_of_other_files_is_left_alone(corpus):
    with pytest.raises(MweError, match="other files"):
        build(DEMO / "corpus.txt", corpus)
    assert len(list(corpus.iterdir())) == 2


def test_bad_input_leaves_the_earlier_statistics_whole(corpus, tmp_path):
    before = contents(build(corpus, tmp_path / "stats"))
    for bad in (write(tmp_path / "a.jsonl", "{"), write(tmp_path / "b.txt", "too small")):
        with pytest.raises(MweError):
            build(bad, tmp_path / "stats")
        assert contents(Statistics(tmp_path / "stats")) == before


@pytest.mark.parametrize("writes", [0, 7, 30, 45, 60])
def test_a_full_disk_loses_nothing(writes, demo_stats, tmp_path, monkeypatch):
    room, save = iter(range(writes)), np.save

    def save_while_there_is_room(path, array):
        if next(room, None) is None:
            path.write_bytes(b"\x93NUM")
            raise OSError(errno.ENOSPC, "No space left on device")
        save(path, array)

    with monkeypatch.context() as patch, pytest.raises(MweError, match="same command resumes"):
        patch.setattr(np, "save", save_while_there_is_room)
        build(DEMO / "corpus.txt", tmp_path / "stats")
    with pytest.raises(MweError, match="hasn't finished"):
        Statistics(tmp_path / "stats")
    monkeypatch.setattr(bundles, "cut_files", None)
    assert contents(build(DEMO / "corpus.txt", tmp_path / "stats")) == contents(demo_stats)


def test_an_interruption_at_the_very_end_loses_nothing(demo_stats, tmp_path, monkeypatch):
    write_json = building.write_json

    def interrupted(path, value):
        if path.name == "meta.json":
            raise KeyboardInterrupt
        write_json(path, value)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(building, "write_json", interrupted)
        build(DEMO / "corpus.txt", tmp_path / "stats")
    assert contents(build(DEMO / "corpus.txt", tmp_path / "stats")) == contents(demo_stats)


def test_a_novel_on_one_line_is_counted_like_its_sentences(tmp_path):
    lines = (DEMO / "corpus.txt").read_text("utf-8").splitlines() * 300
    one_line = write(tmp_path / "novel.txt", " ".join(lines))
    assert one_line.stat().st_size > max(20 * PASSAGE_CHARS, 1_000_000)
    by_line = write(tmp_path / "lines.txt", "\n".join(lines))
    assert contents(build(one_line, tmp_path / "a")) == contents(build(by_line, tmp_path / "b"))


@pytest.mark.parametrize("text", ["2GB", "2 gb", "2g", "2048MiB", "2.0G"])
def test_memory_sizes(text):
    assert parse_memory(text) == 2048 * MB


@pytest.mark.parametrize("text", ["2", "lots", "-1GB", "10MB"])
def test_bad_memory_sizes(text):
    with pytest.raises(MweError, match="--memory"):
        parse_memory(text)


def test_the_budget_limits_the_workers():
    budget = Budget.local(1024 * MB, most_workers=64)
    assert budget.workers == 3
    assert budget.workers * budget.bytes_per_worker < 1024 * MB


def origins_by_place(stats):
    return [
        (stretch.spellings[stretch.spelling_at[place]], number, *stretch.origin_of(number))
        for stretch in stretches(stats)
        for place, number in zip(
            stretch.layout.places, stretch.documents_at(stretch.layout.places), strict=True
        )
    ]


def test_each_word_knows_its_document(tmp_path, monkeypatch):
    monkeypatch.setattr(pieces, "PIECE_CHARS", 60)
    monkeypatch.chdir(tmp_path)
    rows = [("a", "hot dog one"), (7, None), (8, "(two hot dog"), (None, "hot dog three")]
    write(tmp_path / "a.jsonl", "\n".join(json.dumps({"key": k, "text": t}) for k, t in rows))
    found = origins_by_place(build("a.jsonl", "stats", id_field="key"))
    assert [row for row in found if row[0] not in ("hot", "dog")] == [
        ("one", 0, "a", "a.jsonl, line 1"),
        ("two", 1, 8, "a.jsonl, line 3"),
        ("three", 2, None, "a.jsonl, line 4"),
    ]


def test_version_1_has_documents_without_origins():
    found = origins_by_place(Statistics(ROOT / "tests/saved/v1/statistics"))
    assert {row[1:] for row in found} == {(number, None, None) for number in range(104)}


def test_texts_in_memory_give_the_statistics_of_their_file(demo_stats, tmp_path):
    lines = (DEMO / "corpus.txt").read_text("utf-8").splitlines()
    stats = build(texts=iter([None, *lines, float("nan")]), output=tmp_path)
    assert contents(stats) == contents(demo_stats)
    assert origins_by_place(stats)[0][1:] == (0, 1, None)
    assert contents(build(texts=lines[:60], output=tmp_path)) != contents(demo_stats)


def test_a_doc_keeps_its_tokens(tmp_path):
    docs = (Doc(Vocab(), ["cannot", "stay", word]) for word in ("here", "there"))
    (row,) = build(texts=docs, output=tmp_path).features()
    assert row["expression"] == "cannot stay"


@pytest.mark.parametrize(
    "arguments",
    [{}, {"corpus": "a.txt", "texts": ["a"]}, {"corpus": ["a b " * 999]}, {"corpus": [None]}],
)
def test_texts_in_the_wrong_place_are_told_where_to_go(arguments, tmp_path):
    with pytest.raises(MweError, match="texts="):
        build(output=tmp_path / "stats", **arguments)
    assert not any(tmp_path.iterdir())


def test_a_stray_lock_does_not_make_a_folder_ours(tmp_path):
    own = [write(tmp_path / "build.lock", ""), write(tmp_path / "text/novel/1.txt", "mine")]
    with pytest.raises(MweError, match="other files"):
        build(DEMO / "corpus.txt", tmp_path)
    assert all(path.exists() for path in own)


def test_files_put_among_the_statistics_stay(corpus, tmp_path):
    folder = build(corpus, tmp_path / "stats").path
    names = ("text/mine/a.txt", "scratch/a.txt", "counts-mine/a.txt", "terms.csv", ".a.draft")
    own = [write(folder / name, "mine") for name in names]
    build(corpus, folder, unit="file")
    assert all(path.exists() for path in own)


def test_statistics_inside_their_corpus_are_not_read(corpus):
    first = contents(build(corpus, corpus / "stats"))
    assert contents(build(corpus, corpus / "stats")) == first
    assert contents(build(corpus, corpus / "other")) == first


HARMS = {
    "cut": lambda data: data[: len(data) // 2],
    "emptied": lambda data: b"",
    "zeroed": lambda data: bytes(len(data)),
    "zeroed after the header": lambda data: data[:128].ljust(len(data), b"\0"),
}


@pytest.mark.parametrize("pattern", ["meta.json", "counts-*/x2.npy", "text/*/0.npz"])
def test_damage_is_named_and_repaired(pattern, demo_stats, tmp_path):
    (file,) = build(DEMO / "corpus.txt", tmp_path).path.glob(pattern)
    for harm in HARMS.values():
        write(file, harm(file.read_bytes()))
        with pytest.raises(MweError, match=f"{file.name} is damaged"):
            list(stretches(Statistics(tmp_path)))
        repaired = build(DEMO / "corpus.txt", tmp_path)
        assert contents(repaired) == contents(demo_stats)
        assert origins_by_place(repaired) == origins_by_place(demo_stats)


GERMAN = "Die Sitzung findet am Montag im Rathaus statt, und sie wird nicht vor dem Abend enden."


@pytest.mark.parametrize(
    ("text", "advice"), [(GERMAN, "--lang de"), ("机器学习 很有意思", "--lang")]
)
def test_text_in_another_language_gives_a_warning(text, advice, tmp_path, cli):
    corpus = write(tmp_path / "a.txt", f"{text}\n" * 20 + " ".join(text.split()[:2]))
    assert advice in cli("build", corpus, "-o", tmp_path / "stats").remarks


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("text", "lang"),
    [(GERMAN, "de"), ("wind turbine, rotor blade", "en"), (GERMAN, "xx"), ("ha ha no", "en")],
)
def test_other_text_gives_none(text, lang):
    check_language([text] * 20, lang)


def test_the_saved_sample_of_version_2_names_its_documents():
    found = origins_by_place(Statistics(ROOT / "tests/saved/v2/statistics"))
    assert found[-1][1:] == (103, None, "assets/demo/corpus.txt, line 104")


def test_a_folder_of_version_1_is_built_anew(demo_stats, tmp_path):
    folder = shutil.copytree(ROOT / "tests/saved/v1/statistics", tmp_path / "stats")
    write(folder / "build.lock", "")
    assert origins_by_place(build(DEMO / "corpus.txt", folder)) == origins_by_place(demo_stats)
    assert len(list(folder.glob("*"))) == 3
    assert len(list(folder.glob("text/*"))) == 1


def test_a_zeroed_array_of_version_1_is_named(tmp_path):
    folder = shutil.copytree(ROOT / "tests/saved/v1/statistics", tmp_path / "stats")
    (file,) = folder.glob("counts-*/x10.npy")
    write(file, HARMS["zeroed after the header"](file.read_bytes()))
    with pytest.raises(MweError, match=r"x10\.npy is damaged"):
        Statistics(folder)
