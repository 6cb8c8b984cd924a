/** The drawing of one node. */
import type { GraphNode } from '../data';
import { html, setAttributes, svg } from '../dom';
import { math } from '../math';
import { type Pill, rectangle } from './geometry';

const LINE_HEIGHT = 19;
const FONT_SIZE = 16;
const FONT = `italic ${FONT_SIZE}px KaTeX_Main, "Times New Roman", serif`; // as in the style sheet

/** A node's outline, about the origin. An outcome has a second ring. */
export function outline(size: Pick<Pill, 'w' | 'h'>, kind: Pick<GraphNode, 'role' | 'latent'>): SVGGElement {
  const pill = { x: 0, y: 0, w: size.w, h: size.h };
  const shape = svg('g', { class: `cw-shape${kind.latent ? ' cw-latent' : ''}` }, svg('rect', rectangle(pill)));
  if (kind.role) shape.classList.add(`cw-${kind.role}`);
  if (kind.role === 'outcome') shape.append(svg('rect', rectangle(pill, -2.6)));
  return shape;
}

export class NodeView {
  readonly element: SVGGElement;
  /** A response's name, and the values at which it clashes. Both belong in the layer of mathematics. */
  readonly term?: HTMLElement;
  clash?: HTMLElement;
  private clashSide = 1;
  private readonly text: SVGTextElement;
  private readonly lines: string[];

  constructor(readonly node: GraphNode) {
    if (node.tex !== undefined) this.term = html('div', 'cw-term', math(node.tex));
    this.lines = this.term ? [] : (node.lines ?? [node.name]);
    const top = 5 - (LINE_HEIGHT * (this.lines.length - 1)) / 2;
    this.text = svg('text', {});
    for (const [i, line] of this.lines.entries())
      this.text.append(svg('tspan', { x: 0, y: top + i * LINE_HEIGHT }, line));
    const title = svg('title', {}, [node.name, node.latent && 'unmeasured', node.role].filter(Boolean).join(', '));
    this.element = svg('g', { class: 'cw-node', 'data-name': node.name }, title, outline(node, node), this.text);
    this.place();
  }

  /** The height of the middle of the clash's tag. */
  get clashY(): number {
    return this.node.y + this.clashSide * (this.node.h / 2 + 5);
  }

  mark(faded: boolean, clashing: readonly string[], side: 'above' | 'below'): void {
    this.clashSide = side === 'above' ? -1 : 1;
    for (const element of [this.element, this.term]) element?.classList.toggle('cw-faded', faded);
    this.element.classList.toggle('cw-clashing', clashing.length > 0);
    this.clash?.remove();
    this.clash = clashing.length ? html('div', 'cw-clash', math(clashing.join(',\\ '))) : undefined;
    if (this.clash) this.place();
  }

  place(): void {
    const { x, y } = this.node;
    setAttributes(this.element, { transform: `translate(${x} ${y})` });
    if (this.term) Object.assign(this.term.style, { left: `${x}px`, top: `${y}px` });
    if (this.clash) Object.assign(this.clash.style, { left: `${x}px`, top: `${this.clashY}px` });
  }

  /** Pills are sized without the browser's fonts, so a name that comes out too wide is set smaller. */
  static async fitNames(views: readonly NodeView[]): Promise<void> {
    await Promise.allSettled([document.fonts.load(FONT)]);
    if (views.some(view => view.term)) await document.fonts.ready;
    const terms = views.flatMap(({ node, term }) => (term ? [{ term, fit: (node.w - 12) / term.offsetWidth }] : []));
    for (const { term, fit } of terms) if (fit < 1) term.style.scale = String(fit);
    const ruler = document.createElement('canvas').getContext('2d');
    if (!ruler) return;
    ruler.font = FONT;
    for (const { node, lines, text } of views) {
      const width = lines.reduce((widest, line) => Math.max(widest, ruler.measureText(line).width), 0);
      const room = node.w - (lines.length > 1 ? 20 : 12);
      if (width > room) text.style.fontSize = `${(FONT_SIZE * room) / width}px`;
    }
  }
}
