/** Editing by keyboard. No plain key gets to the page, where most of them are commands on cells. */
import { at } from '../data';
import type { Figure } from '../graph/figure';
import type { Editor } from './editor';
import { linkOf, sameLink } from './places';

const NUDGE = 20;
const ARROWS = new Map<string, [x: number, y: number]>([
  ['arrowleft', [-1, 0]],
  ['arrowright', [1, 0]],
  ['arrowup', [0, -1]],
  ['arrowdown', [0, 1]],
]);

export function bindKeyboard(editor: Editor, figure: Figure): void {
  let hub: string | undefined; // the node whose edges are being gone through

  const nextNode = (by: number) => {
    const names = [...editor.drawing.nodes].sort((a, b) => a.x - b.x || a.y - b.y).map(node => node.name);
    const { selected } = editor;
    const from = names.findIndex(name => name === (typeof selected === 'object' ? selected.from : selected));
    if (names.length) editor.browse(at(names, from < 0 ? 0 : (from + by + names.length) % names.length));
  };
  const nextEdge = (by: number) => {
    const { selected, drawing } = editor;
    if (selected === undefined) return;
    if (typeof selected === 'string') hub = selected;
    else if (hub !== selected.from && hub !== selected.to) hub = selected.from;
    const links = drawing.edges.map(edge => linkOf(drawing, edge)).filter(({ from, to }) => hub === from || hub === to);
    const from = typeof selected === 'string' ? 0 : 1 + links.findIndex(link => sameLink(link, selected));
    editor.browse([hub, ...links].at((from + by) % (links.length + 1)));
  };
  const enter = () => {
    if (editor.selected === undefined) nextNode(1);
    else if (editor.connecting) editor.pick(editor.selected);
    else editor.rename();
  };
  const letters = new Map<string, () => void>([
    ['n', () => editor.add()],
    ['a', () => editor.connect(false)],
    ['b', () => editor.connect(true)],
    ['t', () => editor.toggle('treatment')],
    ['o', () => editor.toggle('outcome')],
    ['e', () => editor.toggle('evidence')],
    ['l', () => editor.toggle('latent')],
    ['f2', () => editor.rename()],
    ['delete', () => editor.remove()],
    ['backspace', () => editor.remove()],
  ]);

  const command = (event: KeyboardEvent): (() => void) | undefined => {
    const key = event.key.toLowerCase();
    if (event.altKey) return undefined;
    if (event.ctrlKey || event.metaKey) {
      if (key !== 'z' && key !== 'y') return undefined;
      return () => editor.travel(key === 'y' || event.shiftKey ? 'redo' : 'undo');
    }
    if (key === 'enter' || key === ' ') return event.target === figure.pane && !event.shiftKey ? enter : undefined;
    // With nothing selected, the arrows and Escape are for the steps.
    const engaged = editor.selected !== undefined || editor.connecting;
    if (key === 'escape') return engaged || editor.fault ? () => editor.cancel() : undefined;
    const [x, y] = ARROWS.get(key) ?? [];
    if (x === undefined || y === undefined) return letters.get(key) ?? (key.length === 1 ? () => undefined : undefined);
    if (!engaged) return undefined;
    if (event.shiftKey) return () => editor.nudge(x * NUDGE, y * NUDGE);
    return x || editor.connecting ? () => nextNode(x + y) : () => nextEdge(y);
  };
  figure.element.addEventListener('keydown', event => {
    const action = command(event);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    editor.focus();
    action();
  });
}
