"""The card's script and styles. A kernel sends them once, however many widgets it has."""

from __future__ import annotations

from hashlib import sha256
from typing import ClassVar

from ipywidgets import Widget
from traitlets import Unicode

from causalwidgets.render.page import built


class Assets(Widget):  # type: ignore[misc]
    script = Unicode().tag(sync=True)
    style = Unicode().tag(sync=True)
    digest = Unicode().tag(sync=True)  # by which a page knows what it has loaded already

    _shared: ClassVar[Assets | None] = None

    @classmethod
    def shared(cls) -> Assets:
        if cls._shared is None or cls._shared.comm is None:  # `Widget.close_all()` closes this one too
            script, style = built("card.js"), built("card.css")
            cls._shared = cls(script=script, style=style, digest=sha256((script + style).encode()).hexdigest())
        return cls._shared
