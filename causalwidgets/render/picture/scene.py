"""Paints a graph, or a step on it, as the card does in a light theme."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from causalwidgets.derivation.step import Step
from causalwidgets.expr.typeset import name_latex, text_latex
from causalwidgets.graph.layout import Layout
from causalwidgets.graph.layout.shapes import LINE_HEIGHT, Pill
from causalwidgets.render.abridge import phrase_latex
from causalwidgets.render.ancestry import AncestryFigure, is_drawable
from causalwidgets.render.figure import Figure
from causalwidgets.render.picture import edges, halos, runs
from causalwidgets.render.picture.marks import INK, PAPER, Box, Label, Path, Picture, Style
from causalwidgets.render.view import step_marks

COLOURS = ("0069a8", "bf4f00", "007d5b", "a8447f", "856b00", "43339c")  # of sets, as in the card's style sheet
FADED, CUT, ALARM = "b8bbc1", "a0a4ab", "b23c00"
_QUIET, _WASH = "5c616b", "f5f5f5"
_MARGIN = 10
_RING = 2.6  # how far inside an outcome's outline its second ring is
_BORDER = 1.3
_BOLD = 2.8
_MOST_LABELS, _MOST_SETTINGS = 60, 4


def paint(figure: Figure, step: Step | None = None) -> Picture:
    """The graph or, for a step about counterfactual ancestors, those."""
    names, index = figure.diagram.nodes, figure.index
    if step and step.ancestry and is_drawable(step.ancestry):
        ancestry = AncestryFigure(step.ancestry)
        scene = _Scene(ancestry.layout, step_marks(step, figure, (0, ancestry.index)))
        scene.worlds(ancestry)
        scene.ground()
        for number, (response, pill) in enumerate(zip(ancestry.responses, ancestry.layout.pills, strict=True)):
            scene.outline(number)
            scene.labels.append(
                Label(pill.centre - 1j, phrase_latex(response.term), pill.width - 12, scene.ink(number))
            )
    else:
        scene = _Scene(figure.layout, step_marks(step, figure, None) if step else {})
        scene.ground()
        for number, name in enumerate(names):
            scene.outline(number, figure.roles.get(name), name in figure.latent)
            # X1 and X_1 look alike as subscripts, so where a graph has both the second is spelt out.
            scene.name(number, "_" not in name or name.replace("_", "") not in index)
    scene.tags()
    return scene.picture()


def _tint(colour: str, share: float) -> str:
    return bytes(round(255 - share * (255 - channel)) for channel in bytes.fromhex(colour)).hex()


class _Scene:
    def __init__(self, layout: Layout, marks: Mapping[str, Any]) -> None:
        self.layout = layout
        self.marks = marks
        self.sets = marks.get("sets", [])
        self.regions = halos.regions(layout, [each["nodes"] for each in self.sets])
        members = {node for each in self.sets for node in each["nodes"]}
        self.lit = members.union(marks.get("within", ())) if members or "within" in marks else None
        self.path: list[int] = marks.get("path", [])
        self.links = [(each["from"], each["to"], each["bend"]) for each in marks.get("links", ())]
        if traced := {node for edge in (*(layout.links[i] for i in self.path), *self.links) for node in edge[:2]}:
            self.lit = members.union(traced, marks.get("within", ()))
        self.clash: dict[int, list[str]] = {}
        for use in marks.get("clash", ()):
            self.clash.setdefault(use["node"], []).append(use["tex"])
        self.shapes: list[tuple[Style, Path | Box]] = []
        self.labels: list[Label] = []
        self.extent = list(layout.bounds())

    def ink(self, *nodes: int) -> str:
        return INK if self.lit is None or self.lit.issuperset(nodes) else FADED

    def worlds(self, ancestry: AncestryFigure) -> None:
        for world, band in zip(ancestry.worlds, ancestry.bands, strict=True):
            centre = complex(band.width / 2, band.top + band.height / 2)
            self._box(Style(fill=_WASH), Box(centre, band.width, band.height, 6))
            shown = world if len(world) <= _MOST_SETTINGS else [*world[: _MOST_SETTINGS - 1], None]
            settings = ",\n".join(phrase_latex(setting) if setting else r"\ldots" for setting in shown)
            title = f"\\textrm{{world of}}\n\\mathrm{{do}}({settings})" if world else r"\textrm{actual world}"
            for row, line in enumerate(title.split("\n")):
                at = complex(9, band.top + 14 + 16 * row)
                self.labels.append(Label(at, line, ancestry.gutter + 6, _QUIET, 12, flush=True))

    def ground(self) -> None:
        """All that lies behind the nodes."""
        for region in reversed(self.regions):
            colour = COLOURS[region.number % len(COLOURS)]
            # Painting every part twice, the second time smaller, gives their union one border and one even tint.
            for shade, grow in ((_tint(colour, 0.8), _BORDER / 2), (_tint(colour, 0.13), -_BORDER / 2)):
                for path, core in region.parts:
                    reach = core + region.pad + grow
                    self.shapes.append((Style(shade, shade if path.closed else None, 2 * reach, rounded=True), path))
                    points = path.points if path.closed or len(path.points) == 2 else _arch(path)
                    self.extent += (point + side * complex(reach, reach) for point in points for side in (-1, 1))
        self._edges()
        self._trace()

    def _edges(self) -> None:
        into, out_of = set(self.marks.get("cutInto", ())), set(self.marks.get("cutOutOf", ()))
        by_style: dict[Style, list[Path]] = {}
        cuts: list[Path] = []
        traced = set(self.path)
        for place, ((a, b, bidirected), bend) in enumerate(zip(self.layout.links, self.layout.bends, strict=True)):
            tail, head = self.layout.pills[a], self.layout.pills[b]
            ink = FADED if traced or self.links else self.ink(a, b)
            if b in into or a in (into if bidirected else out_of):
                ink = CUT
                cuts += edges.slashes(head, tail, -bend) if b in into else edges.slashes(tail, head, bend)
            if place in traced:
                continue
            line, tips = edges.edge(tail, head, bend, bidirected)
            by_style.setdefault(Style(ink, dashes=(5, 4) * bidirected), []).append(line)
            by_style.setdefault(Style(fill=ink), []).extend(tips)
        for style in sorted(by_style, key=lambda style: INK in style):
            self.shapes += ((style, path) for path in by_style[style])
        self.shapes += ((Style(INK, width=1.7, rounded=True), path) for path in cuts)

    def _trace(self) -> None:
        """The path in bold and the links dotted. One that fails has a warning sign."""
        pills, fails = self.layout.pills, self.marks.get("fails")
        ink, lines = ALARM if fails else INK, []
        for place in self.path:
            a, b, bidirected = self.layout.links[place]
            line, tips = edges.edge(pills[a], pills[b], self.layout.bends[place], bidirected)
            lines.append(line)
            self.shapes.append((Style(ink, width=_BOLD, dashes=(7, 4) * bidirected), line))
            self.shapes += ((Style(ink, ink, 1.6, rounded=True), tip) for tip in tips)
        dotted = [edges.link(pills[a], pills[b], bend) for a, b, bend in self.links]
        for line in dotted:
            self.shapes.append((Style(ink, width=_BOLD, dashes=(0.1, 6), rounded=True), line))
            self.extent += _arch(line) if line.points[2:] else ()
        for at in map(edges.middle, [*lines[len(lines) // 2 :][:1], *dotted] if fails else ()):
            sign = Path((at - 8j, at + 8 + 6j, at - 8 + 6j), closed=True)
            self.shapes += [(Style(PAPER, PAPER, 6, rounded=True), sign), (Style(ink, ink, 2, rounded=True), sign)]
            strokes = Path((at - 3.5j, at + 0.5j)), Path((at + 3.7j, at + 3.8j))
            self.shapes += ((Style(PAPER, width=1.8, rounded=True), stroke) for stroke in strokes)
            self.extent += at - 9 - 9j, at + 9 + 9j

    def outline(self, node: int, role: str | None = None, latent: bool = False) -> None:
        pill, ink = self.layout.pills[node], self.ink(node)
        style = Style(ink, _tint(ink, 0.17) if role == "evidence" else PAPER, dashes=(3, 2.5) * latent)
        if node in self.clash:
            style = style._replace(stroke=ALARM, width=2)
        self.shapes.append((style._replace(width=2.4) if role == "treatment" else style, Box.around(pill)))
        if role == "outcome":
            self.shapes.append((style, Box.around(pill, -_RING)))

    def name(self, node: int, subscripts: bool) -> None:
        pill: Pill = self.layout.pills[node]
        for row, line in enumerate(pill.lines):
            at = pill.centre + 1j * LINE_HEIGHT * (row - (len(pill.lines) - 1) / 2)
            tex = text_latex(line) if pill.lines[1:] else name_latex(line, subscripts)
            self.labels.append(Label(at, tex, pill.width - 12, self.ink(node), name=line))

    def tags(self) -> None:
        """The values that clash, which face outwards, and the names of the sets."""
        taken = []
        lowest = max((self.layout.pills[node].centre.imag for node in self.clash), default=0)
        for node, values in self.clash.items():
            pill = self.layout.pills[node]
            taken.append(pill.centre + (-1j if pill.centre.imag < lowest else 1j) * (pill.height / 2 + 5))
            self._tag(taken[-1], ",\\ ".join(values), Style(fill=ALARM), PAPER)
        for region in self.regions[-_MOST_LABELS:]:
            if tex := self.sets[region.number]["label"]:
                colour = COLOURS[region.number % len(COLOURS)]
                taken.append(halos.label_place(self.layout, region, taken))
                self._tag(taken[-1], tex, Style(_tint(colour, 0.8), PAPER, 1), colour)

    def _tag(self, at: complex, tex: str, style: Style, colour: str) -> None:
        width = runs.width(tex, 13) + 12
        self._box(style, Box(at, width, 19, 5))
        self.labels.append(Label(at - 0.5j, tex, width - 4, colour, 13))

    def _box(self, style: Style, box: Box) -> None:
        self.shapes.append((style, box))
        self.extent += box.corners

    def picture(self) -> Picture:
        xs, ys = [point.real for point in self.extent], [point.imag for point in self.extent]
        width, height = (round(max(values) - min(values)) + 2 * _MARGIN for values in (xs, ys))
        return Picture(complex(min(xs) - _MARGIN, min(ys) - _MARGIN), width, height, self.shapes, self.labels)


def _arch(curve: Path) -> Sequence[complex]:
    a, b, c = curve.points
    return [(1 - t) ** 2 * a + 2 * t * (1 - t) * b + t**2 * c for t in (i / 16 for i in range(17))]
