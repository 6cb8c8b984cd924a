import type { ViewData } from './data';

export function link(card: HTMLElement, data: ViewData): void {
  void [card, data];
}
