/** The card's Export menu: a row for each format, with a button to copy it and one to download it. */
import '../../style/exports.css';

import type { Channel } from '../channel';
import { DataError, type ViewData } from '../data';
import { bindKeys, button, html } from '../dom';
import { Refusal } from '../host';
import { copy, download, type Exported } from './files';

interface Format {
  id: string;
  title: string;
  of: 'formula' | 'problem' | 'picture' | 'page' | 'data';
}

const FORMATS: readonly Format[] = [
  { id: 'latex', title: 'Formula, LaTeX', of: 'formula' },
  { id: 'appendix', title: 'Derivation, LaTeX', of: 'problem' },
  { id: 'bibtex', title: 'References, BibTeX', of: 'problem' },
  { id: 'tikz', title: 'Drawing, TikZ', of: 'picture' },
  { id: 'svg', title: 'Drawing, SVG', of: 'picture' },
  { id: 'png', title: 'Drawing, PNG', of: 'picture' },
  { id: 'html', title: 'Interactive page, HTML', of: 'page' },
  { id: 'json', title: 'Data, JSON', of: 'data' },
  { id: 'dagitty', title: 'Graph, dagitty', of: 'data' },
  { id: 'dot', title: 'Graph, DOT', of: 'data' },
  { id: 'gml', title: 'Graph, GML', of: 'data' },
];

/** `step` gives the place of the chosen step among the answer's steps, if one is chosen. */
export function exportMenu(data: ViewData, channel: Channel, step: () => number | undefined): HTMLElement {
  return new Menu(data, channel, step).element;
}

class Menu {
  readonly element: HTMLElement;
  private readonly opener = button('cw-link cw-export-opener', () => this.toggle(this.panel.hidden), 'Export');
  private readonly list = html('div', 'cw-export-list');
  private readonly notice = html('p', 'cw-export-notice');
  private readonly panel = html('div', 'cw-export-panel', this.list, this.notice);
  private items: HTMLButtonElement[] = [];

  constructor(
    private readonly data: ViewData,
    private readonly channel: Channel,
    private readonly step: () => number | undefined,
  ) {
    this.element = html('div', 'cw-export', this.opener, this.panel);
    Object.assign(this.opener, { ariaHasPopup: 'menu', ariaExpanded: 'false' });
    Object.assign(this.list, { role: 'menu', ariaLabel: 'Export' });
    Object.assign(this.panel, { hidden: true, tabIndex: -1 });
    this.notice.role = 'status';
    bindKeys(this.opener, { ArrowDown: () => this.toggle(true) });
    bindKeys(this.panel, {
      ArrowDown: () => this.move(2),
      ArrowUp: () => this.move(-2),
      ArrowRight: () => this.move(1),
      ArrowLeft: () => this.move(-1),
      Home: () => this.items[0]?.focus(),
      End: () => this.items.at(-1)?.focus(),
      Escape: () => this.opener.click(),
    });
    this.element.addEventListener('focusout', ({ relatedTarget }) => {
      if (!(relatedTarget instanceof Node && this.element.contains(relatedTarget))) this.show(false);
    });
  }

  /** The card has the equation already, unless dots stand for part of it. */
  private get formula(): string | undefined {
    const equation = this.data.answer?.equation;
    return equation && !equation.includes('\\ldots') ? untagged(equation) : undefined;
  }

  /** The step that a drawing shows. Counterfactual ancestors can be drawn again only from a problem. */
  private get pictured(): number | undefined {
    const [step, { answer }] = [this.step(), this.data];
    return step !== undefined && answer?.tone && answer.steps[step]?.ancestry !== undefined ? undefined : step;
  }

  private toggle(open: boolean): void {
    if (open && !this.items.length) this.fill();
    this.show(open);
    if (open) this.say(this.pictured === undefined ? '' : 'A drawing shows the chosen step.');
    (open ? this.items[0] : this.opener)?.focus({ preventScroll: true });
  }

  private show(open: boolean): void {
    this.panel.hidden = !open;
    this.opener.ariaExpanded = String(open);
  }

  private fill(): void {
    const { answer } = this.data;
    const effect = answer && !answer.tone;
    const offered = { formula: effect || this.formula, problem: effect, picture: true, page: true, data: !answer?.tone };
    for (const format of FORMATS.filter(({ of }) => offered[of])) {
      const pair = [this.item('Copy', 'Copied.', format, copy), this.item('Download', 'Downloaded.', format, download)];
      const row = html('div', 'cw-export-row', html('span', '', format.title), ...pair);
      row.role = 'group';
      this.list.append(row);
      this.items.push(...pair);
    }
  }

  private item(verb: string, done: string, format: Format, deliver: (file: Exported) => unknown): HTMLButtonElement {
    const run = async () => {
      this.say('Working…');
      try {
        await deliver(await this.fetch(format));
        this.say(done);
      } catch (error) {
        this.say(error instanceof Error ? error.message : String(error), true);
        if (!(error instanceof Refusal || error instanceof DataError)) throw error;
      }
    };
    const element = button('', () => void run(), verb);
    return Object.assign(element, { role: 'menuitem', tabIndex: -1, ariaLabel: `${verb}: ${format.title}` });
  }

  private async fetch({ id, of }: Format): Promise<Exported> {
    const { answer } = this.data;
    if (id === 'latex' && this.formula) return { name: 'formula.tex', type: 'application/x-tex', text: this.formula };
    const step = of === 'picture' ? this.pictured : undefined;
    // Steps after those that a long derivation leaves out are counted from the end.
    const late = step !== undefined && answer?.gap && !answer.tone && step >= answer.gap.before;
    return this.channel.export(id, late ? step - answer.steps.length : step);
  }

  private move(by: number): void {
    const place = this.items.findIndex(item => item === document.activeElement);
    this.items.at((place + by) % this.items.length)?.focus();
  }

  private say(message: string, failed = false): void {
    this.notice.textContent = message;
    this.notice.classList.toggle('cw-failed', failed);
  }
}

/** LaTeX without the `\htmlData{…}{…}` that ties its terms to nodes. */
function untagged(tex: string): string {
  const tags: boolean[] = []; // for each open brace, whether it is a tag's
  return tex.replace(/\\htmlData\{[^}]*\}\{|\\.|[{}]/g, token => {
    if (token === '}') return tags.pop() ? '' : token;
    if (token === '{' || token.length > 2) tags.push(token !== '{');
    return token.length > 2 ? '' : token;
  });
}
