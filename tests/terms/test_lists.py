"""The files that `extract` writes, and what people type into them."""

import csv
import json
from xml.etree import ElementTree

import pytest
from support import write

from spacy_mwe_context import build

openpyxl = pytest.importorskip("openpyxl", reason="needs the documents extra")
TEXT = """=HYPERLINK("x") is on the wind turbine.
The wind turbines have a tip speed ratio (TSR) <b> & \x01 more.
We like the rotor blade, and the rotor blade likes us.
"""
TBX = {"": "urn:iso:std:iso:30042:ed-2"}


@pytest.fixture(scope="module")
def stats(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lists")
    return build(write(folder / "notes.txt", TEXT), folder / "stats").path


def read(path):
    if path.suffix == ".jsonl":
        return list(map(json.loads, path.read_text("utf-8").splitlines()))
    if path.suffix == ".xlsx":
        header, *rows = openpyxl.load_workbook(path).active.values
        return [dict(zip(header, row, strict=True)) for row in rows]
    lines = path.read_text("utf-8-sig").splitlines()
    return list(csv.DictReader(lines, delimiter="," if path.suffix == ".csv" else "\t"))


def save(path, rows):
    if path.suffix == ".jsonl":
        write(path, "\n".join(map(json.dumps, rows)))
    elif path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in [rows[0], *map(dict.values, rows)]:
            book.active.append(list(row))
        book.save(path)
    else:
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0], delimiter=";" if path.suffix == ".csv" else "\t")
            writer.writeheader()
            writer.writerows(rows)


def test_a_workbook_has_numbers_and_text_but_no_formula(stats, tmp_path, cli):
    cli("extract", stats, "-o", tmp_path / "a.xlsx")
    row = next(row for row in read(tmp_path / "a.xlsx") if row["expression"] == "wind turbine")
    assert (row["count"], row["variants"]) == (2, "wind turbine; wind turbines")
    cells = [cell for row in openpyxl.load_workbook(tmp_path / "a.xlsx").active for cell in row]
    assert {cell.data_type for cell in cells if str(cell.value).startswith("=")} <= {"s"}
    assert "terms.xlsx" in cli("extract", stats, "--format", "xlsx", fails=True).error


def test_text_that_looks_like_a_formula_stays_text(tmp_path):
    from spacy_mwe_context.formats.xlsx import write_xlsx

    write_xlsx([{"a": "=1+1", "b": "#N/A", "c": "007"}], "abc", tmp_path / "a.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "a.xlsx").active[2]
    assert [(c.value, c.data_type) for c in cells] == [("=1+1", "s"), ("#N/A", "s"), ("007", "s")]


def test_tbx_has_an_entry_a_term(stats, tmp_path, cli):
    cli("extract", stats, "-o", tmp_path / "a.tbx")
    root = ElementTree.parse(tmp_path / "a.tbx").getroot()
    assert (root.get("type"), root.get("style")) == ("TBX-Basic", "dca")
    assert root.find("tbxHeader/fileDesc/sourceDesc/p", TBX).text
    entries = {
        entry.findtext(".//term", namespaces=TBX): entry
        for entry in root.findall("text/body/conceptEntry", TBX)
    }

    def terms(headword):
        sections = entries[headword].findall("langSec/termSec", TBX)
        return [[child.text for child in section[:3]] for section in sections]

    assert terms("tip speed ratio") == [
        ["tip speed ratio", "noun", "fullForm"],
        ["TSR", "noun", "acronym"],
    ]
    assert terms("wind turbine")[1] == ["wind turbines", "noun", "variant"]
    context, source = entries["tip speed ratio"].find("langSec/termSec/descripGrp", TBX)
    assert "<b> &" in context.text
    assert source.text.endswith("notes.txt, line 2")


@pytest.mark.parametrize("suffix", ["tsv", "csv", "jsonl", "xlsx"])
def test_what_was_typed_into_the_output_is_kept(suffix, stats, tmp_path, cli):
    path = tmp_path / f"terms.{suffix}"
    cli("extract", stats, "-o", path)
    typed = {"wind turbine": (1, None), "rotor blade": ("?", "ask"), "tip speed ratio": (0, None)}
    rows = read(path)
    for row in rows:
        row["label"], row["note"] = typed.get(row["expression"], (None, None))
        row["expression"] = row["expression"].replace("wind turbine", "Wind turbines")
    save(path, rows)
    for _ in range(2):
        remarks = cli("extract", stats, "-o", path, "--min-count", 2, "--kind", "NOUN").remarks
        assert "3 rows" in remarks
        rows = read(path)
        kept = {row["expression"]: (str(row["label"]), row.get("note") or None) for row in rows}
        assert kept == {term: (str(label), note) for term, (label, note) in typed.items()}
        assert rows[-1]["expression"] == "tip speed ratio"


def test_a_list_that_cant_be_read_is_not_replaced(stats, tmp_path, cli):
    content = "expression;label\ncafé crème;1\n".encode("cp1252")
    path = write(tmp_path / "terms.csv", content)
    assert "may hold labels" in cli("extract", stats, "-o", path, fails=True).error
    assert path.read_bytes() == content
