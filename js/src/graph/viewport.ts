/** Panning, zooming and fitting. The picture stays fitted to its pane until the reader moves it. */
import { select } from 'd3-selection';
import 'd3-transition';
import { type D3ZoomEvent, zoom, zoomIdentity, type ZoomTransform } from 'd3-zoom';

import { bindKeys, button, html, setAttributes, svg } from '../dom';
import type { Box } from './geometry';
import { askedPart } from './opening';

const LARGEST_FIT = 1.15;
const LEGIBLE = 0.68; // the scale below which names are hard to read
const DECIPHERABLE = 0.5; // and below which they cannot be read
const CLOSE_UP = 0.85;
const ZOOM_STEP = 1.3;

export class Viewport {
  readonly controls: HTMLElement;
  private readonly behaviour = zoom<HTMLElement, unknown>();
  private readonly resized = new ResizeObserver(() => {
    if (!this.moved) this.frame(0);
  });
  private moved = false;
  private subject?: Box;
  private whole = false; // whether the reader has asked to see it all
  private readonly scope = button('cw-link cw-scope', () => this.show(!this.whole));

  constructor(
    private readonly pane: HTMLElement,
    private readonly content: () => Box,
    /** Whether to see all of the drawing matters more than the size of its names. */
    private readonly wantedWhole: () => boolean,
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

    const [zoomIn, zoomOut, fit] = [() => this.scale(ZOOM_STEP), () => this.scale(1 / ZOOM_STEP), () => this.show(true)];
    bindKeys(pane, { '+': zoomIn, '=': zoomIn, '-': zoomOut, '0': fit });
    this.scope.hidden = true;
    this.controls = html(
      'div',
      'cw-controls',
      this.scope,
      control('Zoom out', 'M3 7h8', zoomOut),
      control('Zoom in', 'M3 7h8M7 3v8', zoomIn),
      control('Fit to view', 'M2 5V2h3M9 2h3v3M12 9v3H9M5 12H2V9', fit),
    );
  }

  /** Stops refitting on resize. */
  hold(): void {
    this.moved = true;
  }

  /** Names the part that matters now. Where the whole is too small to read, the view closes in on that part. */
  attend(subject: Box | undefined): void {
    this.subject = subject;
    this.whole = false;
    if (!this.moved) this.frame(matchMedia('(prefers-reduced-motion)').matches ? 0 : 250);
  }

  dispose(): void {
    this.resized.disconnect();
  }

  /** Undoes the reader's panning and zooming, at once. */
  fit(subject?: Box): void {
    this.subject = subject;
    this.show(false);
  }

  private show(whole: boolean): void {
    this.whole = whole;
    this.moved = false;
    this.frame(0);
  }

  private frame(milliseconds: number): void {
    const { clientWidth: width, clientHeight: height } = this.pane;
    if (!width || !height) return;
    const fitted = ({ left, top, right, bottom }: Box, largest: number) => {
      const k = Math.min(largest, width / (right - left), height / (bottom - top));
      return zoomIdentity.translate((width - k * (left + right)) / 2, (height - k * (top + bottom)) / 2).scale(k);
    };
    const content = this.content();
    const whole = fitted(content, LARGEST_FIT);
    const tooSmall = whole.k < (this.wantedWhole() ? DECIPHERABLE : LEGIBLE);
    const part = tooSmall ? (this.subject ?? askedPart(this.pane, content, LEGIBLE)) : undefined;
    const closer = part && fitted(part, CLOSE_UP);
    const target = closer && closer.k > whole.k && !this.whole ? closer : whole;
    this.scope.hidden = !closer || closer.k <= whole.k;
    this.scope.textContent = this.whole ? 'Close in' : 'Show all';
    const pane = select(this.pane);
    this.behaviour.transform(milliseconds ? pane.transition().duration(milliseconds) : pane, target);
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
