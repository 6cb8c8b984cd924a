"""Outputs as the product makes them today, and the places that show them."""

from contextlib import contextmanager
from functools import cache

import nbformat
import nh3
import pandas as pd
from lab import Notebook, new_notebook
from nbconvert import HTMLExporter

import causalwidgets as cw

NAMES = ["<img src=x onerror=window.ran=1>", r"\input{x}", "$", '"', "__proto__", "constructor", "$a$", r"\(b\)"]


def with_findings(result, cause, effect):
    result.counterexample()
    result.remedies()
    result.bounds(pd.DataFrame({cause: [0, 0, 1, 1], effect: [0, 1, 0, 1], "n": [30, 20, 10, 40]}), weights="n")
    return result


@cache
def ordinary():
    """A front door, a napkin (whose formula is a fraction), a counterfactual, and a bow with every finding."""
    results = [
        cw.identify("X -> M -> Y; X <-> Y", "P(Y | do(X))"),
        cw.identify("W -> Z -> X -> Y; X <-> W <-> Y", "P(Y | do(X))"),
        cw.identify("W -> {M Y}; X -> M -> Y; X -> Y", "P(Y[X=1, M=M[X=0]])"),
        with_findings(cw.identify("X -> Y; X <-> Y", "ATE(X -> Y)"), "X", "Y"),
    ]
    return [result._repr_mimebundle_() for result in results]


@cache
def awkward():
    """Pairs of names and an output that has them: an adjustment for them all, then bows with every finding."""
    edges = [("X", "Y"), *((name, end) for name in NAMES for end in "XY")]
    found = [(NAMES, cw.identify(cw.Graph(edges), "P(Y | do(X))"))]
    for pair in zip(NAMES[::2], NAMES[1::2], strict=True):
        cause, effect = (str(cw.Graph(nodes=[name])) for name in pair)
        result = cw.identify(cw.Graph([pair], [pair]), f"ATE({cause} -> {effect})")
        found.append((pair, with_findings(result, *pair)))
    return [(names, result._repr_mimebundle_()) for names, result in found]


def notebook_of(bundles):
    outputs = (nbformat.v4.new_output("display_data", bundle) for bundle in bundles)
    return new_notebook(nbformat.v4.new_code_cell(outputs=[output]) for output in outputs)


def sanitised(bundle):
    """What a strict static viewer keeps: plain tags and images, with no style, class, SVG or MathML."""
    return nh3.clean(bundle["text/html"], url_schemes={"data"})


@contextmanager
def unattached(lab, content, extension=True):
    """An untrusted notebook in JupyterLab, for which no kernel is ever started."""
    name = f"unattached-{len(list(lab.folder.iterdir()))}"
    path = lab.folder / f"{name}.ipynb"
    nbformat.write(content, path)
    with lab.browser.new_context(viewport={"width": 1280, "height": 1600}) as context:
        notebook = Notebook(context.new_page(), lab.url, path)
        # ipywidgets' own extension throws in any notebook that has no kernel.
        notebook.page.on("pageerror", lambda error: "/@jupyter-widgets/" in error.stack and notebook.errors.pop())
        if not extension:
            context.route("**/extensions/causalwidgets/**", lambda route: route.abort())
        notebook.page.goto(f"{lab.url}/lab/workspaces/{name}?token={lab.token}")
        notebook.page.locator(".jp-Launcher").wait_for()
        notebook.page.locator("#jupyterlab-splash").wait_for(state="detached")
        notebook.page.evaluate(
            """async path => {
                const kernelPreference = { shouldStart: false, shouldReuse: false };
                await jupyterapp.commands.execute('docmanager:open', { path, kernelPreference });
                jupyterapp.shell.collapseLeft();
            }""",
            path.name,
        )
        yield notebook
        assert notebook.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.session") is None


@contextmanager
def fallbacks(request, place, bundles):
    """The HTML of each output, as it stands in one of `PLACES`."""
    if place == "no extension":
        # The last output shows when MathJax has been over the page. Those before it have lost their classes.
        stripped = [{"text/html": sanitised(bundle)} for bundle in bundles]
        content = notebook_of([*bundles, *stripped, {"text/html": "<p>$x$</p>"}])
        with unattached(request.getfixturevalue("lab"), content, extension=False) as notebook:
            notebook.cells.last.locator("mjx-container").wait_for(state="attached")
            shown = notebook.page.locator(".jp-OutputArea-output").all()[:-1]
            yield list(zip(shown, bundles * 2, strict=True))
        return
    kind, theme = place.split(", ")
    if kind == "nbconvert":
        html, _ = HTMLExporter(theme=theme).from_notebook_node(notebook_of(bundles))
    else:
        outputs = "".join(f'<div class="jp-OutputArea-output">{sanitised(bundle)}</div>' for bundle in bundles)
        html = f'<!doctype html><meta name="color-scheme" content="{theme}">{outputs}'
    with request.getfixturevalue("browser").new_context(viewport={"width": 1100, "height": 1600}) as context:
        context.route("**/*", lambda route: route.abort())
        page = context.new_page()
        page.set_content(html)
        yield list(zip(page.locator(".jp-OutputArea-output").all(), bundles, strict=True))


PLACES = ["no extension", "nbconvert, light", "nbconvert, dark", "static viewer, light", "static viewer, dark"]
