/** Regions drawn as halos, each with its set's name on its border. */
import { at } from '../data';
import { colour, html, svg } from '../dom';
import { math } from '../math';
import type { Curve, Point } from './geometry';
import { bounds, corners, curvePath, distance, gap, linePath, rectangle, rim, samples } from './geometry';
import type { Region } from './regions';

const BORDER = 1.3;
const OUTSET = 7; // from a border to the centre of its label
const FREE = 26; // a label this far from everything is as well placed as any
const MOST_LABELS = 60;

let masks = 0;

export function halo(region: Region): SVGGElement {
  const element = colour(svg('g', { class: 'cw-halo' }), region.set);
  // Two tints would mix into a colour that neither set has.
  if (region.nested) element.classList.add('cw-nested');
  if (region.hull) {
    element.append(svg('path', { class: 'cw-hull', d: `${linePath(region.hull)}Z` }));
    return element;
  }
  // A mask gives the union of the parts one border and one even tint, and leaves a hole for any stranger.
  const { left, top, right, bottom } = region.box;
  const area = { x: left, y: top, width: right - left, height: bottom - top };
  const id = `cw-mask-${++masks}`;
  const holes = svg('g', { fill: 'black' });
  for (const stranger of region.strangers) holes.append(svg('rect', rectangle(stranger, 2)));
  const layers = [union(region, BORDER / 2, 'cw-mask-border'), union(region, -BORDER / 2, 'cw-mask-tint'), holes];
  element.append(
    svg('mask', { id, maskUnits: 'userSpaceOnUse', ...area }, ...layers),
    ...(region.nested ? [union(region, 0, 'cw-backing')] : []),
    svg('rect', { ...area, fill: 'currentColor', mask: `url(#${id})` }),
  );
  return element;
}

function union({ members, bands, pad }: Region, grow: number, className: string): SVGGElement {
  const group = svg('g', { class: className });
  for (const member of members) group.append(svg('rect', rectangle(member, pad + grow)));
  for (const { curve, core } of bands) {
    group.append(svg('path', { d: curvePath(curve), 'stroke-width': 2 * (core + pad + grow) }));
  }
  return group;
}

export function label(tex: string, set: number): HTMLElement {
  return colour(html('span', 'cw-label', math(tex)), set);
}

/** For each region, by its set, the place on its border that is freest of edges, nodes and other names. */
export function labelPlaces(regions: readonly Region[], edges: readonly Curve[]): Map<number, Point> {
  const places = new Map<number, Point>();
  for (const region of regions.slice(-MOST_LABELS)) {
    const { members, strangers, pad, hull } = region;
    const hosts = [...members].sort((a, b) => a.y - b.y || a.x - b.x).slice(0, 4);
    const near = bounds(hosts.flatMap(corners), pad + 30);
    const passing = edges.filter(curve => {
      const box = bounds(curve, 0);
      return box.right > near.left && box.left < near.right && box.bottom > near.top && box.top < near.bottom;
    });
    const matters = (point: Point) => hosts.some(host => gap(host, point) < pad + OUTSET + FREE);
    const crowd = passing.flatMap(curve => samples(curve, 8).filter(matters));
    const freedom = (point: Point): number => {
      let free = FREE;
      for (const other of crowd) free = Math.min(free, distance(point, other));
      for (const other of places.values()) free = Math.min(free, distance(point, other) - 20);
      for (const member of members) free = Math.min(free, FREE + 4 * (gap(member, point) - pad - OUTSET));
      for (const stranger of strangers) free = Math.min(free, gap(stranger, point) - 10);
      return free - 0.02 * (point[1] - near.top) - 0.008 * (point[0] - near.left); // upper left, given the choice
    };
    const onBorder = (point: Point) => !hull || hull.some(corner => distance(corner, point) < OUTSET + 4);
    const around = hosts.flatMap(host => rim(host, pad + OUTSET, 3));
    const candidates = around.some(onBorder) ? around.filter(onBorder) : around;
    const scores = candidates.map(freedom);
    places.set(region.set, at(candidates, scores.indexOf(Math.max(...scores))));
  }
  return places;
}
