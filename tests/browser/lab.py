"""A real JupyterLab on loopback, and notebooks open in it in Chromium."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import nbformat
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
TUTORIAL = ROOT / "notebooks" / "01-first-five-minutes.ipynb"
MIME_TYPE = "application/vnd.causalwidgets+json"
NO_BROWSER = "No Chromium was found. Put one on PATH, or name it in CAUSALWIDGETS_CHROMIUM."
SECONDS = 90  # the longest wait for a server or a kernel

_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false"},
    "notebook-extension/tracker": {"windowingMode": "none"},  # so that every cell is on the page
}


def find_chromium():
    named = os.environ.get("CAUSALWIDGETS_CHROMIUM")
    names = [named] if named else ["chromium", "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium())


@contextmanager
def jupyterlab(browser, folder, python=sys.executable):
    """The JupyterLab of the environment that `python` is in, with all its files and settings in `folder`."""
    for name, settings in _SETTINGS.items():
        path = folder / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(settings))
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    lab = Lab(browser, folder / "notebooks", f"http://127.0.0.1:{port}", secrets.token_hex(16))
    lab.folder.mkdir()
    environment = {
        **{name: value for name, value in os.environ.items() if not name.startswith(("JUPYTER", "PYTHONPATH"))},
        "PATH": f"{Path(python).parent}{os.pathsep}{os.environ['PATH']}",
        "IPYTHONDIR": str(folder / "ipython"),
        "JUPYTER_CONFIG_DIR": str(folder / "config"),
        "JUPYTER_DATA_DIR": str(folder / "data"),
        "JUPYTER_RUNTIME_DIR": str(folder / "runtime"),
        "JUPYTER_TOKEN": lab.token,
        "JUPYTERLAB_SETTINGS_DIR": str(folder / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(folder / "workspaces"),
    }
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        f"--port={port}",
        "--ServerApp.port_retries=0",
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    log = folder / "server.log"
    with log.open("w") as output:
        command = [python, "-m", "jupyterlab", *options]
        server = subprocess.Popen(command, cwd=lab.folder, env=environment, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + SECONDS
        while "is running at" not in log.read_text():
            if server.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"JupyterLab did not start:\n{log.read_text()}")
            time.sleep(0.1)
        yield lab
    finally:
        server.terminate()
        server.wait(SECONDS)


class Lab:
    def __init__(self, browser, folder, url, token):
        self.browser, self.folder, self.url, self.token = browser, folder, url, token
        self._numbers = count()

    @contextmanager
    def open(self, content, width=1280, height=1000, scale=1):
        """A copy of a notebook (a path or an nbformat node), in a page of its own."""
        name = f"notebook-{next(self._numbers)}"
        nbformat.write(
            nbformat.read(content, 4) if isinstance(content, Path) else content, self.folder / f"{name}.ipynb"
        )
        size = {"width": width, "height": height}
        with self.browser.new_context(viewport=size, device_scale_factor=scale) as context:
            notebook = Notebook(context.new_page(), self.url, self.folder / f"{name}.ipynb")
            notebook.page.goto(f"{self.url}/lab/workspaces/{name}/tree/{name}.ipynb?token={self.token}")
            notebook.wait_until_ready()
            yield notebook

    @contextmanager
    def run(self, *sources, **page):
        """A fresh notebook in which these cells have been run."""
        with self.open(new_notebook(map(nbformat.v4.new_code_cell, sources)), **page) as notebook:
            notebook.run_all()
            yield notebook

    def show(self, *view_data, **page):
        """An untrusted notebook with a saved output for each view data."""
        outputs = [nbformat.v4.new_output("display_data", {MIME_TYPE: data}) for data in view_data]
        return self.open(new_notebook(nbformat.v4.new_code_cell(outputs=[output]) for output in outputs), **page)


def new_notebook(cells):
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return nbformat.v4.new_notebook(cells=list(cells), metadata={"kernelspec": kernel})


class Notebook:
    def __init__(self, page, origin, path):
        self.page, self.path = page, path
        self.cells = page.locator(".jp-Notebook .jp-CodeCell")
        self.requests = []
        self.errors = []
        self._origin = origin
        page.set_default_timeout(SECONDS * 1000)
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("pageerror", lambda error: self.errors.append(str(error)))

    def outside_requests(self):
        return [url for url in self.requests if not url.startswith((f"{self._origin}/", "data:", "blob:"))]

    def wait_until_ready(self):
        self.page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
        )
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")
        self.page.evaluate("jupyterapp.shell.collapseLeft()")

    def command(self, name, **arguments):
        self.page.evaluate(
            "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }", [name, arguments]
        )

    def save(self):
        """The notebook as it is on disk after saving."""
        self.command("docmanager:save")
        return nbformat.read(self.path, 4)

    def run_all(self):
        self.command("notebook:run-all-cells")

    def set_theme(self, theme):
        """The theme is "Light" or "Dark". It is a setting of the whole server."""
        self.command("apputils:change-theme", theme=f"JupyterLab {theme}")
        self.page.locator(f"body[data-jp-theme-name='JupyterLab {theme}']").wait_for(state="attached")
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def card(self, cell):
        """The first card under a code cell, given by its position or by text in it."""
        found = self.cells.nth(cell) if isinstance(cell, int) else self.cells.filter(has_text=cell).first
        card = found.locator(".cw-card").first
        expect(card).to_be_visible(timeout=SECONDS * 1000)
        self.page.evaluate("async () => { await document.fonts.ready }")
        return Card(card)


class Card:
    """A card, as its reader sees it."""

    def __init__(self, element):
        self.element = element
        self.pane = element.locator(".cw-body .cw-pane")
        self.steps = element.locator(".cw-step:visible")
        self.chosen = element.locator(".cw-step:has([aria-current=step])")

    def node(self, name):
        return self.element.locator(f".cw-node[data-name={json.dumps(name, ensure_ascii=False)}]")

    def section(self, question):
        return self.element.get_by_role("region", name=question)

    def press(self, label):
        self.element.get_by_role("button", name=label).click()

    def choose(self, text):
        step = self.steps.filter(has_text=text).first
        step.locator(".cw-title").click()
        return step

    def lit(self):
        return self._names(".cw-node:not(.cw-faded)")

    def clash(self):
        return self._names(".cw-node.cw-clashing")

    def cut(self):
        return self._names(".cw-edge.cw-cut")

    def halos(self):
        """For each halo, in the order of the step's sets, the nodes whose centres its shapes cover."""
        return [set(names) for names in self.element.evaluate(_COVERED)]

    def _names(self, selector):
        return set(self.element.locator(selector).evaluate_all("all => all.map(one => one.dataset.name)"))


_COVERED = """card => [...card.querySelectorAll('.cw-halo')].sort((a, b) => a.dataset.set - b.dataset.set).map(halo =>
    [...card.querySelectorAll('.cw-node')].filter(node => {
        const { e: x, f: y } = node.transform.baseVal[0].matrix;
        return [...halo.querySelectorAll('.cw-hull, .cw-mask-border > *')].some(shape =>
            shape.hasAttribute('stroke-width') ? shape.isPointInStroke({ x, y }) : shape.isPointInFill({ x, y }));
    }).map(node => node.dataset.name))"""
