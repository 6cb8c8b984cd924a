"""The README and the manual: every example runs, every link resolves, and every public name is listed."""

import doctest
import re
from pathlib import Path

import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

import causalwidgets as cw

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
RUN = {"pycon", "python", ""}  # a block with no language is a notebook's cell
NOT_RUN = {"sh", "text", "latex", "toml"}
PLUMBING = {"wrap", "answer", "whole", "observed", "symbols", "root", "scope", "general", "report"}


def blocks(page):
    text = page.read_text("utf-8")
    return [(found[1], found[2], text.count("\n", 0, found.start(2))) for found in BLOCK.finditer(text)]


def prose(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def links(page):
    return re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]*`", "", prose(page)))


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def name_of(page):
    return page.relative_to(ROOT).as_posix()


@pytest.fixture
def shell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.display_formatter.active_types = shell.display_formatter.format_types
    shell.run_cell("%load_ext causalwidgets").raise_error()
    yield shell
    InteractiveShell.clear_instance()


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=name_of)
def test_the_examples_run_in_order_and_print_what_is_shown(page, shell):
    for language, source, line in blocks(page):
        assert language in RUN | NOT_RUN, f"line {line}"
        if language == "pycon":
            test = doctest.DocTestParser().get_doctest(source, shell.user_ns, page.name, str(page), line)
            failed, tried = doctest.DocTestRunner(verbose=False).run(test, clear_globs=False)
            assert tried > failed == 0, f"line {line}"
            shell.user_ns.update(test.globs)
        elif language in RUN:
            with capture_output() as captured:
                shell.run_cell(source).raise_error()
            if source.startswith("%%"):
                assert "application/vnd.causalwidgets+json" in captured.outputs[0].data, f"line {line}"


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_and_anchors_resolve(page):
    broken = []
    for link in links(page):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if "://" not in link and (not target.exists() or (anchor and anchor not in anchors(target))):
            broken.append(link)
    assert broken == []


def test_every_page_and_tutorial_is_listed():
    assert {page.name for page in DOCS.glob("*.md")} - {"README.md"} <= set(links(DOCS / "README.md"))
    assert set(map(name_of, ROOT.glob("notebooks/*.ipynb"))) <= set(links(ROOT / "README.md"))


def test_the_api_page_has_every_public_name():
    result = cw.identify("X -> Y", "P(Y | do(X))")
    members = {name for each in (result, result.graph, result.formula, cw.Model, cw.examples) for name in dir(each)}
    public = {*cw.__all__, *(name for name in members if not name.startswith("_"))} - PLUMBING
    listed = set(re.findall(r"\w+", " ".join(re.findall(r"`[^`]*`", prose(DOCS / "api.md")))))
    assert public - listed == set()
