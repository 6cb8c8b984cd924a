import type { Channel } from '../channel';
import type { ViewData } from '../data';
import { html } from '../dom';

/** `step` gives the place of the chosen step among the answer's steps, if one is chosen. */
export function exportMenu(data: ViewData, channel: Channel, step: () => number | undefined): HTMLElement {
  void [data, channel, step];
  return html('div', 'cw-export');
}
