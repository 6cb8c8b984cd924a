/** The editor of a card's graph: what is selected, and the edits that buttons, keys and the pointer ask for. */
import '../../style/edit.css';

import { DataError, type Drawing, type Findings, type GraphNode, type ViewData } from '../data';
import { html } from '../dom';
import type { Figure } from '../graph/figure';
import { centre, type Point } from '../graph/geometry';
import { type Cell, Refusal } from '../host';
import { bindKeyboard } from './keys';
import { cycle, draft, glow, handles } from './marks';
import { askName } from './namer';
import { align, clearSpot, edgeFor, type Item, NEW_NODE, nodeNamed } from './places';
import { bindPointer } from './pointer';
import { Cycle, type Edit, type Position, type Role, type Session, TypedSince } from './session';
import { Toolbar } from './toolbar';

const PATIENCE = 400; // milliseconds

/** What the editor needs of the card around it. */
export interface Surroundings {
  /** Shows new data, in which the figure's nodes come `from` these places. */
  redraw(data: ViewData, from: ReadonlyMap<string, Point>, onlyMoved: boolean): void;
  leaveStep(): void;
  findings(): Findings;
}

export class Editor {
  selected?: Item;
  /** The edge that is being drawn. */
  connecting?: { bidirected: boolean; from?: string };
  /** Why the last edit was not made. */
  fault?: { message: string; cycle?: string[]; run?: () => void };
  /** Whether an edit has waited long enough for the reader to wonder. */
  working = false;
  private hovered?: Item;
  private pointer?: Point;
  private readonly toolbar = new Toolbar(this);
  private readonly blank = html('div', 'cw-blank', 'Double-click anywhere to add the first variable');
  private readonly dragged = new Map<string, Point>(); // places that the cell does not have yet
  private queue = Promise.resolve();
  private waiting = 0;
  private slow?: number; // the timer that will say so
  private gesture?: Promise<void>;

  constructor(
    readonly session: Session,
    private readonly cell: Cell,
    private readonly figure: Figure,
    private readonly card: Surroundings,
  ) {
    const { element, pane } = figure;
    element.classList.add('cw-editable');
    element.prepend(this.toolbar.tools);
    pane.append(this.blank);
    pane.after(html('div', 'cw-edit-foot', this.toolbar.line));
    pane.before(html('div', 'cw-perch', this.toolbar.actions));
    pane.role = 'application';
    pane.ariaLabel = 'Graph editor. Enter selects a variable, N adds one, A draws an arrow and B a hidden cause.';
    figure.onChange = () => this.drawMarks();
    figure.onDrop = node => this.drop(node);
    bindPointer(this, figure);
    bindKeyboard(this, figure);
    this.refresh();
  }

  get drawing(): Drawing {
    return this.figure.graph;
  }

  focus(): void {
    this.figure.pane.focus({ preventScroll: true });
  }

  select(item: Item | undefined): void {
    this.connecting = undefined;
    this.browse(item);
  }

  /** Selects without giving up an edge that is being drawn. */
  browse(item: Item | undefined): void {
    this.begin();
    this.selected = item;
    this.hovered = this.pointer = undefined;
    this.refresh();
  }

  hover(item: Item | undefined, pointer?: Point): void {
    if (!pointer && !this.pointer && JSON.stringify(item) === JSON.stringify(this.hovered)) return;
    [this.hovered, this.pointer] = [item, pointer];
    this.drawMarks();
  }

  cancel(): void {
    this.select(this.connecting?.from);
  }

  add(place?: Point): void {
    this.select(undefined);
    const { pane } = this.figure;
    this.askName(place ? this.figure.pixelOf(place) : [pane.clientWidth / 2, 24], '', name => {
      this.selected = name;
      const at = place && clearSpot(this.drawing, { x: place[0], y: place[1], ...NEW_NODE });
      this.edit({ op: 'add-node', name, at: at ?? (this.session.hasPositions ? this.beside() : undefined) });
    });
  }

  rename(): void {
    const node = nodeNamed(this.drawing, this.selected);
    if (!node) return;
    this.askName(this.figure.pixelOf(centre(node)), node.name, to => {
      this.selected = to;
      this.edit({ op: 'rename', name: node.name, to });
    });
  }

  remove(): void {
    const { selected } = this;
    if (selected === undefined) return;
    this.select(undefined);
    this.edit(typeof selected === 'string' ? { op: 'delete-node', name: selected } : { op: 'delete-edge', ...selected });
  }

  toggle(mark: Role | 'latent'): void {
    const name = this.selected;
    if (typeof name !== 'string') return;
    const node = nodeNamed(this.drawing, name);
    if (mark === 'latent') this.edit({ op: 'latent', name, on: !node?.latent });
    else this.edit({ op: 'role', name, role: node?.role === mark ? null : mark });
  }

  /** Starts an edge at the selected node, or gives up one of that kind. */
  connect(bidirected: boolean): void {
    if (this.connecting?.bidirected === bidirected) this.cancel();
    else this.connectFrom(typeof this.selected === 'string' ? this.selected : undefined, bidirected);
  }

  connectFrom(from: string | undefined, bidirected: boolean): void {
    this.connecting = { from, bidirected };
    this.browse(from);
  }

  /** Gives the edge that is being drawn its next end. */
  pick(item: Item | undefined): void {
    const { from, bidirected = false } = this.connecting ?? {};
    if (typeof item !== 'string' || item === from) this.cancel();
    else if (from === undefined) this.connectFrom(item, bidirected);
    else {
      this.select(undefined);
      this.edit({ op: 'add-edge', from, to: item, bidirected });
    }
  }

