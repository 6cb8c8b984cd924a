/** The pane that shows the graph or, for a step about counterfactuals, their ancestors. */
import { at, type Drawing, type Marks } from '../data';
import { html, setAttributes, svg } from '../dom';
import { describeGraph, describeSets, key } from './key';
import { extent, Scene } from './scene';
import { Viewport } from './viewport';

const WIDE = { width: 850, aspect: 1.8 }; // past both, a drawing goes above the steps and takes the card's width
const WIDE_ANCESTRY = 700; // its subscripts are small, so it does that sooner

export class Figure {
  readonly element: HTMLElement;
  private readonly scenes = new Map<Drawing, Scene>(); // each is built when first shown
  private readonly shapes = svg('g', { class: 'cw-scene' });
  private readonly picture = svg('svg', { role: 'img' }, this.shapes);
  private readonly overlay = html('div', 'cw-labels');
  private readonly caption = html('div', 'cw-caption');
  private readonly status = html('div', 'cw-spoken');
  private readonly viewport: Viewport;
  private scene: Scene;

  constructor(
    private readonly graph: Drawing,
    private readonly ancestries: readonly Drawing[] = [],
  ) {
    const pane = html('div', 'cw-pane', this.picture, setAttributes(this.overlay, { 'aria-hidden': 'true' }));
    setAttributes(pane, { tabindex: 0, role: 'group', 'aria-label': 'Graph. Plus and minus zoom, and zero fits.' });
    this.viewport = new Viewport(
      pane,
      () => extent(this.scene.drawing),
      ({ x, y, k }) => {
        setAttributes(this.shapes, { transform: `translate(${x} ${y}) scale(${k})` });
        this.overlay.style.transform = `translate(${x}px, ${y}px) scale(${k})`;
        this.overlay.style.setProperty('--cw-zoom', String(k));
      },
    );
    this.status.role = 'status';
    const foot = html('div', 'cw-foot', key(graph, ancestries), this.viewport.controls);
    this.element = html('div', 'cw-figure', ...(ancestries.length ? [this.caption] : []), pane, foot, this.status);
    this.scene = this.open(graph);

    // The pane has room for every drawing, so that it keeps its size from step to step.
    const boxes = [graph, ...ancestries].map(extent);
    const width = boxes.reduce((most, box) => Math.max(most, box.right - box.left), 0);
    const height = boxes.reduce((most, box) => Math.max(most, box.bottom - box.top), 0);
    this.element.style.setProperty('--cw-graph-width', String(width));
    this.element.style.setProperty('--cw-graph-height', String(height));
    const widest = ancestries.length ? WIDE_ANCESTRY : WIDE.width;
    this.element.classList.toggle('cw-wide', width > Math.max(widest, WIDE.aspect * height));
  }

  show(step: Marks | undefined): void {
    const drawing = step?.ancestry === undefined ? this.graph : at(this.ancestries, step.ancestry);
    const changed = drawing !== this.scene.drawing;
    if (changed) this.scene = this.open(drawing);
    const subject = this.scene.show(step);
    if (changed) this.viewport.fit(subject);
    else this.viewport.attend(subject);
    this.status.textContent = describeSets(drawing, step);
  }

  dispose(): void {
    this.viewport.dispose();
  }

  private open(drawing: Drawing): Scene {
    const scene = this.scenes.get(drawing) ?? new Scene(drawing, () => this.viewport.hold());
    this.scenes.set(drawing, scene);
    this.shapes.replaceChildren(scene.shapes);
    this.overlay.replaceChildren(scene.overlay);
    const title = drawing === this.graph ? 'Causal diagram' : 'Counterfactual ancestors';
    this.caption.replaceChildren(html('span', 'cw-heading', title));
    this.picture.ariaLabel = describeGraph(title, drawing);
    this.element.classList.toggle('cw-on-ancestry', drawing !== this.graph);
    return scene;
  }
}
