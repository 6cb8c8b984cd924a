/** The card: the answer on top, the graph beside its derivation. It needs a page, and nothing of Jupyter. */
import 'katex/dist/katex.min.css';
import '../style/card.css';
import '../style/findings.css';
import '../style/graph.css';
import '../style/steps.css';

import { header } from './answer/header';
import { StepList } from './answer/steps';
import { Channel } from './channel';
import { DataError, readViewData, type ViewData } from './data';
import { bindKeys, html } from './dom';
import { exportMenu } from './exports/menu';
import { report } from './findings/report';
import { Sequel, SEQUEL_FINDINGS } from './findings/sequel';
import { Figure } from './graph/figure';
import type { Host } from './host';
import { link } from './linking';

export interface Card {
  /** Chooses a step by its place among the answer's steps. Any other value chooses none. */
  choose(index: number | undefined): void;
  dispose(): void;
}

/**
 * Draws view data at the end of `element`; data that cannot be drawn gives a message there instead.
 * Without a host, the buttons that need a kernel say that there is none.
 */
export function mount(element: HTMLElement, data: unknown, host?: Host): Card {
  const card = element.appendChild(html('div', 'cw-card'));
  let content: Card | undefined;
  try {
    const checked = readViewData(data);
    content = fill(card, checked, host);
    link(card, checked);
  } catch (error) {
    if (!(error instanceof DataError)) throw error;
    const message = html('p', 'cw-error', `This output cannot be drawn: ${error.message}. Run its cell again.`);
    message.role = 'alert';
    card.append(message);
  }
  return {
    choose: index => content?.choose(index),
    dispose() {
      content?.dispose();
      card.remove();
    },
  };
}

function fill(card: HTMLElement, data: ViewData, host?: Host): Card {
  const { graph, answer, findings = {} } = data;
  const unsolved = answer && answer.verdict !== 'identifiable';
  const reports = Object.entries(findings)
    .filter(([name]) => !(unsolved && SEQUEL_FINDINGS.includes(name)))
    .map(([, finding]) => report(finding.report));
  const figure = new Figure(graph, answer?.ancestries);
  const body = html('div', 'cw-body', figure.element);
  const channel = new Channel(data, host);
  let steps: StepList | undefined;
  let sequel: Sequel | undefined;
  const content: Card = {
    choose(index) {
      if (index !== undefined && answer?.steps[index]) steps?.open(index);
      else steps?.choose(undefined);
    },
    dispose() {
      for (const part of [figure, steps, sequel]) part?.dispose();
    },
  };
  const corner = html('div', 'cw-corner', exportMenu(data, channel, () => steps?.index));
  card.append(corner, ...(answer ? [header(answer)] : []), ...reports, body);
  // The keys that press a button would otherwise also be shortcuts of the page.
  card.addEventListener('keydown', event => {
    const presses = (event.key === 'Enter' || event.key === ' ') && !event.shiftKey && !event.ctrlKey && !event.metaKey;
    if (presses && event.target instanceof HTMLButtonElement) event.stopPropagation();
  });
  if (!answer?.steps.length) return content;

  steps = new StepList(answer, (step, index) => {
    figure.show(step);
    host?.onStep?.(index);
  });
  body.append(steps.element);
  bindKeys(body, {
    ArrowDown: () => steps.move(1),
    ArrowUp: () => steps.move(-1),
    ArrowRight: () => steps.move(1),
    ArrowLeft: () => steps.move(-1),
    Home: () => steps.move(-Infinity),
    End: () => steps.move(Infinity),
    Escape: () => steps.choose(undefined),
  });
  if (!unsolved) return content;

  sequel = new Sequel(answer, graph, channel, () => {
    steps.open(answer.opening ?? answer.steps.length - 1);
    figure.element.scrollIntoView({ block: 'nearest' });
  });
  card.append(sequel.element);
  return content;
}
