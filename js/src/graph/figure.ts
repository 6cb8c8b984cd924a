/** The pane that shows the graph or, for a step about counterfactuals, their ancestors. */
import { zoomTransform } from 'd3-zoom';

import { at, type Drawing, type GraphNode, type Marks } from '../data';
import { html, setAttributes, svg } from '../dom';
import { type Box, centre, type Point } from './geometry';
import { describeGraph, describeSets, key } from './key';
import { extent, Scene } from './scene';
import { Viewport } from './viewport';

const WIDE = { width: 850, aspect: 1.8 }; // past both, a drawing goes above the steps and takes the card's width
const WIDE_ANCESTRY = 700; // its subscripts are small, so it does that sooner
const FEW = 25; // nodes that are taken in at a glance, so that one out of sight would be missed

export class Figure {
  readonly element: HTMLElement;
  readonly pane: HTMLElement;
  /** A layer above the graph's shapes, in their coordinates. */
  readonly marks = svg('g', { class: 'cw-marks' });
  /** Told when nodes move, or the view of them. */
  onChange?: () => void;
  /** Told when the reader lets go of one of the graph's nodes. */
  onDrop?: (node: GraphNode) => void;
  private readonly scenes = new Map<Drawing, Scene>(); // each is built when first shown
  private readonly shapes = svg('g', { class: 'cw-scene' });
  private readonly picture = svg('svg', { role: 'img' }, this.shapes);
  private readonly overlay = html('div', 'cw-labels');
  private readonly caption = html('div', 'cw-caption');
  private readonly status = html('div', 'cw-spoken');
  private readonly viewport: Viewport;
  private keys: HTMLElement;
  private scene: Scene;

  constructor(
    public graph: Drawing,
    private ancestries: readonly Drawing[] = [],
    private links: Marks['links'] = [], // those of every step, for which the graph keeps room
  ) {
    const pane = html('div', 'cw-pane', this.picture, setAttributes(this.overlay, { 'aria-hidden': 'true' }));
    setAttributes(pane, { tabindex: 0, role: 'group', 'aria-label': 'Graph. Plus and minus zoom, and zero fits.' });
    this.pane = pane;
    this.viewport = new Viewport(
      pane,
      () => this.room(this.scene.drawing),
      () => this.showsGraph && this.graph.nodes.length <= FEW,
      ({ x, y, k }) => {
        setAttributes(this.shapes, { transform: `translate(${x} ${y}) scale(${k})` });
        this.overlay.style.transform = `translate(${x}px, ${y}px) scale(${k})`;
        this.overlay.style.setProperty('--cw-zoom', String(k));
        this.onChange?.();
      },
    );
    this.status.role = 'status';
    this.keys = key(graph, ancestries);
    const foot = html('div', 'cw-foot', this.keys, this.viewport.controls);
    this.element = html('div', 'cw-figure', ...(ancestries.length ? [this.caption] : []), pane, foot, this.status);
    this.scene = this.open(graph);

    // The pane has room for every drawing, so that it keeps its size from step to step.
    const boxes = [graph, ...ancestries].map(drawing => this.room(drawing));
    const width = boxes.reduce((most, box) => Math.max(most, box.right - box.left), 0);
    const height = boxes.reduce((most, box) => Math.max(most, box.bottom - box.top), 0);
    this.element.style.setProperty('--cw-graph-width', String(width));
    this.element.style.setProperty('--cw-graph-height', String(height));
    const widest = ancestries.length ? WIDE_ANCESTRY : WIDE.width;
    this.element.classList.toggle('cw-wide', width > Math.max(widest, WIDE.aspect * height));
  }

  get showsGraph(): boolean {
    return this.scene.drawing === this.graph;
  }

  get zoom(): number {
    return zoomTransform(this.pane).k;
  }

  /** Whether all of the drawing's nodes are within the pane. */
  get showsAll(): boolean {
    const { clientWidth, clientHeight } = this.pane;
    const [[left, top], [right, bottom]] = [this.pointAt([0, 0]), this.pointAt([clientWidth, clientHeight])];
    const box = extent(this.scene.drawing, 0);
    return !this.graph.nodes.length || (box.left >= left && box.top >= top && box.right <= right && box.bottom <= bottom);
  }

  /** From the pane's pixels to the drawing's coordinates. */
  pointAt(pixel: Point): Point {
    return zoomTransform(this.pane).invert(pixel);
  }

  pointOf({ clientX, clientY }: MouseEvent): Point {
    const { left, top } = this.pane.getBoundingClientRect();
    return this.pointAt([clientX - left, clientY - top]);
  }

  pixelOf(point: Point): Point {
    return zoomTransform(this.pane).apply(point);
  }

  /** Where the graph's nodes are, by name. */
  places(): Map<string, Point> {
    this.scenes.get(this.graph)?.settle();
    return new Map(this.graph.nodes.map(node => [node.name, centre(node)]));
  }

  move(node: GraphNode, to: Point): void {
    this.scene.settle();
    this.scene.move(new Map([[node, to]]), true);
  }

  /** Takes an edited graph, and keeps the pane's size, panning and zoom. */
  replace(graph: Drawing, ancestries: readonly Drawing[] = [], links: Marks['links'] = []): void {
    this.pane.style.minHeight = `${this.pane.clientHeight}px`;
    this.viewport.hold();
    [this.graph, this.ancestries, this.links] = [graph, ancestries, links];
    this.scenes.clear();
    this.scene = this.open(graph);
    const keys = key(graph, ancestries);
    this.keys.replaceWith(keys);
    this.keys = keys;
  }

  /** Once an edited graph is on the page, its nodes come `from` their old places. `whole` keeps them all in sight. */
  arrive(from: ReadonlyMap<string, Point>, whole: boolean): void {
    if (whole && !this.showsAll) {
      this.viewport.fit();
      this.viewport.hold();
    }
    this.scenes.get(this.graph)?.glide(from);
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

  private room(drawing: Drawing): Box {
    return extent(drawing, undefined, drawing === this.graph ? this.links : []);
  }

  private open(drawing: Drawing): Scene {
    const moved = (byHand: boolean) => {
      if (byHand) this.viewport.hold();
      this.onChange?.();
    };
    const dropped = (node: GraphNode) => drawing === this.graph && this.onDrop?.(node);
    const scene = this.scenes.get(drawing) ?? new Scene(drawing, { moved, dropped });
    this.scenes.set(drawing, scene);
    this.shapes.replaceChildren(scene.shapes, this.marks);
    this.overlay.replaceChildren(scene.overlay);
    const title = drawing === this.graph ? 'Causal diagram' : 'Counterfactual ancestors';
    this.caption.replaceChildren(html('span', 'cw-heading', title));
    this.picture.ariaLabel = describeGraph(title, drawing);
    this.element.classList.toggle('cw-on-ancestry', drawing !== this.graph);
    return scene;
  }
}
