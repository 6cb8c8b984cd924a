/** The top of the card: the verdict, what was asked, and the formula. */
import type { Answer } from '../data';
import { html, setAttributes, svg } from '../dom';
import { equation } from '../math';

const TONES: Record<string, keyof typeof MARKS> = { identifiable: 'yes', 'not identifiable': 'no' };
const MARKS = {
  yes: 'M2 6.5l2.8 2.8L10 3',
  no: 'M2.5 2.5l7 7m0-7l-7 7',
  unknown: 'M3.6 3.8a2.4 2.4 0 1 1 3.6 2.1Q6 6.5 6 7.6M6 10.8v0',
  plain: 'M6 4.6a1.4 1.4 0 1 0 .01 0',
};

export function header(answer: Answer): HTMLElement {
  const tone = answer.tone ?? TONES[answer.verdict] ?? 'unknown';
  const mark = svg('svg', { viewBox: '0 0 12 12', 'aria-hidden': 'true' }, svg('path', { d: MARKS[tone] }));
  const verdict = setAttributes(html('span', 'cw-verdict', mark, answer.verdict), {
    'data-verdict': answer.verdict,
    'data-tone': tone,
  });
  return html(
    'div',
    'cw-header',
    html('div', 'cw-headline', verdict, html('span', 'cw-reading', answer.reading)),
    answer.equation ? equation(answer.equation) : '',
    ...answer.remarks.map(remark => html('p', 'cw-remark', remark)),
  );
}
