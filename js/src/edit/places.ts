/** What is where in a drawing. */
import { at, type Drawing, type GraphEdge, type GraphNode } from '../data';
import { type Curve, curveBetween, distance, gap, type Pill, type Point, samples } from '../graph/geometry';
import type { Link } from './session';

/** A node, by its name, or an edge. Names outlast an edit, where places in a list do not. */
export type Item = string | Link;

export const NEW_NODE = { w: 40, h: 40 };
const APART = 6;

export function nodeNamed({ nodes }: Drawing, item: Item | undefined): GraphNode | undefined {
  return nodes.find(node => node.name === item);
}

export function linkOf({ nodes }: Drawing, { from, to, bidirected = false }: GraphEdge): Link {
  return { from: at(nodes, from).name, to: at(nodes, to).name, bidirected };
}

export function sameLink(a: Link, b: Link): boolean {
  const joins = (from: string, to: string) => a.from === from && a.to === to;
  return a.bidirected === b.bidirected && (joins(b.from, b.to) || (a.bidirected && joins(b.to, b.from)));
}

export function edgeFor(drawing: Drawing, link: Link): GraphEdge | undefined {
  return drawing.edges.find(edge => sameLink(linkOf(drawing, edge), link));
}

export function curveOf({ nodes }: Drawing, { from, to, bend }: GraphEdge): Curve {
  return curveBetween(at(nodes, from), at(nodes, to), bend);
}

function nearest<Thing>(things: readonly Thing[], away: (thing: Thing) => number, reach: number): Thing | undefined {
  let found: Thing | undefined;
  for (const thing of things) {
    const far = away(thing);
    if (far < reach) [found, reach] = [thing, far];
  }
  return found;
}

export function nodeAt({ nodes }: Drawing, point: Point, reach: number): GraphNode | undefined {
  return nearest(nodes, node => gap(node, point), reach);
}

export function itemAt(drawing: Drawing, point: Point, reach: number): Item | undefined {
  const node = nodeAt(drawing, point, 1);
  if (node) return node.name;
  const away = (edge: GraphEdge) => Math.min(...samples(curveOf(drawing, edge), 6).map(p => distance(p, point)));
  const edge = nearest(drawing.edges, away, reach);
  return edge && linkOf(drawing, edge);
}

/** The nearest whole-numbered place at which a pill is clear of the other nodes. */
export function clearSpot({ nodes }: Drawing, pill: Pill): Point {
  const others = nodes.filter(node => node !== pill);
  for (let turn = 0; ; turn++) {
    const [reach, angle] = [4 * Math.sqrt(turn), 2.39996 * turn];
    const [x, y] = [Math.round(pill.x + reach * Math.cos(angle)), Math.round(pill.y + reach * Math.sin(angle))];
    const crowds = (node: Pill) =>
      Math.abs(node.x - x) < (node.w + pill.w) / 2 + APART && Math.abs(node.y - y) < (node.h + pill.h) / 2 + APART;
    if (!others.some(crowds)) return [x, y];
  }
}

/** Shifts a new drawing as a whole, so that most of its nodes are as near as can be to where they were. */
export function align(drawing: Drawing, before: ReadonlyMap<string, Point>): void {
  for (const [index, axis] of (['x', 'y'] as const).entries()) {
    const shifts = drawing.nodes.flatMap(node => {
      const old = before.get(node.name);
      return old ? [Math.round(at(old, index) - node[axis])] : [];
    });
    const shift = shifts.includes(0) ? 0 : (shifts.sort((a, b) => a - b)[shifts.length >> 1] ?? 0);
    for (const node of drawing.nodes) node[axis] += shift;
  }
}
