/** One drawing, the graph or some counterfactual ancestors, and a step shown on it. */
import { type D3DragEvent, drag } from 'd3-drag';
import { select } from 'd3-selection';

import { at, type Drawing, type GraphNode, type Marks } from '../data';
import { html, svg } from '../dom';
import { EdgeView } from './edge';
import { bounds, type Box, centre, corners, curveBetween, distance, type Point, samples } from './geometry';
import { halo, label, labelPlaces } from './halos';
import { NodeView } from './node';
import { regions } from './regions';
import { Trace } from './trace';
import { band, bandCorners, bandTitle } from './worlds';

const MARGIN = 36; // room for halos and their names
const SLACK = 4; // the pixels that a pointer may move before a click becomes a drag
const GLIDE = { milliseconds: 280, nodes: 100 }; // more nodes than these go to their new places at once

/** The room that a drawing takes. */
export function extent({ nodes, edges, worlds = [] }: Drawing, margin = MARGIN, links: Marks['links'] = []): Box {
  const bent = [...edges, ...links].filter(edge => edge.bend);
  const arcs = bent.flatMap(({ from, to, bend }) => samples(curveBetween(at(nodes, from), at(nodes, to), bend), 40));
  // Bands have that room inside them.
  return bounds([...nodes.flatMap(corners), ...arcs, ...worlds.flatMap(bandCorners)], worlds.length ? 12 : margin);
}

export interface SceneListener {
  /** Nodes have moved, by the reader's hand or not. */
  moved(byHand: boolean): void;
  dropped(node: GraphNode): void;
}

export class Scene {
  readonly shapes = svg('g', { class: 'cw-drawing' });
  /** Mathematics is HTML, in a layer above the shapes. */
  readonly overlay = html('div', 'cw-drawing');
  private readonly nodes: NodeView[];
  private readonly edges: EdgeView[];
  private readonly trace: Trace;
  private readonly halos = svg('g', {});
  private readonly labels = html('div');
  private readonly names = new Map<number, HTMLElement>(); // typeset once for a step, and moved on each drag
  private step?: Marks;
  private gliding?: { frame: number; ends: Map<GraphNode, Point> };

  constructor(
    readonly drawing: Drawing,
    private readonly listener: SceneListener,
  ) {
    const { nodes, edges, worlds = [] } = drawing;
    this.nodes = nodes.map(node => new NodeView(node));
    this.edges = edges.map(edge => new EdgeView(edge, at(nodes, edge.from), at(nodes, edge.to)));
    this.trace = new Trace(nodes, this.edges);
    for (const world of worlds) {
      this.shapes.append(band(world));
      this.overlay.append(bandTitle(world));
    }
    this.shapes.append(this.halos);
    for (const view of [...this.edges, this.trace, ...this.nodes]) this.shapes.append(view.element);
    for (const view of this.nodes) {
      if (view.term) this.overlay.append(view.term);
      this.makeDraggable(view);
    }
    this.overlay.append(this.labels);
    void NodeView.fitNames(this.nodes);
  }

  /** Shows a step's sets, cuts, path and clash, and fades what it is not about. Gives the box around what is left. */
  show(step: Marks | undefined): Box | undefined {
    this.step = step;
    this.names.clear();
    const members = step?.sets.flatMap(set => set.nodes) ?? [];
    const passed = this.trace.show(step);
    const within = passed.length ? [...passed, ...(step?.within ?? [])] : step?.within;
    const lit = within || members.length ? new Set([...(within ?? []), ...members]) : undefined;
    const traced = new Set(step?.path);
    const faded = (node: number) => lit !== undefined && !lit.has(node);
    // The tags of a clash face outwards, and leave the arc between its nodes in sight.
    const lowest = step?.clash?.reduce((y, use) => Math.max(y, at(this.drawing.nodes, use.node).y), -Infinity) ?? 0;
    for (const [i, view] of this.nodes.entries()) {
      const values = step?.clash?.filter(use => use.node === i).map(use => use.tex) ?? [];
      view.mark(faded(i), values, view.node.y < lowest ? 'above' : 'below');
      if (view.clash) this.overlay.append(view.clash);
    }

    const [into, outOf] = [new Set(step?.cutInto), new Set(step?.cutOutOf)];
    for (const [i, view] of this.edges.entries()) {
      const { from, to, bidirected } = view.edge;
      view.sever(into.has(to) ? 'to' : (bidirected ? into : outOf).has(from) ? 'from' : undefined);
      view.element.classList.toggle('cw-faded', passed.length ? !traced.has(i) : faded(from) || faded(to));
    }
    this.drawHalos();
    const subject = [...(lit ?? [])].flatMap(i => corners(at(this.drawing.nodes, i)));
    return subject.length ? bounds(subject, 2 * MARGIN) : undefined;
  }

  move(places: ReadonlyMap<GraphNode, Point>, byHand = false): void {
    for (const [node, [x, y]] of places) Object.assign(node, { x, y });
    for (const view of this.nodes) if (places.has(view.node)) view.place();
    for (const edge of this.edges) if (places.has(edge.from) || places.has(edge.to)) edge.place();
    this.trace.place();
    this.drawHalos();
    this.listener.moved(byHand);
  }

  /** Brings nodes to their places from where they were in another drawing, so that the eye can follow. */
  glide(from: ReadonlyMap<string, Point>): void {
    const paths = this.drawing.nodes
      .map(node => ({ node, start: from.get(node.name) ?? centre(node), end: centre(node) }))
      .filter(({ start, end }) => distance(start, end) > 1);
    if (!paths.length || this.nodes.length > GLIDE.nodes || matchMedia('(prefers-reduced-motion)').matches) return;
    const [began, ends] = [performance.now(), new Map(paths.map(({ node, end }) => [node, end]))];
    const advance = () => {
      const left = Math.max(0, 1 - (performance.now() - began) / GLIDE.milliseconds) ** 3;
      const mix = (start: number, end: number) => end + left * (start - end);
      this.move(new Map(paths.map(({ node, start, end }) => [node, [mix(start[0], end[0]), mix(start[1], end[1])]])));
      this.gliding = left ? { frame: requestAnimationFrame(advance), ends } : undefined;
    };
    advance();
  }

  /** Ends a glide at once. */
  settle(): void {
    const { gliding } = this;
    if (!gliding) return;
    this.gliding = undefined;
    cancelAnimationFrame(gliding.frame);
    this.move(gliding.ends);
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
    const curves = [...links.map(link => link.curve), ...this.trace.curves];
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
    let dragging = false;
    const behaviour = drag<SVGGElement, unknown>()
      .subject(() => node)
      .clickDistance(SLACK)
      .on('start', () => view.element.closest<HTMLElement>('.cw-pane')?.focus({ preventScroll: true }))
      .on('drag', ({ x, y }: D3DragEvent<SVGGElement, unknown, GraphNode>) => {
        dragging ||= distance([x, y], centre(node)) * (view.element.getCTM()?.a ?? 1) > SLACK;
        if (!dragging) return;
        this.settle();
        this.move(new Map([[node, [x, y]]]), true);
      })
      .on('end', () => {
        if (dragging) this.listener.dropped(node);
        dragging = false;
      });
    select(view.element).call(behaviour);
  }
}
