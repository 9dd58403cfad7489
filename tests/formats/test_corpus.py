import bz2
import gzip
import io
import lzma
import sys

import pytest
import spacy
from spacy.tokens import DocBin
from support import write

from spacy_mwe_context import MweError
from spacy_mwe_context.formats import corpus, lines
from spacy_mwe_context.formats.corpus import ReadOptions, corpus_files, read_documents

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


def test_docbin(tmp_path):
    DocBin(docs=spacy.blank("en").pipe(TEXTS)).to_disk(tmp_path / "a.spacy")
    assert documents(tmp_path / "a.spacy") == TEXTS


def test_parquet(tmp_path):
    parquet = pytest.importorskip("pyarrow.parquet", reason="needs the parquet extra")
    path = tmp_path / "a.parquet"
    parquet.write_table(sys.modules["pyarrow"].table({"id": [1, 2], "text": TEXTS}), path)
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


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_other_encodings_name_the_option(encoding, tmp_path):
    path = write(tmp_path / "a.txt", PLAIN, encoding)
    with pytest.raises(MweError, match=r"a\.txt, line 1: .*--encoding"):
        documents(path)
    assert documents(path, encoding=encoding) == TEXTS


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
    "sheet.xlsx": ("PK", "Save it as text or CSV"),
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
