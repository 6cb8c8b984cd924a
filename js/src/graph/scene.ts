/** One drawing, the graph or some counterfactual ancestors, and a step shown on it. */
import { type D3DragEvent, drag } from 'd3-drag';
import { select } from 'd3-selection';

import { at, type Drawing, type GraphNode, type Marks } from '../data';
import { html, svg } from '../dom';
import { EdgeView } from './edge';
import { bounds, type Box, corners, curveBetween, samples } from './geometry';
import { halo, label, labelPlaces } from './halos';
import { NodeView } from './node';
import { regions } from './regions';
import { band, bandCorners, bandTitle } from './worlds';

const MARGIN = 36; // room for halos and their names

/** The room that a drawing takes. */
export function extent({ nodes, edges, worlds = [] }: Drawing): Box {
  const bent = edges.filter(edge => edge.bend);
  const arcs = bent.flatMap(({ from, to, bend }) => samples(curveBetween(at(nodes, from), at(nodes, to), bend), 40));
  // Bands have that room inside them.
  return bounds([...nodes.flatMap(corners), ...arcs, ...worlds.flatMap(bandCorners)], worlds.length ? 12 : MARGIN);
}

export class Scene {
  readonly shapes = svg('g', { class: 'cw-drawing' });
  /** Mathematics is HTML, in a layer above the shapes. */
  readonly overlay = html('div', 'cw-drawing');
  private readonly nodes: NodeView[];
  private readonly edges: EdgeView[];
  private readonly halos = svg('g', {});
  private readonly labels = html('div');
  private readonly names = new Map<number, HTMLElement>(); // typeset once for a step, and moved on each drag
  private step?: Marks;

  constructor(
    readonly drawing: Drawing,
    private readonly onDrag: () => void,
  ) {
    const { nodes, edges, worlds = [] } = drawing;
    this.nodes = nodes.map(node => new NodeView(node));
    this.edges = edges.map(edge => new EdgeView(edge, at(nodes, edge.from), at(nodes, edge.to)));
    for (const world of worlds) {
      this.shapes.append(band(world));
      this.overlay.append(bandTitle(world));
    }
    this.shapes.append(this.halos);
    for (const view of [...this.edges, ...this.nodes]) this.shapes.append(view.element);
    for (const view of this.nodes) {
      if (view.term) this.overlay.append(view.term);
      this.makeDraggable(view);
    }
    this.overlay.append(this.labels);
    void NodeView.fitNames(this.nodes);
  }

  /** Shows a step's sets, cuts and clash, and fades what it is not about. Gives the box around what is left. */
  show(step: Marks | undefined): Box | undefined {
    this.step = step;
    this.names.clear();
    const members = step?.sets.flatMap(set => set.nodes) ?? [];
    const lit = step?.within || members.length ? new Set([...(step?.within ?? []), ...members]) : undefined;
    const faded = (node: number) => lit !== undefined && !lit.has(node);
    // The tags of a clash face outwards, and leave the arc between its nodes in sight.
    const lowest = step?.clash?.reduce((y, use) => Math.max(y, at(this.drawing.nodes, use.node).y), -Infinity) ?? 0;
    for (const [i, view] of this.nodes.entries()) {
      const values = step?.clash?.filter(use => use.node === i).map(use => use.tex) ?? [];
      view.mark(faded(i), values, view.node.y < lowest ? 'above' : 'below');
      if (view.clash) this.overlay.append(view.clash);
    }

    const [into, outOf] = [new Set(step?.cutInto), new Set(step?.cutOutOf)];
    for (const view of this.edges) {
      const { from, to, bidirected } = view.edge;
      view.sever(into.has(to) ? 'to' : (bidirected ? into : outOf).has(from) ? 'from' : undefined);
      view.element.classList.toggle('cw-faded', faded(from) || faded(to));
    }
    this.drawHalos();
    const subject = [...(lit ?? [])].flatMap(i => corners(at(this.drawing.nodes, i)));
    return subject.length ? bounds(subject, 2 * MARGIN) : undefined;
  }

  private drawHalos(): void {
    const { nodes } = this.drawing;
    const sets = this.step?.sets ?? [];
    const links = this.edges.map(({ from, to, curve, edge }) => ({ from, to, curve, bent: Boolean(edge.bend) }));
    const members = sets.map(set => set.nodes.map(i => at(nodes, i)));
    const found = regions(members, nodes, links);
    this.halos.replaceChildren();
    for (const region of found) this.halos.prepend(halo(region));
    this.labels.replaceChildren();
    const curves = links.map(link => link.curve);
    // A name keeps as clear of a tag as of an edge.
    for (const { clash, node, clashY: y } of this.nodes) {
      const end = (side: number) => ({ ...node, x: node.x + (side * node.w) / 2, y });
      if (clash) curves.push(curveBetween(end(-1), end(1)));
    }
    for (const [set, [x, y]] of labelPlaces(found, curves)) {
      if (!at(sets, set).label) continue;
      const name = this.labels.appendChild(this.names.get(set) ?? label(at(sets, set).label, set));
      this.names.set(set, name);
      Object.assign(name.style, { left: `${x}px`, top: `${y}px` });
    }
  }

  private makeDraggable(view: NodeView): void {
    const { node } = view;
    const behaviour = drag<SVGGElement, unknown>()
      .subject(() => node)
      .on('start', () => view.element.closest<HTMLElement>('.cw-pane')?.focus({ preventScroll: true }))
      .on('drag', ({ x, y }: D3DragEvent<SVGGElement, unknown, GraphNode>) => {
        Object.assign(node, { x, y });
        view.place();
        for (const edge of this.edges) if (edge.from === node || edge.to === node) edge.place();
        this.drawHalos();
        this.onDrag();
      });
    select(view.element).call(behaviour);
  }
}
