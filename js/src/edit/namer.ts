/** The box on the graph in which a name is typed. */
import { html } from '../dom';
import type { Point } from '../graph/geometry';

/** `place` is in the pane's pixels. Enter, or leaving the box, gives the name if it is new; Escape gives none. */
export function askName(pane: HTMLElement, [x, y]: Point, old: string): Promise<string | undefined> {
  const input = html('input', 'cw-namer');
  Object.assign(input, { value: old, placeholder: 'name', ariaLabel: 'Name of the variable', spellcheck: false });
  input.style.left = `clamp(70px, ${x}px, 100% - 70px)`;
  input.style.top = `clamp(28px, ${y}px, 100% - 28px)`;
  const shown = input.value; // without any line breaks
  let cancelled = false;
  input.addEventListener('keydown', event => {
    event.stopPropagation();
    if (event.isComposing || (event.key !== 'Enter' && event.key !== 'Escape')) return;
    event.preventDefault();
    cancelled = event.key === 'Escape';
    pane.focus({ preventScroll: true });
  });
  for (const type of ['mousedown', 'touchstart', 'pointerdown', 'pointerup', 'dblclick']) {
    input.addEventListener(type, event => event.stopPropagation());
  }
  pane.append(input);
  input.focus({ preventScroll: true });
  input.select();
  return new Promise(resolve => {
    input.addEventListener('blur', () => {
      if (document.activeElement === input) return; // it is the window that has lost the focus
      resolve(cancelled || input.value === shown ? undefined : input.value.trim());
      input.remove();
    });
  });
}
