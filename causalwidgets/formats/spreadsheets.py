"""CSV files: edge lists and adjacency matrices."""

from __future__ import annotations

import re

from causalwidgets.errors import CausalError
from causalwidgets.formats import edge_lists, matrices
from causalwidgets.formats.builder import Builder
from causalwidgets.formats.lines import numbered
from causalwidgets.formats.tables import COMMENT, MAX_TITLE, rows_of
from causalwidgets.graph.diagram import Diagram

_QUOTED = re.compile(r'"[^"\n]*"')
_SEPARATOR = re.compile(r"[,;\t]")
# An arrow that is not a cell of its own, a group, attributes or a latent line.
_STATEMENT = re.compile(
    r"[^-<o,;\t\s][ ]*(?:<?[-–—]+>|<[-–—]|--|[→←↔⟶⟵⟷])|(?:[-–—]>|<-+|[→←↔⟶⟵⟷])[ ]*[^->o,;\t\s]"
    r"|^latent\s|[{}]|\[\s*(?:pos|lat|exp|out|\w+\s*=)"
)


def recognises(text: str) -> bool:
    """Whether the text is a table, and not statements that happen to have commas."""
    lines = [_QUOTED.sub("q", line) for _, line in numbered(text)]
    if sum(bool(_SEPARATOR.search(line)) for line in lines) < 2:
        return False
    plain = [not _STATEMENT.search(line) for line in lines]
    if all(plain):
        return True
    try:
        rows = rows_of(text)
    except CausalError:
        return False
    return bool(matrices.find(rows) or (2 * sum(plain) > len(plain) and edge_lists.headed(rows[:MAX_TITLE])))


def is_evident(text: str) -> bool:
    """Whether the text is a table, and could not be lists of variables: it has a header, or repeats a name."""
    if not recognises(text):
        return False
    rows = rows_of(text)
    cells = [cell for row in rows for cell in row.cells if cell]
    return bool(len(set(cells)) < len(cells) or edge_lists.headed(rows) or matrices.find(rows))


def read(text: str) -> Diagram:
    """
    >>> read("to;from\\nY;X").directed, read(",X,Y\\nX,0,1\\nY,0,0").directed
    ((('X', 'Y'),), (('X', 'Y'),))
    """
    builder = Builder(text)
    rows = rows_of(text)
    if matrix := matrices.find(rows):
        matrices.fill(builder, matrix)
    elif columns := edge_lists.headed(rows):
        edge_lists.fill(builder, columns)
    elif rows := [row for row in rows if not row.cells[0].startswith(COMMENT)]:
        matrices.check_shape(builder, rows)
        edge_lists.fill(builder, edge_lists.bare(builder, rows))
    return builder.diagram()
