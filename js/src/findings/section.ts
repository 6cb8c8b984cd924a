/** One question under an answer that has no formula: what is known of it, and buttons that ask the kernel for more. */
import { DataError } from '../data';
import { button, html } from '../dom';
import { Refusal } from '../host';

export class Section {
  readonly element: HTMLElement;
  readonly content = html('div', 'cw-section-content');
  readonly actions = html('div', 'cw-actions');
  private readonly notice = html('p', 'cw-notice');

  constructor(question: string, ...introduction: HTMLElement[]) {
    this.notice.role = 'status';
    const body = html('div', 'cw-section-body', ...introduction, this.content, this.actions, this.notice);
    const title = html('div', 'cw-question', question);
    Object.assign(title, { role: 'heading', ariaLevel: '4' });
    this.element = html('section', 'cw-section', title, body);
    this.element.ariaLabel = question;
    this.content.tabIndex = -1;
  }

  /** A button that shows that it is at work, and why if it fails. */
  action(label: string, work: () => Promise<void>): HTMLButtonElement {
    const run = async () => {
      if (element.ariaDisabled) return;
      element.ariaDisabled = 'true'; // a disabled button would lose the focus
      this.say('Working…');
      try {
        await work();
        this.say('');
        // The focus stays in the section when its button has gone, unless the reader has moved on.
        if (document.activeElement === document.body) this.content.focus({ preventScroll: true });
      } catch (error) {
        const message = error instanceof Error ? error.message : String(error);
        this.say(error instanceof DataError ? `The kernel’s reply cannot be shown: ${message}.` : message, true);
        if (!(error instanceof Refusal || error instanceof DataError)) throw error;
      } finally {
        element.ariaDisabled = null;
      }
    };
    const element = button('cw-action', () => void run(), label);
    return element;
  }

  private say(message: string, failed = false): void {
    this.notice.textContent = message;
    this.notice.classList.toggle('cw-failed', failed);
  }
}
