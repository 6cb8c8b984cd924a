/** The Jupyter cell that an output is in: its text, and its other outputs. */
import type { Widget } from '@lumino/widgets';

import { type Bundle, type Cell, MIME_TYPE, Refusal } from './host';
import { sessionContext } from './kernel';

/** What is used of JupyterLab's `CodeCell`. */
interface CodeCell extends Widget {
  readOnly: boolean;
  outputArea: Widget;
  model: {
    sharedModel: { getSource(): string; updateSource(start: number, end: number, value: string): void };
    outputs: {
      length: number;
      get(index: number): { data: Bundle; setData(options: { data: Bundle }): void };
      add(output: { output_type: 'display_data'; data: Bundle; metadata: object }): void;
      remove(index: number): void;
    };
  };
}

/** It is looked up at each use, since a cell that is out of sight has not taken its outputs in yet. */
function find(output: Widget): CodeCell | undefined {
  let cell: (Widget & Partial<CodeCell>) | null = output;
  while (cell && !(cell.outputArea && cell.model?.sharedModel)) cell = cell.parent;
  return (cell ?? undefined) as CodeCell | undefined;
}

function codeCell(output: Widget): CodeCell {
  const cell = find(output);
  if (!cell) throw new Refusal('This view has no cell. Edit the graph under the cell that made it.');
  if (cell.readOnly) throw new Refusal('The cell is read-only.');
  return cell;
}

export function cellOf(output: Widget): Cell {
  return {
    identity: () => find(output)?.model ?? output,
    read: () => codeCell(output).model.sharedModel.getSource(),
    write(source) {
      // Only the lines that differ are replaced, which keeps the cursor where it is.
      const { sharedModel } = codeCell(output).model;
      const lines = (text: string) => text.split(/(?<=\n)/);
      const [old, wanted] = [lines(sharedModel.getSource()), lines(source)];
      let start = 0;
      while (old.length && old[0] === wanted[0]) {
        start += old.shift()?.length ?? 0;
        wanted.shift();
      }
      while (old.length && old.at(-1) === wanted.at(-1)) for (const rest of [old, wanted]) rest.pop();
      if (old.length || wanted.length) sharedModel.updateSource(start, start + old.join('').length, wanted.join(''));
    },
    run() {
      const cell = codeCell(output);
      const kind = cell.constructor as unknown as { execute(cell: CodeCell, context: unknown): Promise<unknown> };
      void kind.execute(cell, sessionContext(output));
    },
  };
}

/** Replaces the cell's editable outputs, of which there may now be more or fewer, but for the one at `own`. */
export function replaceOthers(output: Widget, bundles: Bundle[], own: number): void {
  const { outputs } = codeCell(output).model;
  const all = Array.from({ length: outputs.length }, (_, index) => index);
  const ours = all.filter(index => (outputs.get(index).data[MIME_TYPE] as { cell?: unknown } | undefined)?.cell);
  for (const [number, data] of bundles.entries()) {
    const index = ours[number];
    if (index === undefined) outputs.add({ output_type: 'display_data', data, metadata: {} });
    else if (number !== own) outputs.get(index).setData({ data });
  }
  for (const index of ours.slice(bundles.length).reverse()) outputs.remove(index);
}
