/**
 * The regions that a step's sets cover. A region is the rounded hull of its members where that keeps clear of every
 * other node. Otherwise it is the members, joined by bands that pass between the others.
 */
import { polygonContains, polygonHull } from 'd3-polygon';

import type { Box, Curve, Pill, Point } from './geometry';
import { bounds, centre, corners, curveBetween, distance, gap, radius, rim, samples, touches } from './geometry';

const PAD = 8; // around a member
const RING = 8; // more for each set that lies inside
const CLEARANCE = 3; // from a node that is no member
const THINNEST = 5; // half the width of a band
const REACH = 260; // the longest band that follows no edge

export interface Link {
  from: Pill;
  to: Pill;
  curve: Curve;
  bent?: boolean;
}

/** Its half width is `core` plus the pad of the region that it is in. */
interface Band {
  curve: Curve;
  core: number;
}

export interface Region {
  set: number;
  members: Pill[];
  /** The other nodes that lie near. */
  strangers: Pill[];
  pad: number;
  box: Box;
  /** Whether it lies wholly within another region. */
  nested?: true;
  hull?: Point[];
  bands: Band[];
}

/** A region for each set that has members, the smallest first. Sets that share a node get different pads. */
export function regions(sets: readonly Pill[][], nodes: readonly Pill[], links: readonly Link[]): Region[] {
  const found: Region[] = [];
  const outermost = new Map<Pill, Region>();
  const bySize = [...sets.entries()].filter(([, members]) => members.length).sort((a, b) => a[1].length - b[1].length);
  for (const [set, members] of bySize) {
    const inside = new Set(members);
    const met = [...new Set(members.flatMap(member => outermost.get(member) ?? []))];
    const pad = met.reduce((widest, region) => Math.max(widest, region.pad + RING), PAD);
    const own = links.filter(link => inside.has(link.from) && inside.has(link.to));
    const box = bounds([...members.flatMap(corners), ...own.flatMap(link => link.curve)], pad + 40);
    const strangers = nodes.filter(node => !inside.has(node) && touches(box, node));
    const region: Region = { set, members, strangers, pad, box, bands: [] };

    const nested = met.filter(inner => inner.members.every(member => inside.has(member)));
    for (const inner of nested) inner.nested = true;
    const inherited = nested.flatMap(inner => [...inner.bands, ...hullBands(inner)]);
    // A small set takes in its arcs too, where it can, so that they do not run along its border.
    const arcs = members.length > 8 ? [] : own.filter(link => link.bent).map(({ curve }) => ({ curve, core: -2 }));
    region.hull =
      (arcs.length ? clearHull(region, [...inherited, ...arcs]) : undefined) ?? clearHull(region, inherited);
    if (!region.hull) region.bands = [...inherited, ...spanningBands(region, own)];
    for (const member of members) outermost.set(member, region);
    found.push(region);
  }
  return found;
}

function clearHull({ members, strangers, pad }: Region, bands: readonly Band[]): Point[] | undefined {
  const discs = bands.flatMap(({ curve, core }) =>
    samples(curve, curve[0] === curve[1] ? Infinity : 6).flatMap(([x, y]) => rim({ x, y, w: 0, h: 0 }, core + pad, 6)),
  );
  const hull = polygonHull([...members.flatMap(member => rim(member, pad, members.length > 100 ? 4 : 12)), ...discs]);
  if (!hull) return undefined;
  const meets = (node: Pill) =>
    rim(node, CLEARANCE, 4).some(point => polygonContains(hull, point)) ||
    hull.some(point => gap(node, point) < CLEARANCE);
  return strangers.some(meets) ? undefined : hull;
}

/** Bands along the sides of an inner set's hull, so that the set around it holds it whole. */
function hullBands({ hull = [], members, pad }: Region): Band[] {
  if (members.length === 1) return [];
  return hull.map((start, i) => ({ curve: [start, start, hull.at(i - 1) ?? start], core: -pad }));
}

/** Kruskal's forest over the members' edges and the short straight lines between them, wherever a band fits. */
function spanningBands({ members, strangers, pad }: Region, edges: readonly Link[]): Band[] {
  const straight = members.flatMap((from, i) =>
    members
      .slice(0, i)
      .filter(to => Math.abs(from.y - to.y) < REACH && gap(from, centre(to)) < REACH)
      .map(to => ({ from, to, curve: curveBetween(from, to) })),
  );
  const length = ({ curve }: Link) => distance(curve[0], curve[1]) + distance(curve[1], curve[2]);
  const shortestFirst = (links: readonly Link[]) => [...links].sort((a, b) => length(a) - length(b));
  const trees = new Map(members.map(member => [member, [member]]));
  const bands: Band[] = [];
  for (const { from, to, curve } of [...shortestFirst(edges), ...shortestFirst(straight)]) {
    const [small = [], large = []] = [trees.get(from), trees.get(to)].sort(
      (a, b) => (a?.length ?? 0) - (b?.length ?? 0),
    );
    if (small === large) continue;
    const widest = 0.25 * Math.min(radius(from), radius(to), 20) + pad;
    const half = Math.min(widest, room(curve, strangers, widest + CLEARANCE) - CLEARANCE);
    if (half < THINNEST) continue;
    bands.push({ curve, core: half - pad });
    for (const member of small) {
      large.push(member);
      trees.set(member, large);
    }
  }
  return bands;
}

/** How near a curve comes to any of the pills, up to a limit. */
function room(curve: Curve, pills: readonly Pill[], limit: number): number {
  const box = bounds(curve, limit);
  const near = pills.filter(pill => touches(box, pill));
  const points = near.length ? samples(curve, 8) : [];
  let least = limit;
  for (const pill of near) {
    for (const point of points) least = Math.min(least, gap(pill, point));
    if (least <= 0) break;
  }
  return least;
}
