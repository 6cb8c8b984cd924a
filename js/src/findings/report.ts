/** A finding's report: paragraphs, tables and plots. */
import type { Plot, Report, Table } from '../data';
import { html, setAttributes } from '../dom';

const NUMBER = /^([-−+]?[\d,]+)((?:[./]\d+)?(?:e[-+]?\d+)?%?)$/;

export function report({ heading, lead, blocks }: Report): HTMLElement {
  const element = html('div', 'cw-report');
  if (heading) element.append(html('p', 'cw-finding', html('strong', '', heading), ' ', lead));
  let tables: HTMLElement | undefined; // those that follow each other stand side by side
  for (const block of blocks) {
    if (typeof block !== 'string' && 'rows' in block) {
      tables ??= element.appendChild(html('div', 'cw-tables'));
      tables.append(table(block));
    } else {
      tables = undefined;
      element.append(typeof block === 'string' ? html('p', block.startsWith('Caution:') ? 'cw-caution' : '', block) : plot(block));
    }
  }
  return element;
}

function table({ title, header, rows }: Table): HTMLElement {
  // In a column of numbers, the points and the fractions' strokes line up.
  const columns = header.map((_, column) => {
    const parts = rows.filter(row => row[column]).map(row => NUMBER.exec(row[column] ?? ''));
    const widest = (part: number) => parts.reduce((most, each) => Math.max(most, each?.[part]?.length ?? 0), 0);
    return parts.length && parts.every(Boolean) ? [widest(1), widest(2)] : undefined;
  });
  const cell = (tag: 'th' | 'td') => (text: string, column: number) => {
    const widths = columns[column];
    const parts = widths && tag === 'td' && NUMBER.exec(text);
    if (!parts) return html(tag, widths ? 'cw-numeric' : '', text);
    const spans = widths.map((width, i) => {
      const span = html('span', '', parts[i + 1] ?? '');
      span.style.minWidth = `${width}ch`;
      return span;
    });
    return html(tag, 'cw-numeric', ...spans);
  };
  const head = html('thead', '', html('tr', '', ...header.map(cell('th'))));
  const body = html('tbody', '', ...rows.map(row => html('tr', '', ...row.map(cell('td')))));
  const element = setAttributes(html('table', '', head, body), { 'aria-label': title });
  return html('div', 'cw-table', html('div', 'cw-block-title', title), html('div', 'cw-scroller', element));
}

function placed(className: string, from: number, to = from, text = ''): HTMLElement {
  const element = html('span', className, text);
  element.style.left = `${100 * from}%`;
  if (to > from) element.style.width = `${100 * (to - from)}%`;
  return element;
}

/** Made of boxes, so that its text keeps its size in a pane of any width. */
function plot({ title, intervals, ticks, reference }: Plot): HTMLElement {
  const grid = html('div', 'cw-plot-grid');
  for (const { label, caption, at } of intervals) {
    const [low, high, point] = at;
    const track = html('div', 'cw-track', ...ticks.map(tick => placed('cw-gridline', tick.at)));
    if (reference) track.append(placed('cw-reference', reference[1]));
    track.append(placed('cw-interval', low, high));
    if (point !== undefined || low === high) track.append(placed('cw-point', point ?? low));
    grid.append(html('span', 'cw-plot-label', label.replaceAll(' = ', '\u00a0=\u00a0')), track, html('span', 'cw-plot-value', caption));
  }
  const axis = html('div', 'cw-axis', ...ticks.map(tick => placed('', tick.at, tick.at, tick.label)));
  grid.append(setAttributes(axis, { 'aria-hidden': 'true' }));
  const repeated = intervals.every(({ label }) => label === title);
  return html('div', 'cw-plot', html('div', 'cw-block-title', repeated ? '' : title), grid);
}
