"""A term list as TBX-Basic (ISO 30042:2019), which termbases and translation tools import."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, TextIO
from xml.etree.ElementTree import Element, SubElement, indent, tostring

NAMESPACE = "urn:iso:std:iso:30042:ed-2"
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

_PARTS_OF_SPEECH = {
    "NOUN": "noun",
    "NAME": "noun",
    "VERB": "verb",
    "ADJ": "adjective",
    "ADV": "adverb",
}
_OPENING = """<?xml version="1.0" encoding="UTF-8"?>
<tbx type="TBX-Basic" style="dca" xml:lang="en" xmlns="{namespace}">
  <tbxHeader>
    <fileDesc>
      <sourceDesc><p>Terms extracted by spacy-mwe-context</p></sourceDesc>
    </fileDesc>
  </tbxHeader>
  <text>
    <body>
"""
_CLOSING = "    </body>\n  </text>\n</tbx>\n"
_ENTRY_DEPTH = 3


def write_tbx(rows: Iterable[Mapping[str, Any]], lang: str, out: TextIO) -> None:
    """An entry a row. The schema wants at least one."""
    out.write(_OPENING.format(namespace=NAMESPACE))
    for number, row in enumerate(rows, 1):
        entry = _entry(row, number, lang)
        indent(entry, level=_ENTRY_DEPTH)
        out.write(f"{'  ' * _ENTRY_DEPTH}{tostring(entry, encoding='unicode')}\n")
    out.write(_CLOSING)


def _entry(row: Mapping[str, Any], number: int, lang: str) -> Element:
    entry = Element("conceptEntry", id=f"c{number}")
    counts = f"Score {row['score']}. Occurrences: {row['count']}. Documents: {row['documents']}."
    _add(entry, "note", counts)
    language = SubElement(entry, "langSec", {"xml:lang": lang})
    part_of_speech = _PARTS_OF_SPEECH.get(row["kind"], "other")

    def add_term(text: str, term_type: str) -> Element:
        section = SubElement(language, "termSec")
        _add(section, "term", text)
        _add(section, "termNote", part_of_speech, type="partOfSpeech")
        _add(section, "termNote", term_type, type="termType")
        return section

    headword = add_term(row["expression"], "fullForm")
    if row["label"] == 1:
        _add(headword, "termNote", "preferredTerm-admn-sts", type="administrativeStatus")
    if row["example"]:
        context = SubElement(headword, "descripGrp")
        _add(context, "descrip", row["example"], type="context")
        if row["source"]:
            _add(context, "admin", row["source"], type="source")
    if row["acronym"]:
        add_term(row["acronym"], "acronym")
    for variant in row["variants"]:
        if variant != row["expression"]:
            add_term(variant, "variant")
    return entry


def _add(parent: Element, tag: str, text: str, **attributes: str) -> None:
    SubElement(parent, tag, attributes).text = NOT_IN_XML.sub(" ", text)
