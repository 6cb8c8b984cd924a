/** The graph, and a step shown on it. */
import { type D3DragEvent, drag } from 'd3-drag';
import { select } from 'd3-selection';

import { at, type Drawing, type GraphNode, type Step } from '../data';
import { html, setAttributes, svg } from '../dom';
import { EdgeView } from './edge';
import { bounds, type Box, corners, samples } from './geometry';
import { halo, label, labelPlaces } from './halos';
import { describeGraph, describeSets, key } from './key';
import { NodeView } from './node';
import { regions } from './regions';
import { Viewport } from './viewport';

const MARGIN = 36; // room for halos and their names
const WIDE = { width: 850, aspect: 1.8 }; // past both, a drawing goes above the steps and takes the card's width

export class Figure {
  readonly element: HTMLElement;
  private readonly nodes: NodeView[];
  private readonly edges: EdgeView[];
  private readonly halos = svg('g', {});
  private readonly labels = html('div', 'cw-labels');
  private readonly names = new Map<number, HTMLElement>(); // typeset once for a step, and moved on each drag
  private readonly status = html('div', 'cw-spoken');
  private readonly viewport: Viewport;
  private step?: Step;

  constructor(private readonly drawing: Drawing) {
    const { nodes, edges } = drawing;
    this.nodes = nodes.map(node => new NodeView(node));
    this.edges = edges.map(edge => new EdgeView(edge, at(nodes, edge.from), at(nodes, edge.to)));
    const scene = svg('g', { class: 'cw-scene' }, this.halos);
    for (const view of [...this.edges, ...this.nodes]) scene.append(view.element);

    const picture = svg('svg', { role: 'img', 'aria-label': describeGraph(drawing) }, scene);
    const pane = html('div', 'cw-pane', picture, setAttributes(this.labels, { 'aria-hidden': 'true' }));
    setAttributes(pane, { tabindex: 0, role: 'group', 'aria-label': 'Graph. Plus and minus zoom, and zero fits.' });
    this.viewport = new Viewport(
      pane,
      () => this.box(),
      ({ x, y, k }) => {
        setAttributes(scene, { transform: `translate(${x} ${y}) scale(${k})` });
        this.labels.style.transform = `translate(${x}px, ${y}px) scale(${k})`;
        this.labels.style.setProperty('--cw-zoom', String(k));
      },
    );
    this.status.role = 'status';
    const foot = html('div', 'cw-foot', key(drawing), this.viewport.controls);
    this.element = html('div', 'cw-figure', pane, foot, this.status);

    const { left, top, right, bottom } = this.box();
    this.element.style.setProperty('--cw-graph-width', String(right - left));
    this.element.style.setProperty('--cw-graph-height', String(bottom - top));
    this.element.classList.toggle('cw-wide', right - left > Math.max(WIDE.width, WIDE.aspect * (bottom - top)));
    for (const view of this.nodes) this.makeDraggable(view, pane);
    void NodeView.fitNames(this.nodes);
  }

  /** Shows a step's sets, fades what it is not about, and marks the edges that it cuts. */
  show(step: Step | undefined): void {
    this.step = step;
    this.names.clear();
    const members = step?.sets.flatMap(set => set.nodes) ?? [];
    const lit = step?.within || members.length ? new Set([...(step?.within ?? []), ...members]) : undefined;
    const faded = (node: number) => lit !== undefined && !lit.has(node);
    for (const [i, view] of this.nodes.entries()) view.element.classList.toggle('cw-faded', faded(i));

    const [into, outOf] = [new Set(step?.cutInto), new Set(step?.cutOutOf)];
    for (const view of this.edges) {
      const { from, to, bidirected } = view.edge;
      view.sever(into.has(to) ? 'to' : (bidirected ? into : outOf).has(from) ? 'from' : undefined);
      view.element.classList.toggle('cw-faded', faded(from) || faded(to));
    }
    this.status.textContent = describeSets(this.drawing, step);
    this.drawHalos();
    const subject = [...(lit ?? [])].flatMap(i => corners(at(this.drawing.nodes, i)));
    this.viewport.attend(subject.length ? bounds(subject, 2 * MARGIN) : undefined);
  }

  dispose(): void {
    this.viewport.dispose();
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
    for (const [set, [x, y]] of labelPlaces(found, curves)) {
      const name = this.labels.appendChild(this.names.get(set) ?? label(at(sets, set).label, set));
      this.names.set(set, name);
      Object.assign(name.style, { left: `${x}px`, top: `${y}px` });
    }
  }

  private box(): Box {
    const arcs = this.edges.filter(view => view.edge.bend).flatMap(view => samples(view.curve, 40));
    return bounds([...this.drawing.nodes.flatMap(corners), ...arcs], MARGIN);
  }

  private makeDraggable(view: NodeView, pane: HTMLElement): void {
    const { node } = view;
    const behaviour = drag<SVGGElement, unknown>()
      .subject(() => node)
      .on('start', () => pane.focus({ preventScroll: true }))
      .on('drag', ({ x, y }: D3DragEvent<SVGGElement, unknown, GraphNode>) => {
        Object.assign(node, { x, y });
        view.place();
        for (const edge of this.edges) if (edge.from === node || edge.to === node) edge.place();
        this.drawHalos();
        this.viewport.hold();
      });
    select(view.element).call(behaviour);
  }
}
