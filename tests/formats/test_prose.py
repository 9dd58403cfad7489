import gzip
import io
import sys
import zipfile

import pytest
from support import write

from spacy_mwe_context import MweError
from spacy_mwe_context.common.errors import MweWarning
from spacy_mwe_context.formats import office
from spacy_mwe_context.formats.corpus import ReadOptions, corpus_files, read_documents
from spacy_mwe_context.formats.lines import BadRecords
from spacy_mwe_context.formats.wordlists import read_known, read_labels

docx = pytest.importorskip("docx", reason="needs the documents extra")
openpyxl = pytest.importorskip("openpyxl", reason="needs the documents extra")


def documents(path, **options):
    options = ReadOptions(**options)
    found = (read_documents(f, options, options.bad_records()) for f in corpus_files([path]))
    return [(d.text, d.source.removeprefix(str(path))) for some in found for d in some]


def blocks(path):
    return [text for text, _ in documents(path, unit="paragraph")]


HTML = """<!DOCTYPE html><html><head><title>Tab</title><style>p {}</style><script>a < b</script>
<body><header>Banner</header><nav><ul><li>Home</ul></nav><div class="wide navheader">Next</div>
<h1>Hot<a class=headerlink href="#x">¶</a></h1>
<p>Pay by <a href="pay.html">cre<b>dit</b></a>
   card<sup class=reference>[1]</sup> &amp; <code>cash</code><!-- no -->.<p>Ice<br>cream<br>
<br>Cone<pre>make install</pre><ul><li>one<li>two<ul><li>three</ul></ul>
<table><tr><td>left<td>right</table><p hidden>no</p><p style="display: none">no</p>
<article><header>Own title</header></article><footer>Copyright</footer>"""
MARKDOWN = """---
title: no
---
# Hot

Pay by [cre**dit**](pay.md "no")
card &amp; `cash`.![no](a.png)

Ice<br>cream

```sh
make install
```

    indented code

<div><script>no</script>Cone</div>

- one
- two
  - three

| left | right |
|--|--|

> Own title

[unused]: pay.md
"""
BLOCKS = "Hot|Pay by credit card & cash.|Ice cream|Cone|one|two|three|left|right|Own title"


@pytest.mark.parametrize(("name", "content"), [("a.html", HTML), ("a.md", MARKDOWN)])
def test_only_the_prose_of_markup_comes_out(name, content, tmp_path):
    path = write(tmp_path / name, content.replace("\n", "\r\n"), "utf-16")
    assert documents(path) == [(BLOCKS.replace("|", "\n\n"), "")]
    assert documents(path, unit="paragraph")[0] == ("Hot", f", line {3 + (name == 'a.md')}")


def test_xhtml_and_paragraphs_that_are_never_closed(tmp_path):
    page = '<?xml version="1.0" encoding="ISO-8859-1"?>\n<meta charset="koi8-r"/><a id="x"/>'
    assert blocks(write(tmp_path / "a.xhtml", page + "<p>très" * 5_000)) == ["très"] * 5_000


SRT = r"""1
00:00:01,000 --> 00:00:02,000
{\an8}Pay by <i>credit
card</i> or ice

2
00:00:02,100 --> 00:00:03,000
cream & cash

3
00:00:03,100 --> 00:00:04,000
- Hot
- dog

4
00:01:00,000 --> 00:01:01,000
much later
"""
VTT = """WEBVTT - no

STYLE
::cue { color: red }

NOTE no

first
00:01.000 --> 00:02.000 align:start
<v Ann>Pay by <c.loud>credit
card</c> or<00:01.500> ice

00:02.100 --> 00:03.000
card or ice
cream &amp; cash

00:03.100 --> 00:04.000
<v Ann>Hot
<v Bob>dog

01:00.000 --> 01:01.000
much later
"""


@pytest.mark.parametrize(("name", "content"), [("a.srt", SRT), ("a.vtt", VTT)])
def test_subtitles(name, content, tmp_path):
    path = write(tmp_path / name, "\ufeff\r\n" + content.replace("\n", " \r\n"))
    assert blocks(path) == ["Pay by credit card or ice cream & cash", "Hot", "dog", "much later"]


