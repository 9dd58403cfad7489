import bz2
import gzip
import io
import json
import lzma
import sys
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin
from support import write
from xopen import xopen

from spacy_mwe_context import MweError
from spacy_mwe_context.common.errors import MweWarning
from spacy_mwe_context.formats import arrays, corpus, lines
from spacy_mwe_context.formats.corpus import ReadOptions, corpus_files, read_documents
from spacy_mwe_context.formats.lines import BadRecords

TEXTS = ["Crème brûlée; of course", 'He said "no", twice']
PLAIN = "\n".join(TEXTS) + "\n"
QUOTED = ['"Crème brûlée; of course"', '"He said ""no"", twice"']
JSONL = '{"id": 1, "text": "Crème brûlée; of course"}\n{"Text": "He said \\"no\\", twice"}\n'


def documents(path, bad=None, **options):
    options = ReadOptions(**options)
    files, bad = corpus_files([path]), bad or options.bad_records()
    return [d.text for file in files for d in read_documents(file, options, bad) if d.text]


SAVED = {
    "plain.txt": PLAIN,
    "WINDOWS.TXT": "\ufeff" + PLAIN.replace("\n", "\r\n\r\n"),
    "mac.txt": PLAIN.replace("\n", "\r"),
    "a.txt.gz": gzip.compress(PLAIN.encode()),
    "a.txt.bz2": bz2.compress(PLAIN.encode()),
    "a.jsonl.xz": lzma.compress(JSONL.encode()),
    "lines.json": JSONL,
    "array.json": "\ufeff [" + JSONL.replace("\n", ",\r\n", 1) + "]",
    "windows.jsonl": "\ufeff\r\n" + JSONL.replace("\n", "\r\n"),
    "commas.csv": "id,text\n1,{}\n2,{}\n".format(*QUOTED),
    "semicolons.csv": "\ufeffMy corpus;\r\n;\r\nID;TEXT\r\n1;{}\r\n;\r\n2;{}\r\n".format(*QUOTED),
    "hinted.csv": "sep=;\nText ;id\n{};1\n{};2\n".format(*QUOTED),
    "tabs.csv": "id\tText\n1\t{}\n2\t{}\n".format(*TEXTS),
    "one-column.csv": "text\n{}\n{}\n".format(*QUOTED),
    "unquoted.tsv": "text\n" + PLAIN,
}


@pytest.mark.parametrize("name", SAVED)
def test_files_as_people_save_them(name, tmp_path):
    assert documents(write(tmp_path / name, SAVED[name])) == TEXTS
    assert documents(tmp_path) == TEXTS


def test_zstd(tmp_path):
    with xopen(tmp_path / "a.jsonl.zst", "wt", threads=0) as file:
        file.write(JSONL)
    assert documents(tmp_path) == TEXTS


def test_docbin(tmp_path):
    DocBin(docs=spacy.blank("en").pipe(TEXTS)).to_disk(tmp_path / "a.spacy")
    assert documents(tmp_path / "a.spacy") == TEXTS


def test_parquet(tmp_path):
    parquet = pytest.importorskip("pyarrow.parquet", reason="needs the parquet extra")
    path = tmp_path / "a.parquet"
    parquet.write_table(
        sys.modules["pyarrow"].table({"id": [1, 2, 3], "text": [*TEXTS, None]}), path
    )
    assert documents(path) == TEXTS
    with pytest.raises(MweError, match=r"only id, text.*--text-field"):
        documents(path, text_field="body")
    with pytest.raises(MweError, match="isn't a whole Parquet"):
        documents(write(path, path.read_bytes()[:-9]))


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(MweError, match=r"\[parquet\]"):
        documents(write(tmp_path / "a.parquet", "PAR1"))


@pytest.mark.parametrize(
    ("unit", "expected"),
    [("line", ["a", "b", "c"]), ("paragraph", ["a\nb", "c"]), ("file", ["a\nb\n\nc"])],
)
def test_units(unit, expected, tmp_path):
    assert documents(write(tmp_path / "a.txt", "a\nb\n\nc\n"), unit=unit) == expected


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le"])
def test_other_encodings_name_the_option(encoding, tmp_path):
    path = write(tmp_path / "a.txt", PLAIN, encoding)
    with pytest.raises(MweError, match=r"a\.txt, line 1: .*--encoding"):
        documents(path)
    assert documents(path, encoding=encoding) == TEXTS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
def test_a_bom_overrules_the_option(encoding, tmp_path):
    path = write(tmp_path / "a.txt", "\ufeff" + PLAIN, encoding)
    assert documents(path) == documents(path, encoding="cp1252") == TEXTS


def test_utf8_is_never_garbled_in_silence(tmp_path):
    with pytest.raises(MweError, match=r"a\.txt is UTF-8"):
        documents(write(tmp_path / "a.txt", "plain\n" * 9_999 + "très froid"), encoding="cp1252")
    # Its first accent and the quote after it happen to be valid UTF-8.
    path = write(tmp_path / "b.txt", "groß“\nschön", "cp1252")
    assert documents(path, encoding="cp1252") == ["groß“", "schön"]


def test_quotes_in_a_tsv_join_no_rows(tmp_path):
    path = write(tmp_path / "a.tsv", 'id\ttext\n1\t"Give it up.\n2\tBy the way, no."\n3\t"a\nb"\n')
    assert documents(path) == ['"Give it up.', 'By the way, no."', "a\nb"]


