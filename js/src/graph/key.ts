/** What the picture means, in a key to its marks and in words for screen readers. */
import { at, type Drawing, type Marks } from '../data';
import { html, svg } from '../dom';
import { cross } from './edge';
import { outline } from './node';
import { warning } from './trace';

const SPOKEN = 60; // the most names or edges that are read out

function entry(name: string, mark: SVGElement, className = ''): HTMLElement {
  return html('span', className, svg('svg', { viewBox: '-9 -8 18 16', 'aria-hidden': 'true' }, mark), name);
}

function arc(): SVGElement {
  return svg('g', { class: 'cw-bidirected' }, svg('path', { class: 'cw-line', d: 'M-8 4Q0 -8 8 4' }));
}

/** The graph's key and that of the ancestries, in one place. The style sheet shows the one in use. */
export function key(graph: Drawing, ancestries: readonly Drawing[]): HTMLElement {
  const ancestryKey = html('div', 'cw-key cw-key-ancestry');
  if (ancestries.some(({ edges }) => edges.some(edge => edge.bidirected))) {
    ancestryKey.append(entry('shared noise', arc()));
  }
  const clashing = svg('g', { class: 'cw-clashing' }, outline({ w: 13, h: 13 }, {}));
  if (ancestries.length) ancestryKey.append(entry('values that clash', clashing, 'cw-key-clash'));
  return html('div', 'cw-keys', graphKey(graph), ancestryKey);
}

/** The key to the marks that this drawing uses. That for a cut edge shows only while there is one. */
function graphKey({ nodes, edges }: Drawing): HTMLElement {
  const size = { w: 13, h: 13 };
  const roles = (['treatment', 'outcome', 'evidence'] as const).filter(role => nodes.some(node => node.role === role));
  const element = html('div', 'cw-key', ...roles.map(role => entry(role, outline(size, { role }))));
  if (nodes.some(node => node.latent)) element.append(entry('unmeasured', outline(size, { latent: true })));
  if (edges.some(edge => edge.bidirected)) element.append(entry('hidden cause', arc()));
  if (edges.some(edge => edge.dropped)) element.append(entry('assumed absent', cross()));
  element.append(entry('no edge', svg('path', { class: 'cw-dotted', d: 'M-6 0h13' }), 'cw-key-link'));
  element.append(entry('at fault', warning(), 'cw-key-fails'));
  element.append(entry('cut', svg('path', { class: 'cw-slashes', d: 'M-5 5l4 -10M1 5l4 -10' }), 'cw-key-cut'));
  return element;
}

function spoken(items: readonly string[]): string {
  return items.slice(0, SPOKEN).join(', ') + (items.length > SPOKEN ? ` and ${items.length - SPOKEN} more` : '');
}

export function describeGraph(title: string, { nodes, edges }: Drawing): string {
  const links = edges.filter(edge => !edge.dropped).map(
    edge =>
      `${at(nodes, edge.from).name} ${edge.bidirected ? 'is confounded with' : 'causes'} ${at(nodes, edge.to).name}`,
  );
  return `${title}: ${spoken(nodes.map(node => node.name))}. ${spoken(links)}`;
}

export function describeSets({ nodes, edges }: Drawing, step: Marks | undefined): string {
  const sets = (step?.sets ?? []).filter(set => set.nodes.length).slice(0, SPOKEN);
  const plain = (tex: string) => tex.replace(/\\[a-z]+|[{}_]/gi, '');
  const names = (members: number[]) => spoken(members.map(i => at(nodes, i).name));
  const pairs = [...(step?.path ?? []).map(place => at(edges, place)), ...(step?.links ?? [])];
  const traced = spoken(pairs.map(({ from, to }) => `${at(nodes, from).name} to ${at(nodes, to).name}`));
  const said = sets.map(set => `${plain(set.label) || 'Marked'}: ${names(set.nodes)}.`);
  return [...said, ...(traced ? [`${step?.fails ? 'At fault' : 'Traced'}: ${traced}.`] : [])].join(' ');
}