def test_word(tmp_path):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Running header"
    document.add_heading("Hot")
    paragraph = document.add_paragraph("Pay by cre")
    paragraph.add_run("dit\n").bold = True
    paragraph.add_run("hidden").font.hidden = True
    for change, tag, text in (("del", "delText", "note"), ("ins", "t", "card")):
        run = f"<w:r><w:{tag}>{text}</w:{tag}></w:r>"
        xml = f"<w:{change} {docx.oxml.ns.nsdecls('w')}>{run}</w:{change}>"
        paragraph._p.append(docx.oxml.parse_xml(xml))
    document.add_paragraph("make install", document.styles.add_style("Source Code", 1))
    table = document.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "wide"
    table.cell(1, 0).text, table.cell(1, 1).text = "left", "right"
    document.add_paragraph("Last")
    document.save(tmp_path / "a.docx")
    assert blocks(tmp_path / "a.docx") == [
        "Hot",
        "Pay by credit card",
        "wide",
        "left",
        "right",
        "Last",
    ]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_a_workbook_with_a_column_of_texts(tmp_path):
    rows = [["Survey"], [], ["ID", "Text"], [1, 'a "b"\nc\td', "a note"], [2, None]]
    path = workbook(tmp_path / "a.xlsx", About=[["no"]], Data=rows)
    assert documents(path) == [('a "b"\nc\td', ", sheet Data, row 4"), ("", ", sheet Data, row 5")]
    with pytest.raises(MweError, match=r"no header row.*--text-field"):
        documents(path, text_field="body")


def test_a_workbook_without_one(tmp_path):
    path = workbook(tmp_path / "a.xlsx", Data=[["ice", 3, "cream"], [4]])
    with pytest.warns(MweWarning, match="--text-field"):
        assert documents(path) == [("ice\n\ncream", ", sheet Data, row 1")]


def test_labels_typed_into_a_workbook(tmp_path):
    rows = [["expression", "label"], ["ice cream", 1], ["of the", 0], ["a b", False], ["c d"]]
    path = workbook(tmp_path / "a.xlsx", Terms=rows)
    labels = read_labels(path, "utf-8", BadRecords())
    assert [label.is_expression for label in labels] == [True, False, False]
    assert [entry.text for entry in read_known(path, "utf-8", BadRecords())] == ["ice cream", "c d"]


def pdf_of(pages, trailer=""):
    """Each page is a list of lines: their place, text and optionally font and size."""
    fonts = "".join(
        f"/{name} <</Type/Font/Subtype/Type1/BaseFont/{name}>>" for name in ("Helvetica", "Courier")
    )
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]

    def shown(x, y, text, font="Helvetica", size=10):
        return f"BT /{font} {size} Tf {x} {y} Td ({text}) Tj ET"

    for page in pages:
        content = page if isinstance(page, str) else "\n".join(shown(*line) for line in page)
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents {len(objects) + 2} 0 R"
            f"/Resources<</Font<<{fonts}>>>>>>",
            f"<</Length {len(content)}>>stream\n{content}\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{o}\nendobj\n" for number, o in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R{trailer}>>\n%%EOF".encode()


PAGES = [
    [
        (50, 770, "Annual report"),
        (50, 700, "Hot", "Helvetica", 16),
        (50, 680, "Dogs and other well-known things can be paid for by cre-"),
        (50, 668, "dit card in any of the shops that you will find in New"),
        (50, 656, "York, which is well-"),
        (50, 644, "known for ice"),
        (50, 632, "Cream starts a paragraph"),
        (50, 610, "make install", "Courier"),
        *((50, 580, "left"), (250, 580, "right")),
        (50, 100, "This one goes over the page, by traf-"),
        (50, 70, "A footnote.", "Helvetica", 8),
        (50, 30, "Dogs 7"),
    ],
    [
        (50, 770, "Annual report"),
        (50, 700, "fic jam."),
        (50, 670, "Contents . . . . . . . . 12"),
        (50, 640, "- one"),
        (50, 628, "- two"),
        (50, 30, "Cats 8"),
    ],
]


