/** The editor's buttons, and the line that says what to do next or what went wrong. */
import { button, html, setAttributes, svg } from '../dom';
import type { Editor } from './editor';
import { ICONS } from './marks';
import { nodeNamed } from './places';

const ADD = 'M7 2.5v9M2.5 7h9';
const UNDO = 'M5 2L2 5l3 3M2 5h6.5a3.5 3.5 0 0 1 0 7H6';
const REDO = 'M9 2l3 3l-3 3M12 5H5.5a3.5 3.5 0 0 0 0 7H8';
const ROLES = { treatment: 'Treatment', outcome: 'Outcome', evidence: 'Evidence' } as const;

export class Toolbar {
  readonly tools = html('div', 'cw-tools');
  /** What can be done to the selection. */
  readonly actions = html('div', 'cw-selection-actions');
  readonly line = html('div', 'cw-edit-line');
  private readonly message = html('span');
  private readonly offer = html('span');
  private readonly spoken = html('span', 'cw-spoken');
  private readonly refreshers: (() => void)[] = [];

  constructor(private readonly editor: Editor) {
    const node = () => nodeNamed(editor.drawing, editor.selected);
    const connector = (label: string, title: string, icon: string, bidirected: boolean) => {
      const element = this.tool(label, title, () => editor.connect(bidirected), icon);
      return this.pressed(element, () => editor.connecting?.bidirected === bidirected);
    };
    const traveller = (way: 'undo' | 'redo', label: string, keys: string, icon: string) => {
      const element = this.tool('', `${label} (${keys})`, () => editor.travel(way), icon);
      this.refreshers.push(() => (element.ariaDisabled = String(!editor.session.can(way))));
      return setAttributes(element, { 'aria-label': label });
    };
    this.tools.append(
      this.tool('Variable', 'Add a variable (N)', () => editor.add(), ADD),
      connector('Arrow', 'Draw an arrow from a cause to its effect (A)', ICONS.arrow, false),
      connector('Hidden cause', 'Join two variables that have an unmeasured common cause (B)', ICONS.arc, true),
      html('span', 'cw-divider'),
      traveller('undo', 'Undo', 'Ctrl+Z', UNDO),
      traveller('redo', 'Redo', 'Ctrl+Shift+Z', REDO),
    );

    const roles = (['treatment', 'outcome', 'evidence'] as const).map(role => {
      const element = this.tool(ROLES[role], `Mark as ${role} (${ROLES[role].charAt(0)})`, () => editor.toggle(role));
      return this.pressed(element, () => node()?.role === role);
    });
    const latent = this.tool('Latent', 'Mark as unmeasured (L)', () => editor.toggle('latent'));
    const ofNode = [
      ...roles,
      this.pressed(latent, () => Boolean(node()?.latent)),
      html('span', 'cw-divider'),
      this.tool('Rename', 'Rename (Enter)', () => editor.rename()),
    ];
    const remove = this.tool('Delete', 'Delete (Del)', () => editor.remove());
    this.actions.append(...ofNode, remove);
    this.refreshers.push(() => {
      this.actions.hidden = editor.selected === undefined || Boolean(editor.connecting);
      for (const element of ofNode) element.hidden = typeof editor.selected === 'object';
    });
    setAttributes(this.tools, { role: 'group', 'aria-label': 'Edit the graph' });
    setAttributes(this.actions, { role: 'group', 'aria-label': 'Edit the selection' });
    this.message.role = 'status';
    this.spoken.role = 'status';
    this.line.append(this.message, this.offer, this.spoken);
  }

  /** Tells a screen reader what an edit has led to. */
  announce(outcome: string): void {
    this.spoken.textContent = `Edited. ${outcome}`;
  }

  refresh(): void {
    for (const refresher of this.refreshers) refresher();
    const { fault } = this.editor;
    const text = fault?.message ?? this.hint();
    if (this.message.textContent !== text) this.message.textContent = text;
    this.line.classList.toggle('cw-refusal', Boolean(fault));
    this.offer.replaceChildren(fault?.run ? button('cw-tool cw-offer', fault.run, 'Run the cell') : '');
  }

  private hint(): string {
    const { connecting, selected, drawing } = this.editor;
    if (connecting) {
      const { from, bidirected } = connecting;
      const first = bidirected ? 'Choose one of the two variables.' : 'Choose the cause.';
      const second = bidirected ? `What shares a hidden cause with ${from}?` : `What does ${from} cause?`;
      const choice = typeof selected === 'string' && selected !== from ? ` (${selected})` : '';
      return `${from === undefined ? first : second} Click it, or use ←\u00a0→ and Enter${choice}. Esc cancels.`;
    }
    if (this.editor.working) return 'Working out the new answer…';
    if (typeof selected === 'string') {
      return `${selected}: drag a handle to draw an edge. ←\u00a0→ other variables, ↑\u00a0↓ its edges, Shift+arrows move it.`;
    }
    if (selected) return `${selected.from} ${selected.bidirected ? '↔' : '→'} ${selected.to}: Delete removes this edge.`;
    if (!drawing.nodes.length) return 'What you draw here is written into the cell.';
    return 'Click a variable or an edge to change it (or press Enter). Double-click to add a variable.';
  }

  private tool(label: string, title: string, action: () => void, icon?: string): HTMLButtonElement {
    const picture = icon ? svg('svg', { viewBox: '0 0 14 14', 'aria-hidden': 'true' }, svg('path', { d: icon })) : '';
    const press = () => {
      this.editor.focus(); // where the keys go on working, and the button may be about to go
      action();
    };
    return setAttributes(button('cw-tool', press, picture, label), { title });
  }

  private pressed(element: HTMLElement, isOn: () => boolean): HTMLElement {
    this.refreshers.push(() => (element.ariaPressed = String(isOn())));
    return element;
  }
}
