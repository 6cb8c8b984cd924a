/** The remedies, of which one is previewed: what it changes in the graph, and the formula that it gives. */
import { at, type Drawing, type Finding, type Preview, printed } from '../data';
import { bindKeys, button, html } from '../dom';
import { Figure } from '../graph/figure';
import { equation } from '../math';
import { report } from './report';

export class RemedyList {
  readonly element: HTMLElement;
  private readonly preview = html('div', 'cw-preview');
  private readonly buttons: HTMLButtonElement[];
  private readonly previews: Preview[];
  private figure?: Figure;
  private chosen = 0;

  constructor(
    finding: Finding,
    private readonly graph: Drawing,
  ) {
    this.previews = finding.previews;
    this.buttons = this.previews.map(({ kind, description, cost }, i) => {
      const tags = html('span', 'cw-remedy-tags', html('span', 'cw-heading', kind), `cost ${cost}`);
      return button('cw-remedy', () => this.choose(i), tags, description);
    });
    const list = html('div', 'cw-remedy-list', ...this.buttons);
    bindKeys(list, { ArrowDown: () => this.move(1), ArrowUp: () => this.move(-1) });
    // The list takes the place of the report's table.
    const whole = printed(finding);
    this.element = report({ ...whole, blocks: whole.blocks.filter(each => typeof each === 'string') });
    this.element.append(html('div', 'cw-remedies', list, this.preview));
    this.choose(0);
  }

  dispose(): void {
    this.figure?.dispose();
  }

  private move(by: number): void {
    if (!this.buttons[this.chosen + by]) return;
    this.choose(this.chosen + by);
    at(this.buttons, this.chosen).focus();
  }

  private choose(index: number): void {
    this.chosen = index;
    for (const [i, each] of this.buttons.entries()) each.ariaPressed = String(i === index);
    const preview = at(this.previews, index);
    const { measured, experiments } = preview;
    this.dispose();
    this.figure = new Figure(changed(this.graph, preview));
    const sets = experiments.map(nodes => ({ label: '\\mathrm{do}', nodes }));
    if (measured.length) sets.push({ label: '\\text{measured}', nodes: measured });
    this.figure.show({ sets, within: [...this.graph.nodes.keys()], cutInto: experiments.length === 1 ? experiments[0] : [] });
    const remarks = preview.remarks.map(remark => html('p', 'cw-remark', remark));
    this.preview.replaceChildren(this.figure.element, equation(preview.equation), ...remarks);
  }
}

/** A copy of the graph, with its nodes where they are now. */
function changed({ nodes, edges }: Drawing, { measured, dropped }: Preview): Drawing {
  const key = ({ from, to, bidirected }: Drawing['edges'][number]) =>
    bidirected ? `${Math.min(from, to)}<>${Math.max(from, to)}` : `${from}>${to}`;
  const [gone, seen] = [new Set(dropped.map(key)), new Set(measured)];
  return {
    nodes: nodes.map((node, i) => ({ ...node, latent: node.latent && !seen.has(i) })),
    edges: edges.map(edge => ({ ...edge, dropped: gone.has(key(edge)) })),
  };
}
