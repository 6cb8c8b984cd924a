/** Plane geometry of nodes, which are pills, and edges, which are quadratic curves. */

export type Point = [x: number, y: number];

export interface Pill {
  x: number;
  y: number;
  w: number;
  h: number;
}

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export type Curve = [start: Point, control: Point, end: Point];

export const distance = (a: Point, b: Point): number => Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2);
export const centre = (pill: Pill): Point => [pill.x, pill.y];
export const radius = (pill: Pill): number => Math.min(pill.w, pill.h) / 2;

function between(a: Point, b: Point, t: number): Point {
  return [a[0] + (b[0] - a[0]) * t, a[1] + (b[1] - a[1]) * t];
}

/** How far a point lies outside a pill; negative inside. */
export function gap(pill: Pill, [x, y]: Point): number {
  const r = radius(pill);
  const dx = Math.max(0, Math.abs(x - pill.x) - pill.w / 2 + r);
  const dy = Math.max(0, Math.abs(y - pill.y) - pill.h / 2 + r);
  return Math.sqrt(dx * dx + dy * dy) - r;
}

/** Points around a pill, `pad` outside it. Each quarter turn has both its ends, so that straight sides stay straight. */
export function rim(pill: Pill, pad: number, perQuarter: number): Point[] {
  const r = radius(pill);
  return [0, 1, 2, 3].flatMap(quarter => {
    const x = pill.x + (pill.w / 2 - r) * (quarter === 0 || quarter === 3 ? 1 : -1);
    const y = pill.y + (pill.h / 2 - r) * (quarter < 2 ? 1 : -1);
    return Array.from({ length: perQuarter + 1 }, (_, i): Point => {
      const angle = ((quarter + i / perQuarter) * Math.PI) / 2;
      return [x + (r + pad) * Math.cos(angle), y + (r + pad) * Math.sin(angle)];
    });
  });
}

/** The attributes of the SVG rectangle that draws a pill, grown by `pad`. */
export function rectangle(pill: Pill, pad = 0) {
  const [width, height] = [pill.w + 2 * pad, pill.h + 2 * pad];
  return { x: pill.x - width / 2, y: pill.y - height / 2, width, height, rx: radius(pill) + pad };
}

export function corners({ x, y, w, h }: Pill): Point[] {
  return [
    [x - w / 2, y - h / 2],
    [x + w / 2, y + h / 2],
  ];
}

export function bounds(points: readonly Point[], margin: number): Box {
  const [x, y] = points[0] ?? [0, 0];
  const box = { left: x, top: y, right: x, bottom: y };
  for (const [x, y] of points) {
    box.left = Math.min(box.left, x - margin);
    box.right = Math.max(box.right, x + margin);
    box.top = Math.min(box.top, y - margin);
    box.bottom = Math.max(box.bottom, y + margin);
  }
  return box;
}

export function touches(box: Box, { x, y, w, h }: Pill): boolean {
  return x + w / 2 > box.left && x - w / 2 < box.right && y + h / 2 > box.top && y - h / 2 < box.bottom;
}

/** The curve between two centres, its control point `bend` times their distance to one side. */
export function curveBetween(from: Pill, to: Pill, bend = 0): Curve {
  const [x, y] = between(centre(from), centre(to), 0.5);
  return [centre(from), [x - bend * (to.y - from.y), y + bend * (to.x - from.x)], centre(to)];
}

function blossom([start, control, end]: Curve, s: number, t: number): Point {
  return between(between(start, control, s), between(control, end, s), t);
}

export const pointAt = (curve: Curve, t: number): Point => blossom(curve, t, t);
export const reversed = ([start, control, end]: Curve): Curve => [end, control, start];

/** Points along a curve, about `spacing` apart on all but very long ones. */
export function samples(curve: Curve, spacing: number): Point[] {
  const length = distance(curve[0], curve[1]) + distance(curve[1], curve[2]);
  const count = Math.min(100, 1 + Math.ceil(length / spacing));
  return Array.from({ length: count + 1 }, (_, i) => pointAt(curve, i / count));
}

/** What is left of a curve that starts within a pill, from where it is `pad` outside. */
export function leaving(curve: Curve, pill: Pill, pad: number): Curve {
  let [inside, outside] = [0, 1];
  for (let i = 0; i < 18; i++) {
    const t = (inside + outside) / 2;
    if (gap(pill, pointAt(curve, t)) < pad) inside = t;
    else outside = t;
  }
  return [pointAt(curve, outside), blossom(curve, outside, 1), curve[2]];
}

/** Coordinates along and across the line from one point to another, as a function that gives points. */
export function frame(origin: Point, towards: Point): (along: number, across: number) => Point {
  const angle = Math.atan2(towards[1] - origin[1], towards[0] - origin[0]);
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return (along, across) => [origin[0] + along * cos - across * sin, origin[1] + along * sin + across * cos];
}

const printed = ([x, y]: Point): string => `${x.toFixed(2)} ${y.toFixed(2)}`;

export const linePath = (points: readonly Point[]): string => `M${points.map(printed).join('L')}`;
export const curvePath = ([start, control, end]: Curve): string =>
  `M${printed(start)}Q${printed(control)} ${printed(end)}`;
