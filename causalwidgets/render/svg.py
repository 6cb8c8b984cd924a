"""A still drawing, as a self-contained SVG document."""

from __future__ import annotations

from itertools import groupby

from causalwidgets.graph.layout.shapes import FONT_SIZE
from causalwidgets.render.picture import runs
from causalwidgets.render.picture.marks import INK, Box, Label, Path, Picture, Style, decimal
from causalwidgets.report.plot import xml_text

_FONTS = "STIXGeneral,Times New Roman,Liberation Serif,Times,serif"


def document(picture: Picture) -> str:
    """Ink on white, which is legible on a page of any colour."""
    corner, width, height, shapes, labels = picture
    groups = (_group(style, [shape for _, shape in each]) for style, each in groupby(shapes, lambda pair: pair[0]))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        f' viewBox="{_pair(corner)} {width} {height}" xml:space="preserve">'
        f'<rect {_at(corner)} width="{width}" height="{height}" rx="6" fill="#fff"/>{"".join(groups)}'
        f'<g fill="#{INK}" font-family="{_FONTS}" font-size="{FONT_SIZE}" font-style="italic" text-anchor="middle">'
        f"{''.join(map(_label, labels))}</g></svg>"
    )


def _group(style: Style, shapes: list[Path | Box]) -> str:
    look = f'fill="#{style.fill}"' if style.fill else 'fill="none"'
    if style.stroke:
        look += f' stroke="#{style.stroke}" stroke-width="{decimal(style.width)}"'
    if style.dashes:
        look += f' stroke-dasharray="{" ".join(map(decimal, style.dashes))}"'
    look += ' stroke-linecap="round" stroke-linejoin="round"' * style.rounded
    paths = "".join(_path(shape) for shape in shapes if isinstance(shape, Path))
    boxes = "".join(_box(shape) for shape in shapes if isinstance(shape, Box))
    return f"<g {look}>" + f'<path d="{paths}"/>' * bool(paths) + f"{boxes}</g>"


def _path(path: Path) -> str:
    first, *rest = map(_pair, path.points)
    return f"M{first}{'Q' if len(rest) == 2 and not path.closed else 'L'}{' '.join(rest)}{'z' * path.closed}"


def _box(box: Box) -> str:
    width, height, radius = map(decimal, box[1:])
    return f'<rect {_at(box.corners[0])} width="{width}" height="{height}" rx="{radius}"/>'


def _label(label: Label) -> str:
    look = f' fill="#{label.colour}"' * (label.colour != INK) + ' text-anchor="start"' * label.flush
    if label.name is not None:
        return f"<text {_at(label.baseline)}{look}>{xml_text(label.name)}</text>"
    size = label.size * min(1, label.room / (runs.width(label.tex, label.size) or 1))
    spans, depth = [], 0
    for run in runs.runs(label.tex):
        shift = f' dy="{decimal(0.2 * size * (run.depth - depth))}"' * (run.depth != depth)
        upright = ' font-style="normal"' * (not run.italic)
        spans.append(f'<tspan font-size="{decimal(size * run.scale)}"{shift}{upright}>{xml_text(run.text)}</tspan>')
        depth = run.depth
    return f"<text {_at(label.baseline)}{look}>{''.join(spans)}</text>"


def _pair(point: complex) -> str:
    return f"{decimal(point.real)} {decimal(point.imag)}"


def _at(point: complex) -> str:
    return f'x="{decimal(point.real)}" y="{decimal(point.imag)}"'
