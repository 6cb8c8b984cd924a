/** The band behind the responses of one world. */
import type { World } from '../data';
import { html, svg } from '../dom';
import { math } from '../math';
import type { Point } from './geometry';

export function band({ top, w, h }: World): SVGRectElement {
  return svg('rect', { class: 'cw-world', x: 0, y: top, width: w, height: h, rx: 6 });
}

const MOST_SETTINGS = 4; // as many lines as the lowest band holds

/** The world's name, with a line for each setting. */
export function bandTitle({ top, gutter, settings }: World): HTMLElement {
  const shown = settings.length > MOST_SETTINGS ? [...settings.slice(0, MOST_SETTINGS - 1), '\\ldots'] : settings;
  const lines = shown.map((tex, i) => math(`${i ? '' : '\\mathrm{do}('}${tex}${i < shown.length - 1 ? ',' : ')'}`));
  const title = html('div', 'cw-world-title', settings.length ? 'world of' : 'actual world', ...lines);
  Object.assign(title.style, { top: `${top}px`, width: `${gutter + 6}px` });
  return title;
}

export function bandCorners({ top, w, h }: World): Point[] {
  return [
    [0, top],
    [w, top + h],
  ];
}
