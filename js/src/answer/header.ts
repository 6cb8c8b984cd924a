/** The top of the card: the verdict, what was asked, and the formula. */
import type { Answer } from '../data';
import { html, setAttributes, svg } from '../dom';
import { equation } from '../math';

const MARKS: Record<Answer['verdict'], string> = {
  identifiable: 'M2 6.5l2.8 2.8L10 3',
  'not identifiable': 'M2.5 2.5l7 7m0-7l-7 7',
  'no formula found': 'M3.6 3.8a2.4 2.4 0 1 1 3.6 2.1Q6 6.5 6 7.6M6 10.8v0',
};

export function header(answer: Answer): HTMLElement {
  const mark = svg('svg', { viewBox: '0 0 12 12', 'aria-hidden': 'true' }, svg('path', { d: MARKS[answer.verdict] }));
  const verdict = setAttributes(html('span', 'cw-verdict', mark, answer.verdict), { 'data-verdict': answer.verdict });
  return html(
    'div',
    'cw-header',
    html('div', 'cw-headline', verdict, html('span', 'cw-reading', answer.reading)),
    equation(answer.equation),
    ...answer.remarks.map(remark => html('p', 'cw-remark', remark)),
  );
}
