/** The drawing of one node. */
import type { GraphNode } from '../data';
import { setAttributes, svg } from '../dom';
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
  private readonly text: SVGTextElement;
  private readonly lines: string[];

  constructor(readonly node: GraphNode) {
    this.lines = node.lines ?? [node.name];
    const top = 5 - (LINE_HEIGHT * (this.lines.length - 1)) / 2;
    this.text = svg('text', {});
    for (const [i, line] of this.lines.entries())
      this.text.append(svg('tspan', { x: 0, y: top + i * LINE_HEIGHT }, line));
    const title = svg('title', {}, [node.name, node.latent && 'unmeasured', node.role].filter(Boolean).join(', '));
    this.element = svg('g', { class: 'cw-node', 'data-name': node.name }, title, outline(node, node), this.text);
    this.place();
  }

  place(): void {
    setAttributes(this.element, { transform: `translate(${this.node.x} ${this.node.y})` });
  }

  /** Pills are sized without the browser's fonts, so a name that comes out too wide is set smaller. */
  static async fitNames(views: readonly NodeView[]): Promise<void> {
    await Promise.allSettled([document.fonts.load(FONT)]);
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
