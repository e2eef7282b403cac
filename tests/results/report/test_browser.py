"""Tests of the HTML report in a headless browser."""

import shutil

import pytest

import satzbau

OFFLINE_ARGUMENTS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]
WORD, TERMINAL = "<img/src=w.png>", "</text><script>alert(1)</script>"
RULE, COMMENT = "NP<marquee>", "<blink>A comment</blink> &amp; more."
GRAMMAR, CORPUS = '<s id="g">', "<u>corpus.conllu"


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=OFFLINE_ARGUMENTS)


@pytest.fixture(scope="module")
def markup_report(tmp_path_factory):
    """Return a report with markup in every kind of user-supplied text."""
    directory = tmp_path_factory.mktemp("report")

    def format_sentence(*tokens):
        rows = (f"{n}\t{w}\t_\tX\t{tag}\t_\t_\t_\t_\t_\n" for n, (w, tag) in enumerate(tokens, 1))
        return "".join(rows) + "\n"

    noun, verb = (WORD, "NN"), ("fliegt", "VVFIN")
    text = format_sentence(noun, noun, verb) * 30 + format_sentence(verb, noun, noun) * 5
    (directory / CORPUS).write_text(text)
    rivals = {GRAMMAR: f"{RULE} {RULE} 'VVFIN'", "rival": f"{RULE} 'VVFIN' {RULE}"}
    for name, order in rivals.items():
        rules = f"# {COMMENT}\nS -> {order}\n{RULE} -> 'NN' | '{TERMINAL}'\n"
        (directory / f"{name}.cfg").write_text(rules)
    against = [directory / f"{name}.cfg" for name in rivals]
    return satzbau.report(corpus=directory / CORPUS, against=against, out=directory / "report.html")


@pytest.fixture
def expanded_page(browser, markup_report):
    """Yield the page with all collapsible blocks expanded, and the recorded browser events."""
    page, events = browser.new_page(), []
    for kind in ("console", "pageerror", "dialog"):
        page.on(kind, lambda event: events.append(event))
    page.on("request", lambda request: events.append(request.url))
    page.goto(markup_report.out.as_uri())
    for summary in page.locator("summary").all():
        summary.dispatch_event("click")
    yield page, events
    page.close()


def test_page_makes_no_requests_and_escapes_markup(expanded_page, markup_report):
    page, events = expanded_page
    assert page.locator("script, img, marquee, blink, s, u, #g").count() == 0
    body_text = page.inner_text("body")
    for text in (WORD, TERMINAL, RULE, COMMENT, GRAMMAR, CORPUS):
        assert text in body_text
    assert CORPUS in page.title()
    assert {WORD, RULE} <= set(page.locator("#trees text").all_text_contents())
    assert GRAMMAR in page.locator("#coverage text").all_text_contents()
    assert events == [markup_report.out.as_uri()]


@pytest.mark.parametrize("width", [380, 1300])
def test_page_fits_viewport_and_shows_each_plot_once(expanded_page, width):
    page, _ = expanded_page
    page.set_viewport_size({"width": width, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert page.locator(".plot svg:visible").count() == page.locator(".plot").count() == 3


def test_print_layout_shows_rules_of_best_grammar(browser, markup_report):
    page = browser.new_page()
    page.goto(markup_report.out.as_uri())
    script = "[...document.querySelectorAll('.groups')].map(rules => rules.checkVisibility())"
    assert page.evaluate(script) == [False, False]
    page.emulate_media(media="print")
    assert page.evaluate(script) == [True, False]


def test_notebook_output_escapes_markup(browser, markup_report):
    page = browser.new_page()
    page.set_content(markup_report.posterior._repr_html_())
    assert page.locator("script, img, marquee, blink, s, u, #g").count() == 0
    for text in (WORD, RULE, GRAMMAR, CORPUS):
        assert text in page.inner_text("body")
