/** The part of a large drawing on which its pane opens. */
import { bounds, type Box, centre, corners, distance, type Pill } from './geometry';

const MARGIN = 24;
const ROOMY = 0.85; // the scale to open at, where the query's nodes allow it
const ROLES = ['.cw-treatment', '.cw-outcome', '.cw-evidence'];

/** The class of the nodes that the answer's formula names. */
export const IN_FORMULA = 'cw-in-formula';

/**
 * A box of the pane's shape, no smaller in scale than `legible`. It holds the first treatment and then whatever else
 * fits, nearest first: treatments, outcomes, evidence, and the formula's variables. Without a query there is none.
 */
export function askedPart(pane: HTMLElement, content: Box, legible: number): Box | undefined {
  const groups = [...ROLES, `.${IN_FORMULA}`].map(selector => [...pane.querySelectorAll(selector)].flatMap(pill));
  const [first] = groups.flat();
  if (!first) return undefined;
  const scale = (box: Box) =>
    Math.min(pane.clientWidth / (box.right - box.left), pane.clientHeight / (box.bottom - box.top));
  const away = (node: Pill) => distance(centre(node), centre(first));
  let held = bounds(corners(first), 0);
  const padded = (box: Box, ...nodes: Pill[]) => bounds([...diagonal(box), ...nodes.flatMap(corners)], MARGIN);
  for (const node of groups.flatMap(group => group.sort((a, b) => away(a) - away(b)))) {
    if (scale(padded(held, node)) >= legible) held = bounds([...diagonal(held), ...corners(node)], 0);
  }
  const k = Math.min(ROOMY, scale(padded(held)));
  const [left, right] = span(held.left, held.right, content.left, content.right, pane.clientWidth / k);
  const [top, bottom] = span(held.top, held.bottom, content.top, content.bottom, pane.clientHeight / k);
  return { left, top, right, bottom };
}

const diagonal = ({ left, top, right, bottom }: Box): [number, number][] => [
  [left, top],
  [right, bottom],
];

/** An interval of a given length about `low` and `high`, moved so as to waste no room beyond `least` and `most`. */
function span(low: number, high: number, least: number, most: number, length: number): [number, number] {
  const centred = (low + high - length) / 2;
  const start = most - least < length ? (least + most - length) / 2 : Math.max(least, Math.min(most - length, centred));
  return [start, start + length];
}

function pill(part: Element): Pill[] {
  const node = part.closest<SVGGElement>('.cw-node');
  const [place, outline] = [node?.transform.baseVal[0]?.matrix, node?.querySelector<SVGRectElement>('.cw-shape rect')];
  if (!place || !outline) return [];
  return [{ x: place.e, y: place.f, w: outline.width.baseVal.value, h: outline.height.baseVal.value }];
}
