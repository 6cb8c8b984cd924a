/** Edits of one cell's text: asked of the kernel, written back, and remembered for undoing. */
import { type CellData, DataError, type Findings, readEdited, readViewData, type ViewData } from '../data';
import { keepInPlace } from '../dom';
import { type Cell, type Host, MIME_TYPE, Refusal } from '../host';

export type Role = 'treatment' | 'outcome' | 'evidence';
export type Position = [name: string, x: number, y: number];

export interface Link {
  from: string;
  to: string;
  bidirected: boolean;
}

export type Edit =
  | { op: 'add-node'; name: string; at?: [number, number] }
  | { op: 'rename'; name: string; to: string }
  | { op: 'delete-node'; name: string }
  | ({ op: 'add-edge' | 'delete-edge' } & Link)
  | { op: 'latent'; name: string; on: boolean }
  | { op: 'role'; name: string; role: Role | null }
  | { op: 'move' | 'none' };

export class TypedSince extends Refusal {
  constructor() {
    super('The cell’s text has changed since it was run, so this edit was not made.');
  }
}

export class Cycle extends Refusal {
  constructor(readonly names: string[]) {
    super(`That would close a cycle: ${[...names, names[0]].join(' → ')}.`);
  }
}

/** The cell's earlier and later texts. They hold for as long as it has the `present` one. */
interface History {
  undo: string[];
  redo: string[];
  present: string;
}

const histories = new WeakMap<object, History>(); // a cell's outputs share one

export class Session {
  closed = false;

  constructor(
    private data: ViewData,
    private made: CellData,
    private readonly host: Host,
    private readonly cell: Cell,
    private readonly pane: Element,
  ) {}

  /** The text that made the output. */
  get source(): string {
    return this.made.source;
  }

  /** Whether the cell's text gives any node a position. */
  get hasPositions(): boolean {
    return /[[,\s]pos\s*=\s*["']/.test(this.made.source);
  }

  can(way: 'undo' | 'redo'): boolean {
    return this.history[way].length > 0;
  }

  /** Gives the output's new data. `findings` are kept in it, for an edit that changes only the drawing. */
  async apply(edit: Edit, positions?: Position[], findings?: Findings): Promise<ViewData> {
    const [history, before] = [this.history, this.untouched()];
    await this.render(before, { ...edit, positions }, findings);
    if (this.made.source !== before) {
      history.undo.push(before);
      history.redo = [];
    }
    history.present = this.made.source;
    return this.data;
  }

  async travel(way: 'undo' | 'redo'): Promise<ViewData> {
    const [history, before] = [this.history, this.untouched()];
    const source = history[way].at(-1);
    if (source === undefined) throw new Refusal(`There is nothing to ${way}.`);
    await this.render(source, { op: 'none' });
    history[way].pop();
    history[way === 'undo' ? 'redo' : 'undo'].push(before);
    history.present = this.made.source;
    return this.data;
  }

  private get history(): History {
    const key = this.cell.identity?.() ?? this.cell;
    let history = histories.get(key);
    if (history?.present !== this.made.source) {
      history = { undo: [], redo: [], present: this.made.source };
      histories.set(key, history);
    }
    return history;
  }

  /** The cell's text, provided that it is still what made the output. */
  private untouched(): string {
    const text = this.cell.read();
    if (this.closed || text !== this.made.source) throw new TypedSince();
    return text;
  }

  private async render(text: string, edit: object, findings?: Findings): Promise<void> {
    const { output } = this.made;
    const request = { version: this.data.version, ask: 'edit', source: text, output, edit };
    const reply = readEdited(await this.host.ask(request));
    if ('error' in reply) throw reply.cycle ? new Cycle([...new Set(reply.cycle)]) : new Refusal(reply.error);
    const bundle = reply.bundles[output];
    let data = readViewData(bundle?.[MIME_TYPE]);
    if (!bundle || !data.cell) throw new DataError('it has no output that can be edited');
    const made = data.cell;
    // Findings refer to nodes by their places in the list.
    const names = ({ graph }: ViewData) => JSON.stringify(graph.nodes.map(node => node.name));
    if (findings && Object.keys(findings).length && names(data) === names(this.data)) {
      bundle[MIME_TYPE] = { ...(bundle[MIME_TYPE] as object), findings };
      data = { ...data, findings };
    }
    this.untouched();
    keepInPlace(this.pane, () => {
      this.cell.write(reply.source);
      [this.data, this.made] = [data, made];
      if (this.host.saveAll) this.host.saveAll(reply.bundles, output);
      else this.host.save(bundle);
    });
  }
}
