import math
import random
from collections import Counter

import pytest
from support import DEMO

from spacy_mwe_context import MweError, build, extract

FIELD = """The wind turbine has a rotor blade.
A wind turbine needs a strong tower.
We measured the tip speed ratio (TSR) of each wind turbine.
Wind turbines are loud, and the rotor blades are long.
The wind-turbine blade root is thick.
They checked the angle of attack twice.
A horizontal axis wind turbine blade design method was chosen.
The CI/CD pipeline failed, and we fixed the CI/CD pipeline.
Ask @anna about it at https://example.com/wind 🙂 today.
Ask @anna about it at https://example.com/wind 🙂 today.
""".splitlines()
# A sentence in which a term stands in its base form, and one in which it is inflected.
LANGUAGES = {
    "de": ("Das ist eine elektrische Leitung.", "Wir sehen die elektrischen Leitungen."),
    "es": ("Es una red eléctrica.", "Vemos las redes eléctricas."),
    "fr": ("C'est un réseau électrique.", "Nous voyons les réseaux électriques."),
    "it": ("È una rete elettrica.", "Vediamo le reti elettriche."),
    "nl": ("Dit is een elektrische leiding.", "We zien de elektrische leidingen."),
    "pl": ("To jest sieć elektryczna.", "Nie ma tu sieci elektrycznej."),
    "pt": ("É uma rede elétrica.", "Vemos as redes elétricas."),
    "ru": ("Это электрическая сеть.", "Здесь нет электрической сети."),
    "sv": ("Det är en elektrisk ledning.", "Vi har de elektriska ledningarna."),
}


@pytest.fixture(scope="module")
def field(tmp_path_factory):
    return build(texts=FIELD, output=tmp_path_factory.mktemp("field") / "stats")


@pytest.fixture(scope="module")
def rows(field):
    return {row["expression"]: row for row in extract(field, top=0)}


def test_terms_that_occur_once_are_listed_up_to_seven_words(rows):
    assert next(iter(rows)) == "wind turbine"
    for term in ("angle of attack", "horizontal axis wind turbine blade design method"):
        assert (rows[term]["count"], rows[term]["kind"]) == (1, "NOUN")


def test_a_whole_phrase_comes_before_its_fragments(rows):
    order = list(rows)
    assert order.index("tip speed ratio") < min(
        order.index("tip speed"), order.index("speed ratio")
    )


def test_variants_are_counted_together_and_listed(rows):
    row = rows["wind turbine"]
    assert row["variants"] == ["wind turbine", "Wind turbines", "wind-turbine"]
    assert (row["count"], row["documents"]) == (6, 6)
    assert (rows["CI/CD pipeline"]["count"], rows["CI/CD pipeline"]["documents"]) == (2, 1)
    assert row["source"] == f"id {FIELD.index(row['example'])}"


def test_only_the_defined_term_has_the_acronym(rows):
    defined = {term: row["acronym"] for term, row in rows.items() if row["acronym"]}
    assert defined == {"tip speed ratio": "TSR"}


def test_no_handle_address_emoji_or_half_word_is_listed(rows):
    assert not [term for term in rows if set(term) & set("@:🙂") or term.startswith("CD")]


def test_headwords_and_kinds():
    texts = [
        "We replaced the pitch bearings and the angles of incidence.",
        "Human rights matter, and we defend the human rights.",
        "Yaw motors turn it.",
        "It is a three-bladed rotor, or a three-bladed turbine, with a Reynolds number.",
        "They gave up in spite of us, and we gave up in spite of them.",
        "The training data is in New York, and the HAWTs (horizontal-axis wind turbines) too.",
    ]
    rows = {row["expression"]: row for row in extract(texts=texts, top=0, names=True)}
    nouns = ("pitch bearing", "angle of incidence", "human rights", "yaw motor", "training data")
    kinds = dict.fromkeys((*nouns, "Reynolds number"), "NOUN")
    kinds |= {"three-bladed": "ADJ", "give up": "VERB", "in spite of": "FUNC", "New York": "NAME"}
    assert {term: rows.get(term, {}).get("kind") for term in kinds} == kinds
    assert rows["horizontal-axis wind turbine"]["acronym"] == "HAWT"


