/** Mathematics, typeset by KaTeX. */
import '../style/math.css';

import katex, { type TrustContext } from 'katex';

import type { Phrase } from './data';
import { button, colour, html } from './dom';

const TYPESET_AT_ONCE = 12_000; // characters of LaTeX; a longer equation would hold up the page, so it waits for a click

const AFTER_THE_PICTURE = 900; // characters; more than these in an equation or a sentence wait until it is in sight
const REMEMBERED = { length: 60, count: 2000 }; // short names recur from step to step, and a copy is quicker
const remembered = new Map<string, Node>();

const TAG = /\\htmlData\{[^}]*\}/g;
const TAG_VALUES = new Map([
  ['data-set', /^\d{1,7}$/],
  ['data-nodes', /^\d{1,7}(-\d{1,7})?( \d{1,7}(-\d{1,7})?)*$/],
  ['data-responses', /^\d{1,7}\.\d{1,7}( \d{1,7}\.\d{1,7})*$/],
]);

/** Only our own tags: JupyterLab runs the commands that other data attributes name. */
function trust(context: TrustContext): boolean {
  if (context.command !== '\\htmlData') return false;
  return Object.entries(context.attributes).every(([key, value]) => TAG_VALUES.get(key)?.test(value));
}

/** Each tag also adds a pair of braces. */
function untaggedLength(tex: string): number {
  return (tex.match(TAG) ?? []).reduce((length, tag) => length - tag.length - 2, tex.length);
}

export function math(tex: string, displayMode = false): HTMLElement {
  const known = displayMode ? undefined : remembered.get(tex);
  if (known) return known.cloneNode(true) as HTMLElement;
  const element = html('span');
  try {
    // Even a thin space is a macro, so the limit on expansions has to grow with the formula.
    katex.render(tex, element, { displayMode, trust, strict: false, maxSize: 20, maxExpand: 1000 + 4 * tex.length });
  } catch {
    return html('code', 'cw-untypeset', tex);
  }
  for (const tagged of element.querySelectorAll<HTMLElement>('[data-set]')) colour(tagged, Number(tagged.dataset.set));
  if (!displayMode && tex.length <= REMEMBERED.length) {
    if (remembered.size >= REMEMBERED.count) remembered.clear();
    remembered.set(tex, element.cloneNode(true));
  }
  return element;
}

/** Puts off typesetting until the page has been drawn and, within a step, until the element is in sight. */
function later(element: HTMLElement, lines: number, typeset: () => void): void {
  element.classList.add('cw-lengthy', 'cw-waiting');
  element.style.setProperty('--cw-lines', String(lines));
  const watcher = new IntersectionObserver(entries => {
    const inStep = element.closest('.cw-step');
    if (inStep && !entries.some(entry => entry.isIntersecting)) return;
    watcher.disconnect();
    const fill = () => {
      typeset();
      element.classList.remove('cw-waiting');
    };
    // A step lets a frame pass, so that the formula on top is seen first.
    setTimeout(inStep ? () => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(fill))) : fill);
  });
  watcher.observe(element);
}

/** Once an equation overflows, measures it in ems. From that the style sheet shrinks it to suit any width. */
function measure(element: HTMLElement, content: HTMLElement): void {
  const watcher = new ResizeObserver(() => {
    void document.fonts.ready.then(() => {
      if (element.scrollWidth <= element.clientWidth) return;
      watcher.disconnect();
      const parts = [...content.querySelectorAll<HTMLElement>('.katex-html > *')];
      const width = parts.reduce((sum, part) => sum + part.offsetWidth, 0);
      if (width) content.style.setProperty('--cw-ems', String(width / parseFloat(getComputedStyle(content).fontSize)));
      content.classList.add('cw-fitted');
    });
  });
  watcher.observe(element);
}

/** A displayed equation. Where it does not fit it shrinks, and past a legible size it scrolls. */
export function equation(tex: string): HTMLElement {
  const element = html('div', 'cw-equation');
  element.tabIndex = 0;
  // While it has the focus, the arrow keys move among its terms and scroll it.
  element.addEventListener('keydown', event => {
    if (event.key.startsWith('Arrow') && event.target === element) event.stopPropagation();
  });
  const typeset = () => {
    const content = math(tex, true);
    element.replaceChildren(content);
    measure(element, content);
  };
  const length = untaggedLength(tex);
  if (length <= AFTER_THE_PICTURE) typeset();
  else if (length <= TYPESET_AT_ONCE) later(element, tex.split('\n').length, typeset);
  else element.append(button('cw-link', typeset, 'Show this long equation'));
  return element;
}

export function prose(className: string, phrases: readonly Phrase[]): HTMLElement {
  const paragraph = html('p', className);
  const typeset = () => {
    for (const phrase of phrases) {
      if (typeof phrase === 'string') paragraph.append(phrase);
      else paragraph.append(phrase.set === undefined ? math(phrase.tex) : colour(math(phrase.tex), phrase.set));
    }
  };
  const length = phrases.reduce((sum, phrase) => sum + (typeof phrase === 'string' ? 0 : phrase.tex.length), 0);
  if (length <= 2 * AFTER_THE_PICTURE) typeset(); // half of a sentence's LaTeX is tags
  else later(paragraph, 3, typeset);
  return paragraph;
}
