/** One step of the derivation. Its content is typeset only when it is first needed. */
import type { Rule, Step } from '../data';
import { button, html, svg } from '../dom';
import { warning } from '../graph/trace';
import { equation, prose } from '../math';

export class StepItem {
  readonly element = html('li', 'cw-step cw-pending');
  private title?: HTMLButtonElement;

  /** Routine steps have no number. */
  constructor(
    readonly step: Step,
    private readonly rule: Rule,
    private readonly number: number | undefined,
    private readonly onChoose: () => void,
  ) {
    this.element.addEventListener('click', event => {
      // A click on the step's text chooses it too, and hands it the keys, unless the text is being selected.
      if (event.target instanceof Element && event.target.closest('button')) return;
      this.onChoose();
      if (document.getSelection()?.isCollapsed) this.focus();
    });
  }

  /** Fills the item in, once, and gives its title. */
  typeset(): HTMLButtonElement {
    if (this.title) return this.title;
    const number = html('span', 'cw-number', this.number === undefined ? '·' : String(this.number));
    this.title = button('cw-title', this.onChoose, number, this.rule.title);
    if (this.step.fails) {
      const sign = { class: 'cw-step-fails', viewBox: '-10 -10 20 18', role: 'img', 'aria-label': 'at fault' };
      this.title.append(svg('svg', sign, warning()));
    }
    const head = html('div', 'cw-step-head', this.title);
    if (this.rule.citation) head.append(this.citation(head));
    this.element.append(head, prose('cw-sentence', this.step.sentence));
    if (this.step.equation) this.element.append(equation(this.step.equation));
    this.element.classList.remove('cw-pending');
    return this.title;
  }

  mark(chosen: boolean): void {
    this.element.classList.toggle('cw-chosen', chosen);
    this.typeset().ariaCurrent = chosen ? 'step' : null;
  }

  focus(): void {
    this.typeset().focus({ preventScroll: true });
  }

  private citation(head: HTMLElement): HTMLButtonElement {
    let statement: HTMLElement | undefined;
    const toggle = () => {
      statement ??= prose('cw-statement', this.rule.statement);
      const open = citation.ariaExpanded !== 'true';
      if (open) head.after(statement);
      else statement.remove();
      citation.ariaExpanded = String(open);
      this.onChoose();
    };
    const citation = button('cw-link cw-citation', toggle, this.rule.citation);
    citation.ariaExpanded = 'false';
    return citation;
  }
}
