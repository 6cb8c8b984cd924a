/** A card that follows a widget's model. The kernel holds the state, so that every view of it shows the same. */
import { type Card, mount } from '../card';
import { html } from '../dom';
import type { Host } from '../host';

const PATIENCE = 2000; // milliseconds before the reader is told that the kernel has not answered
const WAITING = 'Waiting for the kernel. If it was restarted, run this cell again.';
const NO_STEP = -1;

interface State {
  _assets: string;
  _view: {
    data: unknown;
    source: string;
    revision: number;
    /** The card whose request made this revision, and which draws it by itself. */
    origin: string | null;
    /** The steps that a long derivation's view leaves out. */
    gap: [start: number, length: number];
  };
  _notice: string;
  step: number;
}

interface Reply {
  id: string;
  reply: unknown;
}

export interface Model {
  get<Key extends keyof State>(key: Key): State[Key];
  set(key: 'step', value: number): void;
  save_changes(): void;
  send(message: object): void;
  on(event: string, handler: (message: Reply) => void): void;
  off(event: string, handler: (message: Reply) => void): void;
  widget_manager: { get_model(id: string): Promise<{ get(key: 'digest' | 'script' | 'style'): string }> };
}

/** Draws the widget in `element`, and gives the function that takes it away. */
export function render(model: Model, element: HTMLElement): () => void {
  const notice = html('div', 'cw-notice');
  notice.role = 'alert';
  element.classList.add('cw-widget');
  element.append(notice);
  const pending = new Map<string, (reply: unknown) => void>();
  const origin = crypto.getRandomValues(new Uint32Array(2)).join('-');
  let requests = 0;
  let card: Card | undefined;
  let following = false; // while the card is being made to match the model, it has nothing to tell it

  function ask(request: object): Promise<unknown> {
    const id = `${origin}/${++requests}`;
    const timer = setTimeout(() => (notice.textContent = WAITING), PATIENCE);
    return new Promise(resolve => {
      pending.set(id, reply => {
        clearTimeout(timer);
        pending.delete(id);
        showNotice();
        resolve(reply);
      });
      model.send({ id, origin, revision: model.get('_view').revision, request });
    });
  }

  function onStep(index: number | undefined): void {
    if (following) return;
    const [start, length] = model.get('_view').gap;
    model.set('step', index === undefined ? NO_STEP : index < start ? index : index + length);
    model.save_changes();
  }

  function follow(change: () => void): void {
    following = true;
    try {
      change();
    } finally {
      following = false;
    }
  }

  function showStep(): void {
    const step = model.get('step');
    const [start, length] = model.get('_view').gap;
    follow(() => card?.choose(step < start ? step : step < start + length ? undefined : step - length));
  }

  function showNotice(): void {
    notice.textContent = model.get('_notice');
  }

  function draw(): void {
    const view = model.get('_view');
    if (card && view.origin === origin) return;
    let { source } = view;
    const cell = { read: () => source, write: (text: string) => void (source = text) };
    const host: Host = { ask, cell, onStep, save: () => undefined }; // the kernel saved it as it replied
    follow(() => {
      card?.dispose();
      card = mount(element, view.data, host);
    });
    showStep();
  }

  const handlers = Object.entries({
    'change:_view': draw,
    'change:step': showStep,
    'change:_notice': showNotice,
    'msg:custom': ({ id, reply }: Reply) => pending.get(id)?.(reply),
  });
  for (const [event, handler] of handlers) model.on(event, handler);
  showNotice();
  draw();
  return () => {
    for (const [event, handler] of handlers) model.off(event, handler);
    card?.dispose();
    notice.remove();
  };
}
