import os

import pytest
from lab import NO_BROWSER, chromium, find_chromium, jupyterlab


@pytest.fixture(scope="session")
def browser():
    if not find_chromium():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(NO_BROWSER)
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def lab(browser, tmp_path_factory):
    with jupyterlab(browser, tmp_path_factory.mktemp("lab")) as started:
        yield started


@pytest.fixture(scope="module")
def notebook(lab, request):
    """A notebook with a saved output for each view data in the test module's `OUTPUTS`."""
    with lab.show(*request.module.OUTPUTS.values()) as opened:
        yield opened
        assert opened.errors == []


@pytest.fixture
def card(notebook, request):
    """Finds a card of that notebook by its key in `OUTPUTS`."""

    def find(name):
        found = notebook.card(list(request.module.OUTPUTS).index(name))
        found.element.evaluate("card => card.scrollIntoView({block: 'center'})")
        return found

    return find
