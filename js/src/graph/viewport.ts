/** Panning, zooming and fitting. The picture stays fitted to its pane until the reader moves it. */
import { select } from 'd3-selection';
import { type D3ZoomEvent, zoom, zoomIdentity, type ZoomTransform } from 'd3-zoom';

import { bindKeys, button, html, setAttributes, svg } from '../dom';
import type { Box } from './geometry';

const LARGEST_FIT = 1.15;
const ZOOM_STEP = 1.3;

export class Viewport {
  readonly controls: HTMLElement;
  private readonly behaviour = zoom<HTMLElement, unknown>();
  private readonly resized = new ResizeObserver(() => {
    if (!this.moved) this.fit();
  });
  private moved = false;

  constructor(
    private readonly pane: HTMLElement,
    private readonly content: () => Box,
    onTransform: (transform: ZoomTransform) => void,
  ) {
    this.behaviour
      .scaleExtent([0.005, 4])
      .filter((event: MouseEvent | TouchEvent) => {
        // The wheel and the finger scroll the notebook until the picture has been given the focus.
        if (event.type === 'wheel' || event.type === 'touchstart') return pane.matches(':focus');
        return event instanceof MouseEvent && event.button === 0 && !event.ctrlKey;
      })
      .on('zoom', (event: D3ZoomEvent<HTMLElement, unknown>) => {
        if (event.sourceEvent) this.hold();
        onTransform(event.transform);
      });
    select(pane).call(this.behaviour).on('dblclick.zoom', null);
    this.resized.observe(pane);

    const [zoomIn, zoomOut, fit] = [() => this.scale(ZOOM_STEP), () => this.scale(1 / ZOOM_STEP), () => this.fit()];
    bindKeys(pane, { '+': zoomIn, '=': zoomIn, '-': zoomOut, '0': fit });
    this.controls = html(
      'div',
      'cw-controls',
      control('Zoom out', 'M3 7h8', zoomOut),
      control('Zoom in', 'M3 7h8M7 3v8', zoomIn),
      control('Fit to view', 'M2 5V2h3M9 2h3v3M12 9v3H9M5 12H2V9', fit),
    );
  }

  /** Stops refitting on resize. */
  hold(): void {
    this.moved = true;
  }

  fit(): void {
    const { clientWidth: width, clientHeight: height } = this.pane;
    if (!width || !height) return;
    const { left, top, right, bottom } = this.content();
    const k = Math.min(LARGEST_FIT, width / (right - left), height / (bottom - top));
    const fitted = zoomIdentity.translate((width - k * (left + right)) / 2, (height - k * (top + bottom)) / 2).scale(k);
    this.behaviour.transform(select(this.pane), fitted);
    this.moved = false;
  }

  dispose(): void {
    this.resized.disconnect();
  }

  private scale(by: number): void {
    this.behaviour.scaleBy(select(this.pane), by);
    this.hold();
  }
}

function control(name: string, icon: string, action: () => void): HTMLElement {
  const picture = svg('svg', { viewBox: '0 0 14 14', 'aria-hidden': 'true' }, svg('path', { d: icon }));
  return setAttributes(button('cw-control', action, picture), { title: name, 'aria-label': name });
}
