"""The self-contained page, opened from a file."""

import pytest
from lab import Card
from playwright.sync_api import expect

import causalwidgets as cw
from causalwidgets.render.page import page

NAMES = ["</script><!--<script>", "<img src=x onerror=alert(1)>", "</noscript>", "__proto__", '"', "$", r"\input{x}"]


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a subject's page, which must ask for nothing else and raise no error."""
    path, contexts, requests, problems = tmp_path / "page.html", [], [], []

    def opened(subject, title="A title", **options):
        path.write_text(page(subject._repr_mimebundle_(), title), encoding="utf-8")
        contexts.append(browser.new_context(offline=True, **options))
        tab = contexts[-1].new_page()
        tab.on("request", lambda request: requests.append(request.url))
        tab.on("pageerror", problems.append)
        tab.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        tab.on("console", lambda message: message.type == "error" and problems.append(message.text))
        tab.goto(path.as_uri())
        return tab

    yield opened
    for context in contexts:
        context.close()
    assert {url for url in requests if not url.startswith(("data:", "blob:"))} == {path.as_uri()}
    assert problems == []


@pytest.mark.parametrize(("scheme", "paper"), [("light", "rgb(255, 255, 255)"), ("dark", "rgb(17, 17, 17)")])
def test_a_page_steps_through_the_derivation(visit, scheme, paper):
    result = cw.identify("X -> M -> Y; X <-> Y", "P(Y | do(X))")
    tab = visit(result, color_scheme=scheme)
    card = Card(tab.locator(".cw-card"))
    expect(card.element).to_have_css("background-color", paper)
    card.steps.first.locator(".cw-title").click()
    assert card.halos() == [set(names) for names in result.steps[0].sets.values()]
    fonts = tab.evaluate(
        "async () => [...await document.fonts.ready].filter(f => f.status == 'loaded').map(f => f.family)"
    )
    assert {"KaTeX_Main", "KaTeX_Math"} <= set(fonts)


def test_names_stay_text(visit):
    tab = visit(cw.identify(cw.Graph([(name, "Y") for name in NAMES]), "DirectEffect(Y)"), "</title>" + NAMES[0])
    assert Card(tab.locator(".cw-card")).lit() == {*NAMES, "Y"}
    assert (tab.title(), tab.locator("img").count()) == ("</title>" + NAMES[0], 0)


def test_a_page_needs_no_javascript_to_be_read(visit):
    tab = visit(cw.identify("X -> Y", "P(Y | do(X))"), java_script_enabled=False)
    expect(tab.locator("noscript img")).to_be_visible()
    assert "Identifiable" in tab.locator("noscript div").first.inner_text()