def test_a_pdf_gives_whole_paragraphs_without_its_margins(tmp_path):
    path = write(tmp_path / "a.pdf.gz", gzip.compress(pdf_of(PAGES)))
    first_page = [
        "Hot",
        "Dogs and other well-known things can be paid for by credit card in any of the shops "
        "that you will find in New York, which is well-known for ice",
        *("Cream starts a paragraph", "left", "right"),
        *("This one goes over the page, by traffic jam.", "A footnote."),
    ]
    assert blocks(path) == [*first_page, "one", "two"]
    assert documents(path) == [("\n\n".join(first_page), ", page 1"), ("one\n\ntwo", ", page 2")]
    assert len(documents(path, unit="file")) == 1


def test_a_typewritten_pdf_is_no_code(tmp_path):
    page = [(50, 700, "Pay by credit", "Courier"), (50, 688, "card.", "Courier"), (300, 30, "1")]
    page += [(50, 676, "Ice", "Courier"), (50, 664, "Cream", "Courier")]
    path = write(tmp_path / "a.pdf", pdf_of([page]))
    assert blocks(path) == ["Pay by credit card.", "Ice", "Cream"]


def zipped(name, content):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as members:
        members.writestr(name, content)
    return archive.getvalue()


KEY = "<" + "ab" * 32 + ">"
ENCRYPTED = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O{KEY}/U{KEY}>>/ID[<00><00>]"
UNREADABLE = {
    "cut.pdf": (pdf_of(PAGES)[:60], "damaged"),
    "locked.pdf": (pdf_of(PAGES, ENCRYPTED), "encrypted"),
    "scan.pdf": (pdf_of(["600 0 0 800 0 0 cm BI /W 1/H 1/BPC 8/CS/G ID x EI"]), "scanned"),
    "cut.docx": (zipped("a", "b")[:-9], "damaged"),
    "other.docx": (zipped("a", "b"), "isn't from Word"),
    "locked.docx": (b"\xd0\xcf\x11\xe0\xa1\xb1", "encrypted"),
    "bomb.docx": (zipped("word/document.xml", " " * 2_000), "over the limit"),
    "other.xlsx": (zipped("a", "b"), "isn't from Excel"),
    "deep.html": ("<div>" * 100_000, "line 1: nested over the limit"),
    "deep.md": (">" * 200 + " a", "line 1: nested over the limit"),
    "latin.html": ("<p>\ntrès".encode("cp1252"), "line 2: .*--encoding"),
    "other.srt": ("no\ntime\ncodes", "damaged"),
    "other.vtt": ("no header", "damaged"),
    "cut.json": ('[\n{"text": "a', "line 2: not valid JSON"),
    "deep.json": ("[" * 100_000, "Nested too deeply"),
    "other.txt.zst": (b"\x28\xb5\x2f\xfd" + b"\xff" * 20, "damaged"),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_an_unreadable_file_is_named_and_can_be_passed_over(name, tmp_path, monkeypatch):
    monkeypatch.setattr(office, "MAX_WORD_XML_BYTES", 1_000)
    content, cause = UNREADABLE[name]
    write(tmp_path / name, content)
    write(tmp_path / "z.txt", "fine")
    with pytest.raises(MweError, match=f"{name}.*{cause}.*--skip-bad"):
        documents(tmp_path)
    with pytest.warns(MweWarning, match=f"{name}.*{cause}"):
        assert [text for text, _ in documents(tmp_path, skip_bad=True)] == ["fine"]


@pytest.mark.parametrize(
    ("name", "module"), [("a.pdf", "pypdfium2"), ("a.docx", "docx"), ("a.xlsx", "openpyxl")]
)
def test_a_missing_extra_is_named_and_never_skipped(name, module, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(MweError, match=r"pip install .*\[documents\]"):
        documents(write(tmp_path / name, "x"), skip_bad=True)
