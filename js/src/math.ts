/** Mathematics, typeset by KaTeX. */
import katex, { type TrustContext } from 'katex';

import type { Phrase } from './data';
import { button, colour, html } from './dom';

const TYPESET_AT_ONCE = 12_000; // characters of LaTeX; a longer equation would hold up the page, so it waits for a click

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
  const element = html('span');
  try {
    // Even a thin space is a macro, so the limit on expansions has to grow with the formula.
    katex.render(tex, element, { displayMode, trust, strict: false, maxSize: 20, maxExpand: 1000 + 4 * tex.length });
  } catch {
    return html('code', 'cw-untypeset', tex);
  }
  for (const tagged of element.querySelectorAll<HTMLElement>('[data-set]')) colour(tagged, Number(tagged.dataset.set));
  return element;
}

/** A displayed equation, which scrolls where it does not fit. */
export function equation(tex: string): HTMLElement {
  const element = html('div', 'cw-equation');
  element.tabIndex = 0;
  // While it has the focus, the arrow keys move among its terms and scroll it.
  element.addEventListener('keydown', event => {
    if (event.key.startsWith('Arrow') && event.target === element) event.stopPropagation();
  });
  const typeset = () => element.replaceChildren(math(tex, true));
  if (untaggedLength(tex) <= TYPESET_AT_ONCE) typeset();
  else element.append(button('cw-link', typeset, 'Show this long equation'));
  return element;
}

export function prose(className: string, phrases: readonly Phrase[]): HTMLElement {
  const paragraph = html('p', className);
  for (const phrase of phrases) {
    if (typeof phrase === 'string') paragraph.append(phrase);
    else paragraph.append(phrase.set === undefined ? math(phrase.tex) : colour(math(phrase.tex), phrase.set));
  }
  return paragraph;
}
