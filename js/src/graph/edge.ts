/** The drawing of one edge. Arrowheads are paths of their own, since markers need ids and take no colour. */
import type { GraphEdge, GraphNode } from '../data';
import { setAttributes, svg } from '../dom';
import {
  type Curve,
  curveBetween,
  curvePath,
  distance,
  frame,
  leaving,
  linePath,
  type Pill,
  type Point,
  pointAt,
  reversed,
} from './geometry';

const CLEARANCE = 2; // between an edge's end and its node
const HEAD = 10;
const SHAFT = CLEARANCE + 0.6 * HEAD; // between a line's end and the node that it points at

/** Which end of an edge a step severs. */
export type Cut = 'from' | 'to' | undefined;

export class EdgeView {
  readonly element: SVGGElement;
  private readonly line = svg('path', { class: 'cw-line' });
  private readonly heads = svg('path', { class: 'cw-heads' });
  private readonly slashes = svg('path', { class: 'cw-slashes' });
  private readonly cross?: SVGElement;
  private cut: Cut;

  constructor(
    readonly edge: GraphEdge,
    readonly from: GraphNode,
    readonly to: GraphNode,
  ) {
    const name = `${from.name} ${edge.bidirected ? '<->' : '->'} ${to.name}`;
    const attributes = { class: `cw-edge${edge.bidirected ? ' cw-bidirected' : ''}`, 'data-name': name };
    this.element = svg('g', attributes, this.line, this.heads, this.slashes);
    this.element.classList.toggle('cw-dropped', Boolean(edge.dropped));
    if (edge.dropped) this.cross = this.element.appendChild(cross());
    this.place();
  }

  /** From centre to centre. */
  get curve(): Curve {
    return curveBetween(this.from, this.to, this.edge.bend);
  }

  /** The middle of the part that is drawn. */
  get middle(): Point {
    return pointAt(this.shaft, 0.5);
  }

  private get shaft(): Curve {
    const started = leaving(this.curve, this.from, this.edge.bidirected ? SHAFT : 0);
    return leaving(reversed(started), this.to, SHAFT);
  }

  sever(cut: Cut): void {
    if (cut === this.cut) return;
    this.cut = cut;
    this.element.classList.toggle('cw-cut', cut !== undefined);
    this.place();
  }

  place(): void {
    const [forth, back] = [this.curve, reversed(this.curve)];
    const line = this.shaft;
    setAttributes(this.line, { d: curvePath(line) });
    setAttributes(this.heads, { d: head(back, this.to) + (this.edge.bidirected ? head(forth, this.from) : '') });
    if (this.cross) setAttributes(this.cross, { transform: `translate(${this.middle.join(' ')})` });
    const reach = Math.min(32, distance(line[0], line[2]) / 2 + SHAFT);
    const cutEnd = this.cut && (this.cut === 'to' ? leaving(back, this.to, reach) : leaving(forth, this.from, reach));
    setAttributes(this.slashes, { d: cutEnd ? slashes(cutEnd) : '' });
  }
}

/** The mark that strikes an edge out, about the origin. */
export function cross(): SVGElement {
  return svg('path', { class: 'cw-cross', d: 'M-6 -6L6 6M-6 6L6 -6' });
}

/** The arrowhead that points at the pill where a curve starts. */
function head(curve: Curve, pill: Pill): string {
  const point = frame(leaving(curve, pill, CLEARANCE)[0], leaving(curve, pill, CLEARANCE + 0.7 * HEAD)[0]);
  return `${linePath([point(0, 0), point(HEAD, 3.7), point(0.76 * HEAD, 0), point(HEAD, -3.7)])}Z`;
}

/** Two strokes across the start of a curve. */
function slashes([start, control]: Curve): string {
  const point = frame(start, control);
  return [-2.5, 2.5].map(along => linePath([point(along - 2, 6), point(along + 2, -6)])).join('');
}
