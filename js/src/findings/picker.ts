/** Menus for choosing data among the kernel's frames: one for each source, and a column of counts. */
import type { Frames } from '../data';
import { html } from '../dom';

export class Picker {
  readonly element = html('div', 'cw-picker');
  private readonly menus = new Map<string, HTMLSelectElement>();
  private readonly counts = html('select');

  constructor(private readonly choices: Frames) {
    for (const source of choices.sources) {
      const menu = html('select');
      // Only the reader knows which of several sources a frame is from.
      if (choices.sources.length > 1) menu.append(new Option('no data', ''));
      for (const { name, rows } of choices.frames) {
        menu.append(new Option(`${name} (${rows.toLocaleString('en')} row${rows === 1 ? '' : 's'})`, name));
      }
      menu.addEventListener('change', () => this.offerCounts());
      this.menus.set(source, menu);
      this.element.append(html('label', '', html('span', '', source), menu));
    }
    this.element.append(html('label', '', html('span', '', 'counts'), this.counts));
    // Typing in a menu would otherwise also be the notebook's shortcuts.
    this.element.addEventListener('keydown', event => {
      if (event.target instanceof HTMLSelectElement) event.stopPropagation();
    });
    this.offerCounts();
  }

  /** Each source that has a frame, with the frame's name. */
  get data(): [string, string][] {
    return [...this.menus].flatMap(([source, { value }]) => (value ? [[source, value] as [string, string]] : []));
  }

  get weights(): string | null {
    return this.counts.value || null;
  }

  private offerCounts(): void {
    const names = new Set(this.data.map(([, name]) => name));
    const columns = new Set(this.choices.frames.flatMap(frame => (names.has(frame.name) ? frame.counts : [])));
    const before = this.counts.value;
    const options = [...columns].map(column => new Option(column, column, false, column === before));
    this.counts.replaceChildren(new Option('none: a row is one unit', ''), ...options);
  }
}
