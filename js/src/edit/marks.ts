/** What the editor draws on the graph: the selection, a node's handles, an edge being drawn, and a refused cycle. */
import type { Drawing } from '../data';
import { svg } from '../dom';
import { EdgeView } from '../graph/edge';
import { curvePath, gap, leaving, type Point, rectangle, reversed } from '../graph/geometry';
import { curveOf, edgeFor, type Item, nodeNamed } from './places';
import type { Link } from './session';

/** The paths of icons, in a box of 14 by 14. */
export const ICONS = {
  arrow: 'M2 7h10M8.5 3.5L12 7l-3.5 3.5',
  arc: 'M2 10Q7 0 12 10M1.4 6.6L2 10l3-1.6M12.6 6.6L12 10L9 8.4',
};

/** A glow around a node or along an edge. */
export function glow(drawing: Drawing, item: Item | undefined, className: string): SVGElement[] {
  if (typeof item !== 'object') {
    const node = nodeNamed(drawing, item);
    return node ? [svg('rect', { ...rectangle(node, 3), class: `cw-glow ${className}`, 'data-name': node.name })] : [];
  }
  const [edge, ends] = [edgeFor(drawing, item), drawing.nodes];
  const [from, to] = edge ? [ends[edge.from], ends[edge.to]] : [];
  if (!edge || !from || !to) return [];
  const line = leaving(reversed(leaving(curveOf(drawing, edge), from, 5)), to, 5);
  return [svg('path', { d: curvePath(line), class: `cw-glow ${className}` })];
}

/** An edge that the graph does not have, to a node or to a point. */
export function draft(drawing: Drawing, tail: string, head: string | Point, bidirected: boolean): SVGElement[] {
  const from = nodeNamed(drawing, tail);
  const to = typeof head === 'string' ? nodeNamed(drawing, head) : { name: '', x: head[0], y: head[1], w: 1, h: 1 };
  if (!from || !to || gap(from, [to.x, to.y]) < 12) return [];
  const bend = bidirected ? (to.x < from.x ? 0.4 : -0.4) : 0;
  return [sketch(new EdgeView({ from: 0, to: 0, bidirected, bend }, from, to), 'cw-draft')];
}

/** A cycle's nodes and arrows, with the refused arrow that would close it. */
export function cycle(drawing: Drawing, names: readonly string[]): SVGElement[] {
  return names.flatMap((name, i) => {
    const link: Link = { from: name, to: names[(i + 1) % names.length] ?? name, bidirected: false };
    const [from, to] = [nodeNamed(drawing, link.from), nodeNamed(drawing, link.to)];
    const marks = [...glow(drawing, name, 'cw-cycle'), ...glow(drawing, link, 'cw-cycle')];
    if (!from || !to || edgeFor(drawing, link)) return marks;
    const refused = new EdgeView({ from: 0, to: 0, bend: to.x < from.x ? -0.45 : 0.45, dropped: true }, from, to);
    return [...marks, sketch(refused, 'cw-refused')];
  });
}

function sketch({ element }: EdgeView, className: string): SVGElement {
  element.classList.remove('cw-edge');
  element.classList.add(className);
  return element;
}

/** The two knobs that edges are drawn from. They keep their size at any zoom. */
export function handles(drawing: Drawing, item: Item | undefined, zoom: number): SVGElement[] {
  const node = nodeNamed(drawing, item);
  if (!node) return [];
  const reach = (node.h / 2 + 9 / zoom) * Math.SQRT1_2;
  return [false, true].map(bidirected => {
    const [x, y] = [node.x + (node.w - node.h) / 2 + reach, node.y + (bidirected ? -reach : reach)];
    return svg(
      'g',
      {
        class: 'cw-handle',
        transform: `translate(${x} ${y}) scale(${1 / zoom})`,
        'data-from': node.name,
        'data-kind': bidirected ? 'bidirected' : 'directed',
      },
      svg('title', {}, `Drag to another variable to draw ${bidirected ? 'a hidden common cause' : 'an arrow'}`),
      svg('circle', { r: 9 }),
      svg('path', { d: bidirected ? ICONS.arc : ICONS.arrow, transform: 'scale(0.85) translate(-7 -7)' }),
    );
  });
}
