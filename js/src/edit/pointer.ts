/** Editing with a mouse, a pen or a finger. Dragging nodes and panning belong to the figure. */
import type { Figure } from '../graph/figure';
import { distance, type Point } from '../graph/geometry';
import type { Editor } from './editor';
import { itemAt, nodeAt } from './places';

const CLICK = 4; // the most pixels that a click moves
const REACH = 9; // from an edge, in pixels
const HANDLES = 24; // from a node, within which its handles stay

/** Settles once the pointer has been lifted, and the mouse events that follow have been handled. */
function release(): Promise<void> {
  const listening = new AbortController();
  return new Promise(resolve => {
    const lifted = () => {
      listening.abort();
      setTimeout(resolve);
    };
    for (const type of ['pointerup', 'pointercancel']) {
      window.addEventListener(type, lifted, { capture: true, signal: listening.signal });
    }
  });
}

export function bindPointer(editor: Editor, figure: Figure): void {
  const { pane } = figure;
  let press: { at: Point; onHandle: boolean } | undefined;
  const screen = (event: MouseEvent): Point => [event.clientX, event.clientY];
  const under = (event: MouseEvent) => itemAt(editor.drawing, figure.pointOf(event), REACH / figure.zoom);
  const near = (event: MouseEvent, reach: number) =>
    nodeAt(editor.drawing, figure.pointOf(event), reach / figure.zoom)?.name;

  pane.addEventListener('pointerdown', event => {
    if (event.button || !figure.showsGraph) return;
    editor.holdUntil(release());
    const handle = (event.target as Element).closest<SVGElement>('.cw-handle');
    press = { at: screen(event), onHandle: Boolean(handle) };
    if (!handle) return;
    event.preventDefault(); // or the mouse events that follow would pan the figure
    pane.setPointerCapture(event.pointerId);
    editor.focus();
    editor.connectFrom(handle.dataset.from, handle.dataset.kind === 'bidirected');
  });
  pane.addEventListener('pointermove', event => {
    if (!figure.showsGraph || (event.buttons && !press?.onHandle)) return;
    if (editor.connecting) editor.hover(near(event, REACH), figure.pointOf(event));
    else editor.hover(under(event) ?? near(event, HANDLES));
  });
  pane.addEventListener('pointerleave', () => editor.hover(undefined));
  pane.addEventListener('pointercancel', () => (press = undefined));
  pane.addEventListener('pointerup', event => {
    if (!press) return;
    const [clicked, { onHandle }] = [distance(press.at, screen(event)) <= CLICK, press];
    press = undefined;
    if (onHandle ? clicked : !clicked) return; // after a click on a handle, the next click gives the other end
    if (editor.connecting) editor.pick(near(event, REACH));
    else if (!onHandle) editor.select(under(event));
  });
  pane.addEventListener('dblclick', event => {
    if (!figure.showsGraph || editor.connecting) return;
    const item = under(event);
    editor.select(item);
    if (item === undefined) editor.add(figure.pointOf(event));
    else editor.rename();
  });
}