@pytest.mark.parametrize(
    "title", ["Survey export, text, 2024", "Text", "Export,text,", "All text;text", "a,text,2024\n"]
)
def test_a_title_that_names_the_column_is_no_header(title, tmp_path):
    assert documents(write(tmp_path / "a.csv", f"{title}\nid,date,text\n1,today,a\n")) == ["a"]


def test_nor_is_a_row_that_names_it(tmp_path):
    for rows in ("1,text,a\n2,image,b", "x,text,a\ny,text,b"):
        assert documents(write(tmp_path / "a.csv", f"id,type,text\n{rows}")) == ["a", "b"]
    with pytest.raises(MweError, match="lines 1 and 2: either could be the header"):
        documents(write(tmp_path / "a.csv", "id,type,text\nx,text,a\ny,image,b"))


def test_an_array_is_read_whatever_its_layout_and_size(tmp_path, monkeypatch):
    monkeypatch.setattr(arrays, "_CHUNK_CHARS", 7)
    texts = [f'a], "{"é" * size}' for size in range(30)]
    for items in (texts, [{"text": text, "n": [1.5, {}]} for text in texts]):
        for indent in (None, 2):
            assert documents(write(tmp_path / "a.json", json.dumps(items, indent=indent))) == texts


def test_missing_texts_and_empty_files_are_empty_documents(tmp_path):
    files = {"a.txt": "", "b.jsonl": '{"text": null, "id": 2.0}', "c.csv": "ID,text\nx,\ny,z"}
    files |= {"d.json": '[null, {"text": NaN}]', "e.pdf": ""}
    paths, options = [write(tmp_path / name, files[name]) for name in files], ReadOptions()
    found = [d for f in corpus_files(paths) for d in read_documents(f, options, BadRecords())]
    assert [(d.text, d.id, Path(d.source).name) for d in found] == [
        *(("", None, "a.txt"), ("", 2, "b.jsonl, line 1")),
        *(("", "x", "c.csv, line 2"), ("z", "y", "c.csv, line 3")),
        *(("", None, "d.json, item 1"), ("", None, "d.json, item 2"), ("", None, "e.pdf")),
    ]


def test_an_id_field_that_no_record_has_is_refused(tmp_path):
    with pytest.raises(MweError, match="no field 'key'"):
        documents(write(tmp_path / "a.jsonl", JSONL), id_field="key")


def test_what_a_folder_leaves_out_is_counted(tmp_path):
    for name in ("a.txt", "b.png", "sub/c.PNG", "d.doc", ".hidden", "~$open.docx"):
        write(tmp_path / name, PLAIN)
    write(tmp_path / "settings.json", '{\n "theme": "dark"\n}')
    with pytest.warns(MweWarning) as warned:
        assert documents(tmp_path) == TEXTS
    assert "3 files" in str(warned[0].message)
    assert "2 .png, 1 .doc" in str(warned[0].message)
    assert "settings.json" in str(warned[1].message)


BROKEN = {
    "empty.txt": ("\n \n", "is empty"),
    "cut.txt.gz": (gzip.compress(PLAIN.encode())[:-9], "cut short"),
    "field.jsonl": ('{"body": "x"}', "line 1: .*--text-field"),
    "surrogate.jsonl": ('{"text": "\\ud800"}', "line 1: .*surrogate"),
    "deep.jsonl": ("[" * 100_000, "line 1: not a JSON object"),
    "column.csv": ("id,body\n1,x\n", "--text-field"),
    "twice.csv": ("text,Text\na,b\n", "two columns"),
    "comma.csv": ("text\nfine\nyes, no\n", "line 3: .*quotes"),
    "quote.csv": ('id,text\n1,"open\n2,x\n', "line 2: .*isn't closed"),
    "sheet.xls": ("PK", "Save it as text or CSV"),
    "junk.spacy": ("junk", "damaged"),
    "run.txt": ("fine\n" + "!" * 10_001, "line 2: .*without whitespace"),
}


@pytest.mark.parametrize("name", BROKEN)
def test_broken_files_name_the_cause(name, tmp_path):
    content, cause = BROKEN[name]
    with pytest.raises(MweError, match=f"{name}.*{cause}"):
        documents(write(tmp_path / name, content))


def test_bad_records_can_be_skipped_and_counted(tmp_path):
    path = write(tmp_path / "a.jsonl", b'{"text": 3}\n\xff\n{"text": "cut\n' + JSONL.encode())
    bad = ReadOptions(skip_bad=True).bad_records()
    assert (documents(path, bad), bad.count) == (TEXTS, 3)


def test_an_endless_line_is_refused_after_reading_little(tmp_path, monkeypatch):
    class Endless(io.RawIOBase):
        served = 0

        def readable(self):
            return True

        def readinto(self, buffer):
            buffer[:] = b"a" * len(buffer)
            self.served += len(buffer)
            return len(buffer)

    source = Endless()
    monkeypatch.setattr(lines, "xopen", lambda *_, **__: io.BufferedReader(source))
    with pytest.raises(MweError, match="line 1: over the limit"):
        documents(write(tmp_path / "a.txt", ""), skip_bad=True)
    assert source.served < 1.1 * lines.MAX_LINE_CHARS


@pytest.mark.parametrize("unit", ["line", "paragraph"])
def test_an_overlong_document_is_refused(unit, tmp_path, monkeypatch):
    monkeypatch.setattr(corpus, "MAX_DOCUMENT_CHARS", 10)
    with pytest.raises(MweError, match=r"line 1: .*over the limit"):
        documents(write(tmp_path / "a.txt", PLAIN), unit=unit)
