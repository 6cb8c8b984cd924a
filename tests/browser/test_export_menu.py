"""The card's Export menu, with a real kernel and without one."""

from lab import SECONDS
from playwright.sync_api import expect

import causalwidgets as cw

FRONT_DOOR, EFFECT = "X -> M -> Y; X <-> Y", "P(Y | do(X))"
PREAMBLE = "import causalwidgets as cw\n"


def downloaded(page, card, title):
    with page.expect_download(timeout=SECONDS * 1000) as started:
        card.element.get_by_role("menuitem", name=f"Download: {title}").click()
    return started.value.suggested_filename, started.value.path().read_bytes()


def test_the_menu_copies_and_downloads_and_says_when_there_is_no_kernel(lab, tmp_path):
    result = cw.identify(FRONT_DOOR, EFFECT)
    cells = f"{PREAMBLE}cw.identify({FRONT_DOOR!r}, {EFFECT!r})", "cw.Graph(directed=[('<img src=x>', '__proto__')])"
    with lab.run(*cells) as notebook:
        page, card, alone = notebook.page, notebook.card(0), notebook.card(1)
        page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        notebook.wait_until_ready()
        opener, notice = card.element.locator(".cw-export-opener"), card.element.locator(".cw-export-notice")

        card.steps.first.locator(".cw-title").click()
        opener.click()
        assert downloaded(page, card, "Drawing, SVG") == ("diagram.svg", result.export("svg", 0).encode())
        assert downloaded(page, card, "Drawing, PNG") == ("diagram.png", result.export("png", 0))
        for title, name in (("dagitty", "dagitty"), ("DOT", "dot"), ("GML", "gml")):
            assert downloaded(page, card, f"Graph, {title}")[1].decode() == result.export(name)
        card.element.get_by_role("menuitem", name="Copy: Drawing, PNG").click()
        expect(notice).to_have_text("Copied.", timeout=SECONDS * 1000)
        page.keyboard.press("Escape")
        expect(opener).to_be_focused()
        expect(opener).to_have_attribute("aria-expanded", "false")

        for key in ("Enter", "ArrowDown", "Enter"):
            page.keyboard.press(key)
        expect(notice).to_have_text("Copied.", timeout=SECONDS * 1000)
        assert page.evaluate("navigator.clipboard.readText()") == result.export("appendix")

        alone.element.locator(".cw-export-opener").click()
        expect(opener).to_have_attribute("aria-expanded", "false")
        expect(alone.element.get_by_role("menuitem")).to_have_count(16)
        (tmp_path / "graph.json").write_bytes(downloaded(page, alone, "Data, JSON")[1])
        assert cw.load(tmp_path / "graph.json").directed == (("<img src=x>", "__proto__"),)
        assert notebook.errors == []

    with lab.show(result._repr_mimebundle_()["application/vnd.causalwidgets+json"]) as notebook:
        page, card = notebook.page, notebook.card(0)
        page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        notice = card.element.locator(".cw-export-notice")
        card.element.locator(".cw-export-opener").click()
        page.keyboard.press("Enter")
        expect(notice).to_have_text("Copied.")
        assert page.evaluate("navigator.clipboard.readText()") == result.export("latex")
        card.element.get_by_role("menuitem", name="Download: Drawing, SVG").click()
        expect(notice).to_have_class("cw-export-notice cw-failed")
