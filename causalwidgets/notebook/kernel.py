"""The kernel's end of JupyterLab's requests.

The browser evaluates one fixed expression, `Reply()`, and sends its request as that message's metadata.
So no source is built from data, nothing has to be loaded beforehand, and the work can be interrupted as a cell's can.
"""

from __future__ import annotations

from typing import Any

from IPython.core.getipython import get_ipython

from causalwidgets.notebook.requests import respond


class Reply:
    """The reply to the request in the message that the kernel is executing."""

    def __init__(self) -> None:
        shell: Any = get_ipython()
        self.data = respond(shell.get_parent()["metadata"]["causalwidgets"], shell.user_ns)

    def _repr_json_(self) -> dict[str, Any]:
        return self.data
