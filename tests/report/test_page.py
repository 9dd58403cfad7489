import re
import shutil

import pytest
from support import DEMO, write

from spacy_mwe_context import build, extract, train, write_report

playwright = pytest.importorskip("playwright.sync_api", reason="needs playwright")
HOSTILE = "A fire station </script><script>window.ran=1</script> <img src=x onerror=ran=1> here"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("needs chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    stats = build([DEMO / "corpus.txt", write(folder / "a.txt", HOSTILE)], folder / "stats")
    write_report(stats, folder / "report.html", labels=DEMO / "labels.tsv")
    return folder / "report.html"


@pytest.fixture
def visit(browser):
    """Opens a page, which must run without errors and ask for no other file."""
    page, errors, requests = browser.new_page(), [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: requests.append(request.url))

    def opened(path):
        page.goto(path.as_uri())
        return page

    yield opened
    assert not errors
    assert len({url for url in requests if not url.startswith(("data:", "blob:"))}) == 1
    assert page.evaluate("window.ran") is None
    page.close()


def column(page, number):
    return page.locator(f"tr.expression td:nth-child({number})").all_inner_texts()


def test_search_opens_contexts_in_which_markup_stays_text(report, visit):
    page = visit(report)
    page.fill("#search", "FIRE st")
    assert column(page, 1)[0] == "fire station"
    page.click("tr.expression")
    evidence = page.inner_text("tr.evidence")
    assert "Around it (circumfixes)" in evidence
    assert "</script><script>" in evidence
    assert "a.txt, line 1" in evidence


def test_sorting_and_filtering(report, visit):
    page = visit(report)
    page.click("th[data-key=count]")
    counts = list(map(int, column(page, 3)))
    assert counts == sorted(counts, reverse=True)
    page.select_option("#kind", "NOUN")
    page.select_option("#known", "true")
    page.fill("#least", "5")
    assert {*column(page, 4), *column(page, 5)} == {"NOUN", "known"}
    assert min(map(int, column(page, 3))) == 5


def test_the_papers_results_fit_a_phone(report, visit):
    page = visit(report)
    page.set_viewport_size({"width": 320, "height": 700})
    page.click(".opener")
    assert (page.locator("#runs tr").count(), page.locator("#counts tr").count()) == (7, 8)
    assert page.evaluate("[...document.images].map(i => i.naturalWidth > 0)") == [True] * 4
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_the_papers_terms_are_explained(report, visit):
    page = visit(report)
    assert page.locator("#features dt").all_inner_texts() == [f"x{n}" for n in range(1, 12)]
    assert all(len(text.split()) > 15 for text in page.locator("figcaption p").all_inner_texts())
    assert page.locator("figcaption p").count() == 4


@pytest.mark.parametrize(
    ("query", "found"),
    [("bargaining chips", "bargaining chip"), ("Ice-Creams", "ice cream"), ("gave up", "give up")],
)
def test_a_search_finds_another_inflection(query, found, report, visit):
    page = visit(report)
    page.fill("#search", query)
    assert found in column(page, 1)


def test_it_says_what_it_leaves_out(demo_stats, report, visit, tmp_path):
    write_report(demo_stats, tmp_path / "report.html", top=30)
    page, total = visit(tmp_path / "report.html"), len(extract(demo_stats, top=0))
    assert str(DEMO) not in (tmp_path / "report.html").read_text("utf-8")
    assert f"only the top 30 of {total}" in page.inner_text("#extent")
    page.fill("#search", "zebra")
    assert f"{total - 30} more that the page leaves out" in page.inner_text("#shown")
    assert re.search(r"holds all \d+ expressions", report.read_text("utf-8"))


def test_next_leads_to_the_first_of_the_new_rows(report, visit):
    page = visit(report)
    page.set_viewport_size({"width": 800, "height": 400})
    page.click("#next")
    assert page.inner_text("#shown").startswith("26 to 50 of ")
    assert len(column(page, 1)) == 25
    playwright.expect(page.locator(".opener").first).to_be_in_viewport()
    playwright.expect(page.locator(".opener").first).to_be_focused()


def test_the_list_is_still_filtered_after_coming_back(report, visit):
    page = visit(report)
    page.fill("#search", "station")
    before = column(page, 1)
    page.goto("data:text/html,elsewhere")
    page.go_back()
    assert (page.input_value("#search"), column(page, 1)) == ("station", before)
    assert all("station" in text for text in before)


def test_choices_survive_a_reload_and_train_a_model(report, demo_stats, visit, tmp_path):
    page = visit(report)
    terms = column(page, 1)
    page.click("tr.expression:nth-child(1) .reject")
    page.click("tr.expression:nth-child(2) .accept")
    page.click("tr.expression:nth-child(2) .accept")
    page.focus("tr.expression:nth-child(3) .opener")
    for key in ("1", "0", "1", "ArrowUp", "Delete", "ArrowDown", "Tab", "Enter"):
        page.keyboard.press(key)
    page.reload()
    labels = {terms[0]: 0, terms[2]: 1, terms[3]: 0, terms[5]: 1}
    pressed = page.locator("[aria-pressed=true]").evaluate_all("all => all.map(b => b.ariaLabel)")
    assert pressed == [f"{('Reject', 'Accept')[label]} {term}" for term, label in labels.items()]
    with page.expect_download() as download:
        page.click("#download")
    download.value.save_as(tmp_path / "labels.csv")
    train(demo_stats, tmp_path / "model", base="en", labels=tmp_path / "labels.csv")
    rows = extract(demo_stats, model=tmp_path / "model")
    assert {row["expression"]: row["label"] for row in rows if row["label"] is not None} == labels


def test_ten_thousand_rows_come_a_page_at_a_time(long_stats, visit, tmp_path):
    write_report(long_stats, tmp_path / "report.html", top=10_000)
    page = visit(tmp_path / "report.html")
    page.click("#next")
    assert page.inner_text("#shown") == "26 to 50 of 10,000"
    assert len(column(page, 1)) == 25


def test_marked_text_shows_members_and_gaps(visit, cli, tmp_path):
    source = write(tmp_path / "a.txt", f"She gave it up.\n{HOSTILE}")
    cli("annotate", source, "-o", tmp_path / "a.html")
    page = visit(tmp_path / "a.html")
    assert page.locator("p").all_text_contents() == ["She gave it up.", HOSTILE]
    assert page.locator("p:first-of-type mark").all_inner_texts() == ["gave", "up"]
    assert page.locator("p:first-of-type .gap").all_inner_texts() == ["it"]


def test_marked_text_has_a_legend_and_fits_a_phone(visit, cli, tmp_path):
    cli("annotate", write(tmp_path / "a.txt", "She gave it up."), "-o", tmp_path / "a.html")
    page = visit(tmp_path / "a.html")
    page.set_viewport_size({"width": 320, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    legend = page.inner_text("details")
    assert all(word in legend for word in ("Members", "A gap", "Its kind", "Its base form"))

    def look(selector, part=None):
        script = """(element, part) => { const s = getComputedStyle(element, part);
            return [s.content, s.backgroundColor, s.borderBottomStyle, s.fontStyle, s.fontSize] }"""
        return page.locator(selector).first.evaluate(script, part)

    in_text = [look("mark"), look(".gap"), look(".note", "::before"), look(".note", "::after")]
    in_legend = [look(f"dt {name}") for name in (".swatch", ".sample-gap", ".kind", ".base-form")]
    assert "VERB" in in_text[2][0] and "give up" in in_text[3][0]
    assert [style[1:4] for style in in_text] == [style[1:4] for style in in_legend]
    assert len({tuple(style[1:]) for style in in_text}) == 4