  nudge(x: number, y: number): void {
    const node = nodeNamed(this.drawing, this.selected);
    if (!node) return;
    this.figure.move(node, [node.x + x, node.y + y]);
    this.drop(node);
  }

  travel(way: 'undo' | 'redo'): void {
    this.enqueue(async () => {
      const data = await this.session.travel(way);
      this.dragged.clear();
      await this.show(data);
    });
  }

  /** The card is not redrawn under a pointer that is down, or a name that is being typed. */
  holdUntil(over: Promise<unknown>): void {
    const gesture = Promise.all([this.gesture, over]).then(() => {
      if (this.gesture === gesture) this.gesture = undefined;
    });
    this.gesture = gesture;
  }

  private askName(place: Point, old: string, onName: (name: string) => void): void {
    const named = askName(this.figure.pane, place, old);
    this.holdUntil(named.then(name => name && onName(name)));
  }

  private drop(node: GraphNode): void {
    this.figure.move(node, clearSpot(this.drawing, node));
    this.dragged.set(node.name, centre(node));
    this.edit({ op: 'move' });
  }

  /** A place for a node that was given none. */
  private beside(): Point {
    const { clientWidth, clientHeight } = this.figure.pane;
    const [x, y] = this.figure.pointAt([clientWidth / 2, clientHeight - 34]);
    return clearSpot(this.drawing, { x, y, w: 3 * NEW_NODE.w, h: 2 * NEW_NODE.h });
  }

  private edit(edit: Edit): void {
    this.enqueue(async () => {
      const moving = edit.op === 'move';
      if (moving && !this.dragged.size) return; // an earlier edit took the place along
      const sent = new Map(this.dragged);
      const placed = sent.size || this.session.hasPositions || (edit.op === 'add-node' && edit.at);
      const places = [...this.figure.places()].map(([name, [x, y]]): Position => [name, Math.round(x), Math.round(y)]);
      const data = await this.session.apply(edit, placed ? places : undefined, moving ? this.card.findings() : undefined);
      for (const [name, place] of sent) if (this.dragged.get(name) === place) this.dragged.delete(name);
      await this.show(data, edit);
    }, edit);
  }

  private async show(data: ViewData, edit?: Edit): Promise<void> {
    while (this.gesture) await this.gesture;
    if (this.session.closed) return;
    const from = this.figure.places();
    const renamed = edit?.op === 'rename' && from.get(edit.name);
    if (renamed) from.set(edit.to, renamed);
    align(data.graph, from);
    for (const node of data.graph.nodes) [node.x, node.y] = this.dragged.get(node.name) ?? centre(node);
    this.card.redraw(data, from, edit?.op === 'move');
    this.toolbar.announce(data.answer?.verdict ?? '');
  }

  /** Edits are made one at a time, each on the text that the last one left. */
  private enqueue(work: () => Promise<void>, edit?: Edit): void {
    this.fault = undefined;
    if (!this.waiting++) {
      this.slow = window.setTimeout(() => {
        this.working = true;
        this.refresh();
      }, PATIENCE);
    }
    this.refresh();
    this.queue = this.queue
      .then(work)
      .catch((error: unknown) => this.fail(error, edit))
      .finally(() => {
        if (!--this.waiting) {
          clearTimeout(this.slow);
          this.working = false;
          if (!glow(this.drawing, this.selected, '').length) this.selected = undefined;
        }
        this.refresh();
      });
  }

  private fail(error: unknown, edit?: Edit): void {
    let message = error instanceof Error ? error.message : String(error);
    if (error instanceof DataError) message = `The kernel’s reply cannot be shown: ${message}.`;
    else if (!(error instanceof Refusal)) reportError(error);
    if (edit?.op === 'move' && !(error instanceof TypedSince)) message = `The new place is not in the cell yet. ${message}`;
    if (edit?.op === 'rename') this.selected = edit.name;
    const run = error instanceof TypedSince ? this.cell.run?.bind(this.cell) : undefined;
    this.fault = { message, run, cycle: error instanceof Cycle ? error.names : undefined };
    if (this.fault.cycle) this.card.leaveStep();
  }

  /** Edits are made on the graph, which a step may have swapped for another drawing. */
  private begin(): void {
    this.fault = undefined;
    if (!this.figure.showsGraph) this.card.leaveStep();
  }

  private refresh(): void {
    this.figure.element.ariaBusy = String(this.waiting > 0);
    this.figure.element.classList.toggle('cw-working', this.working);
    this.figure.element.classList.toggle('cw-connecting', Boolean(this.connecting));
    this.blank.hidden = this.drawing.nodes.length > 0;
    this.toolbar.refresh();
    this.drawMarks();
  }

  private drawMarks(): void {
    const { drawing, selected, hovered, connecting, figure } = this;
    const head = typeof hovered === 'string' ? hovered : (this.pointer ?? selected);
    const drawn = connecting?.from !== undefined && (typeof head === 'string' || Array.isArray(head));
    figure.pane.classList.toggle('cw-on-edge', typeof hovered === 'object' && Boolean(edgeFor(drawing, hovered)));
    figure.marks.replaceChildren(
      ...(typeof hovered === 'object' || connecting ? glow(drawing, hovered, 'cw-hovered') : []),
      ...glow(drawing, selected, 'cw-selected'),
      ...cycle(drawing, this.fault?.cycle ?? []),
      ...(drawn ? draft(drawing, connecting.from ?? '', head, connecting.bidirected) : []),
      ...(connecting ? [] : handles(drawing, typeof hovered === 'string' ? hovered : selected, figure.zoom)),
    );
  }
}
