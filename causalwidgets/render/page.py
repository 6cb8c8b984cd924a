"""An output as one interactive HTML page, which needs no network and no kernel."""

from __future__ import annotations

import json
from collections.abc import Mapping
from html import escape
from importlib.resources import files
from typing import Any

from causalwidgets.render.view import MIME_TYPE

_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; font-src data:; img-src data: blob:"
)


def built(name: str) -> str:
    """The standalone card's `card.js` or `card.css`."""
    return (files("causalwidgets") / "static" / name).read_text(encoding="utf-8")


def page(bundle: Mapping[str, Any], title: str) -> str:
    """The page for an output's mime bundle. Without JavaScript it shows the output's plain HTML."""
    # A cell's text is there to be edited, which a page cannot do, and its comments may be private.
    data = {key: value for key, value in bundle[MIME_TYPE].items() if key != "cell"}
    stored = json.dumps(data, separators=(",", ":")).replace("<", r"\u003c")
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{escape(title)}</title>
<style>{built("card.css")}</style>
</head>
<body class="cw-page">
<main></main>
<noscript>{bundle["text/html"]}</noscript>
<script type="application/json" id="view">{stored}</script>
<script>{built("card.js")}</script>
<script>
causalwidgets.mount(document.querySelector("main"), JSON.parse(document.getElementById("view").textContent));
</script>
</body>
</html>
"""
