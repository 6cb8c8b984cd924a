"""Both ways to install, each in a new environment. These download packages, so only `make check-install` runs them."""

import shutil
import subprocess
import sys

from lab import ROOT, jupyterlab
from playwright.sync_api import expect

EXAMPLE = "%%identify\nSmoking -> Tar -> Cancer\nSmoking <-> Cancer\nP(Cancer | do(Smoking))"
WIDGET = 'import causalwidgets as cw\ncw.identify("A -> B", "P(B | do(A))").widget()'


def install_and_try(browser, folder, source):
    subprocess.run([sys.executable, "-m", "venv", folder / "env"], check=True)
    python = folder / "env" / "bin" / "python"
    subprocess.run([python, "-m", "pip", "install", "--quiet", source, "jupyterlab"], cwd=folder, check=True)
    with jupyterlab(browser, folder, python) as lab, lab.run("%load_ext causalwidgets", EXAMPLE, WIDGET) as notebook:
        card = notebook.card(1)
        assert card.lit() == {"Smoking", "Tar", "Cancer"}
        expect(card.element.locator(".katex").first).to_contain_text("∑")
        card.steps.first.locator(".cw-title").click()
        expect(card.chosen).to_have_count(1)
        assert notebook.card(2).lit() == {"A", "B"}
        assert notebook.outside_requests() == []


def test_the_wheel_installs_without_node(browser, tmp_path, monkeypatch):
    subprocess.run([sys.executable, "-m", "build", "--outdir", tmp_path / "dist", ROOT], check=True)
    (wheel,) = (tmp_path / "dist").glob("*.whl")
    monkeypatch.setenv("PATH", str(tmp_path / "env" / "bin"))
    assert not shutil.which("node")
    install_and_try(browser, tmp_path, wheel.as_uri())


def test_a_git_url_installs(browser, tmp_path):
    install_and_try(browser, tmp_path, f"git+{ROOT.as_uri()}")
