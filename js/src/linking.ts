/** Pointing at a term lights its nodes, and pointing at a node lights its terms. Terms carry their nodes' numbers. */
import '../style/linking.css';

import type { ViewData } from './data';
import { IN_FORMULA } from './graph/opening';

const LINKED = 'cw-linked';
const TERM = '.katex-html [data-nodes]';
const RESPONSE = /^\\htmlData\{nodes=(\d+)(?:,responses=([\d.]+))?\}/;

/** A node as drawn: its variable's number and, among counterfactual ancestors, which response of it this is. */
interface Drawn {
  element: Element;
  variable: number;
  response?: string;
}

export function link(card: HTMLElement, data: ViewData): void {
  if (!data.answer) return;
  const variables = new Map(data.graph.nodes.map(({ name }, variable) => [name, { variable }]));
  const responses = new Map<string, Omit<Drawn, 'element'>>();
  for (const { name, tex = '' } of data.answer.ancestries?.flatMap(drawing => drawing.nodes) ?? []) {
    const [, variable, response] = RESPONSE.exec(tex) ?? [];
    if (variable) responses.set(name, { variable: Number(variable), response });
  }

  // A remedy's preview has a formula and a drawing of its own.
  const realm = (element: Element) => element.closest('.cw-preview') ?? card;
  const within = <Found extends Element>(root: Element, selector: string) =>
    [...root.querySelectorAll<Found>(selector)].filter(each => realm(each) === root);
  const termsIn = (root: Element) => within<HTMLElement>(root, TERM).filter(term => !term.closest('.cw-pane'));
  const nodesIn = (root: Element): Drawn[] => {
    const known = root === card && card.querySelector('.cw-on-ancestry') ? responses : variables;
    return within<SVGElement>(root, '.cw-node[data-name]').flatMap(element => {
      const node = known.get(element.dataset.name ?? '');
      return node ? [{ element, ...node }] : [];
    });
  };

  let source: Element | undefined;
  let lit: Element[] = [];
  const light = (next: Element | undefined) => {
    if (next === source) return;
    source = next;
    for (const element of lit) element.classList.remove(LINKED);
    lit = next ? [next, ...partners(next)] : [];
    for (const element of lit) element.classList.add(LINKED);
  };
  const partners = (element: Element): Element[] => {
    const nodes = nodesIn(realm(element));
    const about = matcher(nodes);
    if (element instanceof HTMLElement) return nodes.filter(about(element)).map(node => node.element);
    const node = nodes.find(each => each.element === element);
    return node ? termsIn(realm(element)).filter(term => about(term)(node)) : [];
  };
  const pointedAt = ({ target }: Event) =>
    (target instanceof Element && target.closest(`${TERM}, .cw-node[data-name]`)) || undefined;

  card.addEventListener('pointerover', event => light(pointedAt(event)));
  card.addEventListener('pointerleave', () => light(undefined));
  card.addEventListener('focusout', () => light(undefined));
  card.addEventListener('focusin', event => {
    const { target } = event;
    const entered = target instanceof Element && target.matches('.cw-equation:focus-visible');
    const next = entered ? target.querySelector(TERM) : pointedAt(event);
    if (next) light(next);
  });
  // The focus stays on the equation, since KaTeX hides its terms from screen readers in favour of its MathML.
  const walk = (event: KeyboardEvent) => {
    const { target, key } = event;
    const by = key === 'ArrowRight' ? 1 : key === 'ArrowLeft' ? -1 : 0;
    if (!by || !(target instanceof Element) || !target.matches('.cw-equation')) return;
    const terms = [...(target.closest('.cw-step') ?? target).querySelectorAll(TERM)];
    const next = terms[source && terms.includes(source) ? terms.indexOf(source) + by : 0];
    if (!next) return;
    event.preventDefault();
    light(next);
    next.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  };
  card.addEventListener('keydown', walk, { capture: true });

  const named = [...(data.answer.equation ?? '').matchAll(/\\htmlData\{nodes=([\d -]+)/g)].map(([, nodes]) => nodes);
  const inFormula = listed(named.join(' '));
  for (const { element, variable } of nodesIn(card)) element.classList.toggle(IN_FORMULA, inFormula(variable));
}

/** Whether a number is in a list such as "0-2 5". */
function listed(list = ''): (number: number) => boolean {
  const runs = (list.match(/\S+/g) ?? []).map(run => run.split('-').map(Number));
  return number => runs.some(([first = NaN, last = first]) => first <= number && number <= last);
}

/** Whether a term is about a node. A response that is not drawn stands for all those of its variable that are. */
function matcher(nodes: readonly Drawn[]): (term: HTMLElement) => (node: Drawn) => boolean {
  const drawn = new Set(nodes.flatMap(node => node.response ?? []));
  return ({ dataset }) => {
    const named = drawn.size ? dataset.responses?.split(' ') : undefined;
    if (!named) {
      const has = listed(dataset.nodes);
      return node => has(node.variable);
    }
    const loose = new Set(named.filter(response => !drawn.has(response)).map(response => parseInt(response)));
    return node => loose.has(node.variable) || named.includes(node.response ?? '');
  };
}
