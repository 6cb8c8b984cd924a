/** A step's path, in bold, and the dotted links between nodes that no edge joins. */
import '../../style/trace.css';

import { at, type GraphNode, type Marks } from '../data';
import { setAttributes, svg } from '../dom';
import type { EdgeView } from './edge';
import { type Curve, curveBetween, curvePath, leaving, type Point, pointAt, reversed } from './geometry';

const CLEARANCE = 3; // between a link's end and its node
const PACE = { edge: 140, path: 900 }; // milliseconds, at most

/** The sign on what fails, about the origin. */
export function warning(): SVGElement {
  const triangle = 'M0 -8L8 6H-8Z';
  const parts = [svg('path', { class: 'cw-warning-rim', d: triangle }), svg('path', { d: triangle })];
  return svg('g', { class: 'cw-warning' }, ...parts, svg('path', { class: 'cw-warning-mark', d: 'M0 -3.5v4m0 3.2v.1' }));
}

export class Trace {
  /** Belongs above the edges and below the nodes. */
  readonly element = svg('g', { class: 'cw-trace' });
  private readonly signs = svg('g', {});
  private path: EdgeView[] = [];
  private links: { from: GraphNode; to: GraphNode; bend: number; line: SVGElement }[] = [];
  private fails = false;

  constructor(
    private readonly nodes: readonly GraphNode[],
    private readonly edges: readonly EdgeView[],
  ) {}

  /** The links, from centre to centre. */
  get curves(): Curve[] {
    return this.links.map(({ from, to, bend }) => curveBetween(from, to, bend));
  }

  /** Gives the nodes that it passes. The path's edges move into this layer, in their order, so nothing crosses them. */
  show(step: Marks | undefined): number[] {
    for (const { element } of this.path) {
      element.classList.remove('cw-traced');
      this.element.before(element);
    }
    this.path = step?.path?.map(place => at(this.edges, place)) ?? [];
    this.links = (step?.links ?? []).map(link => {
      const [from, to] = [at(this.nodes, link.from), at(this.nodes, link.to)];
      const line = svg('path', { class: 'cw-dotted', 'data-name': `${from.name} … ${to.name}` });
      return { from, to, bend: link.bend, line };
    });
    for (const [order, { element }] of this.path.entries()) {
      element.classList.add('cw-traced');
      element.style.setProperty('--cw-delay', `${order * Math.min(PACE.edge, PACE.path / this.path.length)}ms`);
    }
    this.fails = Boolean(step?.fails);
    this.element.classList.toggle('cw-fails', this.fails);
    const parts = [...this.path.map(view => view.element), ...this.links.map(link => link.line)];
    this.element.replaceChildren(...parts, this.signs);
    this.place();
    return [...this.path.map(view => view.edge), ...(step?.links ?? [])].flatMap(({ from, to }) => [from, to]);
  }

  place(): void {
    const middles: Point[] = this.links.map(({ from, to, bend, line }) => {
      const curve = leaving(reversed(leaving(curveBetween(from, to, bend), from, CLEARANCE)), to, CLEARANCE);
      setAttributes(line, { d: curvePath(curve) });
      return pointAt(curve, 0.5);
    });
    const central = this.path[Math.floor(this.path.length / 2)];
    if (central) middles.push(central.middle);
    const signs = this.fails ? middles : [];
    this.signs.replaceChildren(...signs.map(([x, y]) => setAttributes(warning(), { transform: `translate(${x} ${y})` })));
  }
}
