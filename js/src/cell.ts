/** The Jupyter cell that an output is in: its text, and its other outputs. */
import type { CellData } from './data';
import { type Bundle, type Cell, MIME_TYPE, Refusal } from './host';

interface Widget {
  parent: Widget | null;
}

/** What is used of JupyterLab's `CodeCell`. */
interface CodeCell {
  readOnly: boolean;
  outputArea: Widget;
  model: {
    sharedModel: { getSource(): string; updateSource(start: number, end: number, value: string): void };
    outputs: {
      length: number;
      get(index: number): { data: Bundle; setData(options: { data: Bundle }): void };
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

export function cellOf(output: Widget, sessionContext: () => unknown): Cell {
  return {
    identity: () => find(output)?.model ?? output,
    read: () => codeCell(output).model.sharedModel.getSource(),
    write(source) {
      // Only the lines that differ are replaced, which keeps the cursor where it is.
      const { model } = codeCell(output);
      const { sharedModel } = model;
      const lines = (text: string) => text.split(/(?<=\n)/);
      const [old, wanted] = [lines(sharedModel.getSource()), lines(source)];
      let start = 0;
      while (old.length && old[0] === wanted[0]) {
        start += old.shift()?.length ?? 0;
        wanted.shift();
      }
      while (old.length && old.at(-1) === wanted.at(-1)) for (const rest of [old, wanted]) rest.pop();
      if (old.length || wanted.length) sharedModel.updateSource(start, start + old.join('').length, wanted.join(''));
      Reflect.set(model, 'isDirty', false); // takes off the mark that says the outputs are of an older text
    },
    run() {
      const cell = codeCell(output);
      const kind = cell.constructor as unknown as { execute(cell: CodeCell, context: unknown): Promise<unknown> };
      void kind.execute(cell, sessionContext());
    },
  };
}

/** Replaces the cell's editable outputs, but for the one at `own`. No edit changes how many there are. */
export function replaceOthers(output: Widget, bundles: Bundle[], own: number): void {
  const { outputs } = codeCell(output).model;
  for (let index = 0; index < outputs.length; index++) {
    const other = outputs.get(index);
    const number = (other.data[MIME_TYPE] as { cell?: Partial<CellData> } | undefined)?.cell?.output;
    const data = number === undefined || number === own ? undefined : bundles[number];
    if (data) other.setData({ data });
  }
}