@pytest.mark.parametrize("lang", LANGUAGES)
def test_a_term_leads_in_its_base_form(lang):
    base, inflected = LANGUAGES[lang]
    phrase = " ".join(inflected.split()[-2:])
    first = extract(texts=[inflected, phrase, base], lang=lang)[0]
    term = " ".join(base.rstrip(".").split()[-2:])
    assert (first["expression"], first["count"], first["kind"]) == (term, 3, "NOUN")


def test_german_nouns_are_no_names():
    texts = ["Er zählt die Anzahl der Einwohner.", "Die Anzahl der Einwohner ist klein."]
    kinds = {row["expression"]: row["kind"] for row in extract(texts=texts, lang="de", min_words=1)}
    assert kinds["Anzahl der Einwohner"] == kinds["Einwohner"] == "NOUN"


def test_a_corpus_in_capitals_gives_the_same_terms(demo_stats):
    shouted = (DEMO / "corpus.txt").read_text("utf-8").upper().splitlines()
    lists = extract(texts=shouted, top=12), extract(demo_stats, top=12)
    assert len({frozenset(row["expression"] for row in rows) for rows in lists}) == 1


def test_single_words_come_only_when_asked_for(field, rows):
    singles = {row["expression"]: row for row in extract(field, top=0, min_words=1)}
    assert "turbine" not in rows
    assert (singles["turbine"]["count"], singles["turbine"]["kind"]) == (6, "NOUN")
    assert "the" not in singles
    assert (
        min(
            len(row["variants"][0].replace("-", " ").split()) for row in extract(field, min_words=3)
        )
        == 3
    )
    with pytest.raises(MweError, match="can't score a single word"):
        extract(field, min_words=1, rank="npmi")


def test_c_value_discounts_nested_terms():
    texts = ["the wind turbine"] * 5 + ["the wind turbine blade"] * 3 + ["the wind turbine tower"]
    scores = {row["expression"]: row["score"] for row in extract(texts=texts, rank="c-value")}
    assert scores["wind turbine"] == 9 - (3 + 1) / 2
    assert scores["wind turbine blade"] == pytest.approx(3 * math.log2(3), abs=1e-4)
    assert scores["turbine blade"] == 0


def test_association_measures_equal_their_formulas(tmp_path):
    nouns, drawing = ["rotor", "tower", "turbine", "engine", "cable"], random.Random(0)
    pairs = [tuple(drawing.choices(nouns, [9, 5, 3, 2, 1], k=2)) for _ in range(200)]
    stats = build(texts=map(" ".join, pairs), output=tmp_path / "stats")
    words, total = Counter(word for pair in pairs for word in pair), 2 * len(pairs)

    def expected(a, b):
        both, left, right = pairs.count((a, b)), words[a], words[b]
        cells = [
            (both, left, right),
            (left - both, left, total - right),
            (right - both, total - left, right),
            (total - left - right + both, total - left, total - right),
        ]
        pmi = math.log(both * total / left / right)
        g2 = 2 * sum(n * math.log(n * total / row / column) for n, row, column in cells if n)
        return {
            "npmi": pmi / -math.log(both / total),
            "log-likelihood": math.copysign(g2, pmi),
            "log-dice": 14 + math.log2(2 * both / (left + right)),
        }

    for rank in ("npmi", "log-likelihood", "log-dice"):
        rows = extract(stats, rank=rank)
        scores = [expected(*row["expression"].split())[rank] for row in rows]
        assert len(rows) == len(set(pairs))
        assert [row["score"] for row in rows] == pytest.approx(sorted(scores)[::-1], abs=1e-4)
        assert [row["score"] for row in rows] == pytest.approx(scores, abs=1e-4)


def test_the_list_doesnt_depend_on_how_the_text_is_divided(field, rows, monkeypatch):
    monkeypatch.setattr("spacy_mwe_context.stats.pieces.PIECE_CHARS", 100)
    again = extract(texts=FIELD, top=0)
    columns = ("count", "documents", "kind", "variants", "acronym")
    assert {row["expression"]: [row[name] for name in columns] for row in again} == {
        term: [row[name] for name in columns] for term, row in rows.items()
    }


def test_past_the_limit_of_memory_the_commonest_phrases_are_kept(field, rows, monkeypatch):
    monkeypatch.setattr("spacy_mwe_context.terms.ranking.MOST_PHRASES", 3)
    kept = {row["expression"]: row["count"] for row in extract(field, top=0)}
    assert kept["wind turbine"] == 6
    assert len(kept) < len(rows)
    assert kept.items() <= {term: row["count"] for term, row in rows.items()}.items()
