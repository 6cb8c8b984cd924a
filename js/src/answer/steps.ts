/** The derivation: a list of steps, of which one may be chosen. Runs of routine steps are folded. */
import { type Answer, at, type Step } from '../data';
import { button, html } from '../dom';
import { StepItem } from './step';

const TYPESET_AT_ONCE = 8; // steps; the others wait until they scroll near
const HINT = 'Choose a step to see it on the graph. ↑ ↓ move.';

export class StepList {
  readonly element = html('div', 'cw-derivation');
  private readonly list = html('ol', 'cw-steps');
  private readonly items: StepItem[] = [];
  private readonly folds = new Map<StepItem, HTMLElement>(); // the button that shows a routine step
  private readonly nearing: IntersectionObserver;
  private readonly resized = new ResizeObserver(() => this.revealOpening());
  private chosen?: StepItem;

  constructor(
    answer: Answer,
    opening: number | undefined,
    private readonly onChoose: (step: Step | undefined, index: number | undefined) => void,
  ) {
    const itemOf = new Map<Element, StepItem>();
    this.nearing = new IntersectionObserver(
      entries => {
        for (const { target } of entries.filter(entry => entry.isIntersecting)) {
          itemOf.get(target)?.typeset();
          this.nearing.unobserve(target);
        }
      },
      { root: this.list, rootMargin: '300px' },
    );
    let numbered = 0;
    const runs: StepItem[][] = [];
    for (const [index, step] of answer.steps.entries()) {
      const gap = answer.gap?.before === index ? answer.gap : undefined;
      if (gap) this.list.append(html('li', 'cw-gap', gap.note));
      numbered += gap?.numbered ?? 0;
      const routine = step.routine && index !== answer.opening;
      const item = new StepItem(step, at(answer.rules, step.rule), routine ? undefined : ++numbered, () => {
        this.choose(item);
        this.reveal(item);
      });
      if (routine) {
        if (gap || !this.items.at(-1)?.element.hidden) runs.push([]);
        runs.at(-1)?.push(item);
        item.element.hidden = true;
      } else if (numbered <= TYPESET_AT_ONCE) item.typeset();
      this.items.push(item);
      this.list.append(item.element);
      itemOf.set(item.element, item);
      this.nearing.observe(item.element);
    }
    for (const run of runs) at(run, 0).element.before(this.fold(run));

    const title = (this.list.ariaLabel = answer.tone ? 'Steps' : 'Derivation');
    const heading = html('span', 'cw-heading', numbered > 1 && !answer.tone ? `${title} in ${numbered} steps` : title);
    const hint = html('span', 'cw-hint', answer.steps.length > 1 ? HINT : '');
    this.element.append(html('div', 'cw-derivation-head', heading, hint), this.list);
    if (opening !== undefined) {
      this.open(opening);
      this.resized.observe(this.list);
      for (const type of ['pointerdown', 'wheel', 'keydown']) {
        this.list.addEventListener(type, () => this.resized.disconnect(), { once: true, passive: true });
      }
    }
  }

  /** The chosen step's place in the derivation. */
  get index(): number | undefined {
    return this.chosen && this.items.indexOf(this.chosen);
  }

  choose(item: StepItem | undefined): void {
    if (item === this.chosen) return;
    this.chosen?.mark(false);
    this.chosen = item;
    item?.mark(true);
    this.onChoose(item?.step, this.index);
  }

  /** Moves the choice among the steps that are not folded away, stopping at the ends. */
  move(by: number): void {
    const shown = this.items.filter(item => !item.element.hidden);
    const from = this.chosen ? shown.indexOf(this.chosen) : by > 0 ? -1 : shown.length;
    const item = shown[Math.max(0, Math.min(shown.length - 1, from + by))];
    if (!item) return;
    this.choose(item);
    item.focus();
    this.reveal(item);
  }

  /** Chooses a step by its place in the derivation, and scrolls the list to it. */
  open(index: number): void {
    const item = at(this.items, index);
    if (item.element.hidden) this.folds.get(item)?.click();
    this.choose(item);
    this.reveal(item);
  }

  dispose(): void {
    this.nearing.disconnect();
    this.resized.disconnect();
  }

  private fold(run: StepItem[]): HTMLElement {
    const toggle = () => {
      const open = control.ariaExpanded !== 'true';
      control.ariaExpanded = String(open);
      for (const item of run) item.element.hidden = !open;
      if (this.chosen?.element.hidden) this.choose(undefined);
    };
    const control = button('cw-link', toggle, `${run.length} routine step${run.length === 1 ? '' : 's'}`);
    control.ariaExpanded = 'false';
    for (const item of run) this.folds.set(item, control);
    return html('li', 'cw-fold', control);
  }

  /** The list has no height until the card is on the page. It follows each resizing until the reader takes it over. */
  private revealOpening(): void {
    if (!this.list.clientHeight) return;
    void document.fonts.ready.then(() => {
      if (this.chosen) this.reveal(this.chosen);
    });
  }

  /** Scrolls the list alone: the notebook stays put, and the graph in sight. */
  private reveal(item: StepItem): void {
    // The steps just above are typeset now, or they would grow later and push this one away.
    const index = this.items.indexOf(item);
    for (const above of this.items.slice(Math.max(0, index - TYPESET_AT_ONCE), index)) {
      if (!above.element.hidden) above.typeset();
    }
    const { offsetTop, offsetHeight } = item.element;
    const lowest = offsetTop + offsetHeight - this.list.clientHeight;
    this.list.scrollTop = Math.min(offsetTop, Math.max(this.list.scrollTop, lowest));
  }
}
