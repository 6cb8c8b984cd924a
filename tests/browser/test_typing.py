import nbformat
import pytest
from lab import new_notebook
from playwright.sync_api import expect

from causalwidgets.syntax.effects import LABELS
from causalwidgets.syntax.questions import QUESTIONS

CELL = """%%identify --out r --method do-calculus  # a comment
Smoking -> Tar -> "lung cancer"; Smoking <-> "lung cancer"
latent U; latent -> available -> via
Tar [exposure, pos="0,1"]
available observations, do(Tar)
P(y_x' | do(Tar=-1), x', class) - E[Y[M=M[X=0]]]
NDE(via -> do via Tar, from "low" to 2)"""
SOURCES = [
    CELL,
    "r = %identify --graph g P(y' | do(x), class)\nclass A: latent = 'x'",
    "%%graph g\n" + "\n".join(f"{label}(X -> Y)" for label in LABELS),
    "%load_ext causalwidgets",
    "",
]
# The text of a cell in each of the theme's colours.
_COLOURED = """(cell, name) => {
    const probe = cell.appendChild(document.createElement('i'));
    probe.style.color = `var(--jp-mirror-editor-${name}-color)`;
    const colour = getComputedStyle(probe).color, found = [];
    probe.remove();
    const texts = document.createTreeWalker(cell.querySelector('.cm-content'), NodeFilter.SHOW_TEXT);
    while (texts.nextNode())
        if (getComputedStyle(texts.currentNode.parentElement).color === colour) found.push(texts.currentNode.data);
    return found.join(' ');
}"""


@pytest.fixture(scope="module")
def notebook(lab):
    with lab.open(new_notebook(map(nbformat.v4.new_code_cell, SOURCES))) as opened:
        yield opened


def coloured(notebook, cell, colour):
    return notebook.cells.nth(cell).evaluate(_COLOURED, colour)


def retype(notebook, text):
    editor = notebook.cells.last.locator(".cm-content")
    editor.click()
    notebook.page.keyboard.press("ControlOrMeta+a")
    notebook.page.keyboard.insert_text(text)
    return editor


@pytest.mark.parametrize("theme", ["Dark", "Light"])
def test_words_are_coloured_by_what_they_do(notebook, theme, tmp_path):
    notebook.set_theme(theme)
    notebook.page.screenshot(path=tmp_path / f"{theme}.png")
    assert coloured(notebook, 0, "keyword") == "latent available observations do do via from to"
    assert coloured(notebook, 0, "string") == '"lung cancer" "lung cancer"'
    assert coloured(notebook, 0, "string-2") == "<->"
    assert coloured(notebook, 0, "number") == '"0,1" -1 0 "low" 2'
    assert coloured(notebook, 0, "comment") == "# a comment"
    assert coloured(notebook, 1, "keyword") == "do class"
    assert coloured(notebook, 1, "string") == "'x'"
    assert set(LABELS) <= set(coloured(notebook, 2, "def").split())


def test_questions_and_foreign_graphs_are_coloured(notebook):
    retype(notebook, "%%identify\noptimal -> require\n" + "\n".join(form.example for form in QUESTIONS.values()))
    assert coloured(notebook, 4, "def").lower().split() == list(QUESTIONS)
    assert coloured(notebook, 4, "keyword") == "require exclude do"
    retype(notebook, '%%identify\ndigraph G {\nA -> B [label="b"]; // it\'s $5\n}')
    assert [coloured(notebook, 4, kind) for kind in ("keyword", "comment", "error")] == ["digraph", "// it's $5", ""]


def test_the_language_follows_the_first_line(notebook):
    retype(notebook, "%%grap\nlatent U; class -> B")
    assert coloured(notebook, 4, "keyword") == "class"
    for key in ("ControlOrMeta+Home", "End", "h"):
        notebook.page.keyboard.press(key)
    assert coloured(notebook, 4, "keyword") == "latent"
    notebook.page.keyboard.press("Backspace")
    assert coloured(notebook, 4, "keyword") == "class"


@pytest.mark.parametrize("start", ["%%identify\n", "%identify "])
def test_a_prime_is_not_closed(notebook, start):
    editor = retype(notebook, start)
    notebook.page.evaluate(
        "jupyterapp.shell.currentWidget.content.activeCell.editor.setOption('autoClosingBrackets', true)"
    )
    notebook.page.keyboard.type("P(x', x'', w_{1}'")
    expect(editor).to_contain_text("P(x', x'', w_{1}')")


def test_tab_completes(notebook):
    notebook.cells.nth(3).locator(".cm-content").click()
    notebook.command("notebook:run-cell")
    editor = retype(notebook, '%%identify\nSmoking -> "lung cancer"\nP(lu')
    notebook.page.keyboard.press("Tab")
    menu = notebook.page.locator(".jp-Completer-item:visible .jp-Completer-match")
    expect(menu).to_have_text(['"lung cancer"'], timeout=20_000)
    notebook.page.keyboard.press("Enter")
    expect(editor).to_contain_text('P("lung cancer"')
    notebook.page.keyboard.type(" | ")
    notebook.page.keyboard.press("Tab")
    expect(menu).to_have_text(["Smoking", '"lung cancer"', "do("])
    notebook.page.keyboard.press("Escape")


def test_the_end_of_a_long_cell_is_highlighted(notebook):
    text = "%%graph g\n" + "A -> B\n" * 5000 + "latent U"
    editor = retype(notebook, "#")
    notebook.page.evaluate(
        "text => jupyterapp.shell.currentWidget.content.activeCell.model.sharedModel.setSource(text)", text
    )
    notebook.page.keyboard.press("ControlOrMeta+End")
    expect(editor).to_contain_text("latent U")
    assert coloured(notebook, 4, "keyword") == "latent"


def test_notebook_7_highlights_too(lab, notebook):
    pytest.importorskip("notebook")
    assert not notebook.errors
    notebook.save()
    notebook.page.goto(f"{lab.url}/notebooks/{notebook.path.name}")
    notebook.cells.first.locator(".cm-line span", has_text="observations").wait_for()
    notebook.page.wait_for_function("getComputedStyle(document.body).getPropertyValue('--jp-mirror-editor-def-color')")
    assert coloured(notebook, 0, "keyword") == "latent available observations do do via from to"
