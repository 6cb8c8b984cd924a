"""What a reader left out of a pasted graph, or had to guess. Python gets a warning, and a cell a quiet line."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from causalwidgets.report.printing import html_text

Note = Callable[[str], object]


@contextmanager
def noting(note: Note | None) -> Iterator[None]:
    """Hand the readers' warnings to `note`, every time and whatever the user's filters say."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("ignore")
        warnings.simplefilter("always", UserWarning)
        yield
    if note:
        for message in dict.fromkeys(str(each.message) for each in caught):
            note(message)


def note_bundle(message: str) -> dict[str, str]:
    style = "margin: 0; opacity: 0.7; font-size: 90%"
    html = f'<p class="tex2jax_ignore mathjax_ignore" style="{style}">{html_text(message)}</p>'
    return {"text/html": html, "text/plain": message}
