/** Requests from JupyterLab or Notebook to the kernel of the notebook or console that an output is in. */
import type { IRenderMime } from '@jupyterlab/rendermime-interfaces';
import type { Kernel, Session } from '@jupyterlab/services';
import type { Widget } from '@lumino/widgets';

import { NO_KERNEL, Refusal } from './host';

/** The only source that is ever sent. The request goes beside it, as the message's metadata. */
const EXPRESSION = '__import__("causalwidgets.notebook.kernel", fromlist=["Reply"]).Reply()';

type Json = Parameters<Kernel.IKernelConnection['requestExecute']>[2];
type Evaluated = { status: 'ok'; data: Record<string, unknown> } | { status: 'error'; ename: string; evalue: string };
type WithSession = Widget & { sessionContext?: { session: Session.ISessionConnection | null } };

export async function askKernel(output: Widget, model: IRenderMime.IMimeModel, request: object): Promise<unknown> {
  if (!model.trusted) throw new Refusal('This output is not trusted. Run its cell, or trust the notebook.');
  const content = { code: '', silent: true, stop_on_error: false, user_expressions: { reply: EXPRESSION } };
  const future = idleKernel(output).requestExecute(content, true, { causalwidgets: request } as Json);
  const reply = await future.done.catch(() => undefined); // it is cancelled when the kernel dies or restarts
  if (reply?.content.status !== 'ok') throw new Refusal('The kernel stopped before it had an answer.');
  const value = reply.content.user_expressions.reply as Evaluated | undefined;
  if (!value) throw new Refusal('This needs an IPython kernel.');
  if (value.status === 'ok') return value.data['application/json'];
  if (value.ename === 'KeyboardInterrupt') throw new Refusal('The kernel was interrupted.');
  throw new Refusal(`The kernel could not answer. ${value.ename}: ${value.evalue}`);
}

export function sessionContext(output: Widget): WithSession['sessionContext'] {
  // The panels of notebooks and consoles have their session under this name, in both applications.
  let panel: WithSession | null = output;
  while (panel && !panel.sessionContext) panel = panel.parent;
  return panel?.sessionContext;
}

function idleKernel(output: Widget): Kernel.IKernelConnection {
  const kernel = sessionContext(output)?.session?.kernel;
  if (!kernel) throw new Refusal(NO_KERNEL);
  if (kernel.status === 'dead') throw new Refusal('The kernel has died. Restart it, and try again.');
  if (kernel.connectionStatus !== 'connected') throw new Refusal('The kernel is not connected. Try again when it is.');
  if (kernel.status === 'busy') throw new Refusal('The kernel is busy. Try again when it has finished.');
  // One that is starting answers when it is ready. Its status may not change until it is asked something.
  return kernel;
}
