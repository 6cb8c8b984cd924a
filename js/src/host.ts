/** What a card needs from the page around it, to have things worked out and to keep them. */

export const MIME_TYPE = 'application/vnd.causalwidgets+json';

/** An output: its data for each mime type. */
export type Bundle = Record<string, unknown>;

export interface Cell {
  read(): string;
  write(source: string): void;
  run?(): void;
  /** What all the cell's outputs have in common, so that they share one history of edits. */
  identity?(): object;
}

export interface Host {
  /** Has `causalwidgets.notebook.requests.respond` answer a request. Rejects with a `Refusal` where it cannot. */
  ask(request: Record<string, unknown>): Promise<unknown>;
  /** Keeps a new version of the output. The card shows it already, and need not be mounted again. */
  save(bundle: Bundle): void;
  /** As `save` for the bundle at `own`, and keeps the rest as the cell's other outputs. */
  saveAll?(bundles: Bundle[], own: number): void;
  /** The text of the cell that made the output. Absent where there is no cell, and then the graph is not editable. */
  cell?: Cell;
  /** Told when the chosen step changes: its place among the answer's steps, or that none is chosen. */
  onStep?(index: number | undefined): void;
}

/** A reason, fit to show to the reader, why a request has no answer. */
export class Refusal extends Error {}

export const NO_KERNEL = 'This needs a running kernel, and there is none.';
