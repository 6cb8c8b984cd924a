/** The card: the answer on top, the graph beside its derivation. It needs a page, and nothing of Jupyter. */
import 'katex/dist/katex.min.css';
import '../style/card.css';
import '../style/findings.css';
import '../style/graph.css';
import '../style/steps.css';

import { header } from './answer/header';
import { StepList } from './answer/steps';
import { Channel } from './channel';
import { type Answer, DataError, type Marks, printed, readViewData, type ViewData } from './data';
import { bindKeys, html, keepInPlace, setAttributes } from './dom';
import { Editor } from './edit/editor';
import { Session } from './edit/session';
import { exportMenu } from './exports/menu';
import { report } from './findings/report';
import { Sequel, SEQUEL_FINDINGS } from './findings/sequel';
import { Figure } from './graph/figure';
import type { Point } from './graph/geometry';
import { type Host, MIME_TYPE } from './host';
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
  try {
    return new View(element, readViewData(data), host);
  } catch (error) {
    if (!(error instanceof DataError)) throw error;
    const message = html('p', 'cw-error', `This output cannot be drawn: ${error.message}. Run its cell again.`);
    message.role = 'alert';
    const card = element.appendChild(html('div', 'cw-card', message));
    return { choose: () => undefined, dispose: () => card.remove() };
  }
}

/** The figure and its editor outlast an edit. Everything else is made afresh. */
class View implements Card {
  private readonly figure: Figure;
  private readonly session?: Session;
  private card: HTMLElement;
  private channel?: Channel;
  private steps?: StepList;
  private sequel?: Sequel;

  constructor(
    element: HTMLElement,
    private data: ViewData,
    private readonly host?: Host,
  ) {
    this.figure = new Figure(data.graph, data.answer?.ancestries, links(data));
    if (data.cell && !data.cell.derived && host?.cell) {
      this.session = new Session(data, data.cell, host, host.cell, this.figure.pane);
      new Editor(this.session, host.cell, this.figure, {
        redraw: (...change) => keepInPlace(this.figure.pane, () => this.redraw(...change)),
        leaveStep: () => this.choose(undefined),
        findings: () => this.channel?.findings ?? {},
      });
    } else if (host?.cell) {
      this.figure.element.querySelector('.cw-controls')?.prepend(readOnly(Boolean(data.cell)));
    }
    this.card = element.appendChild(this.fill(data.answer?.opening));
  }

  choose(index: number | undefined): void {
    if (index !== undefined && this.data.answer?.steps[index]) this.steps?.open(index);
    else this.steps?.choose(undefined);
  }

  dispose(): void {
    if (this.session) this.session.closed = true;
    for (const part of [this.figure, this.steps, this.sequel]) part?.dispose();
    this.card.remove();
  }

  private redraw(data: ViewData, from: ReadonlyMap<string, Point>, onlyMoved: boolean): void {
    const { figure, card: old } = this;
    const [whole, focused] = [figure.showsAll, old.contains(document.activeElement)];
    const wanted = onlyMoved ? this.steps?.index : data.answer?.opening;
    const step = wanted === undefined ? undefined : data.answer?.steps[wanted];
    const opening = step && step.ancestry === undefined ? wanted : undefined; // the graph stays in sight
    if (opening === undefined && this.steps?.index !== undefined) this.host?.onStep?.(undefined);
    for (const part of [this.steps, this.sequel]) part?.dispose();
    this.steps = this.sequel = undefined;
    this.data = data;
    figure.replace(data.graph, data.answer?.ancestries, links(data));
    this.card = this.fill(opening);
    old.replaceWith(this.card);
    if (focused) figure.pane.focus({ preventScroll: true });
    figure.arrive(from, whole && !onlyMoved);
  }

  private fill(opening: number | undefined): HTMLElement {
    const { data, figure } = this;
    const { answer, findings = {} } = data;
    const unsolved = answer && !answer.tone && answer.verdict !== 'identifiable';
    const reports = Object.entries(findings)
      .filter(([name]) => !(unsolved && SEQUEL_FINDINGS.includes(name)))
      .map(([, finding]) => report(printed(finding)));
    const channel = (this.channel = new Channel(data, this.host && this.keeper(this.host)));
    const menu = exportMenu(data, channel, () => this.steps?.index);
    const top = answer ? header(answer) : '';
    const body = html('div', 'cw-body', figure.element);
    const card = html('div', 'cw-card', html('div', 'cw-corner', menu), top, ...reports, body);
    card.classList.toggle('cw-question-card', Boolean(answer?.tone));
    if (answer?.blocks) card.append(report({ heading: '', lead: '', blocks: answer.blocks }));
    // The keys that press a button would otherwise also be shortcuts of the page.
    card.addEventListener('keydown', event => {
      const plain = !event.shiftKey && !event.ctrlKey && !event.metaKey;
      const presses = plain && (event.key === 'Enter' || event.key === ' ');
      if (presses && event.target instanceof HTMLButtonElement) event.stopPropagation();
    });
    if (answer?.steps.length) {
      const steps = this.derive(answer, opening, body);
      if (unsolved) {
        this.sequel = new Sequel(answer, data.graph, channel, () => {
          steps.open(answer.opening ?? answer.steps.length - 1);
          figure.element.scrollIntoView({ block: 'nearest' });
        });
        card.append(this.sequel.element);
      }
    }
    link(card, data);
    return card;
  }

  private derive(answer: Answer, opening: number | undefined, body: HTMLElement): StepList {
    const steps = new StepList(answer, opening, (step, index) => {
      this.figure.show(step);
      this.host?.onStep?.(index);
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
    return (this.steps = steps);
  }

  /** The host as findings see it. The output stays editable, and one that was edited meanwhile is left alone. */
  private keeper(host: Host): Host {
    const { cell } = this.data;
    return {
      ask: request => host.ask(request),
      save: bundle => {
        if (this.session && this.session.source !== cell?.source) return;
        host.save(cell ? { ...bundle, [MIME_TYPE]: { ...(bundle[MIME_TYPE] as object), cell } } : bundle);
      },
    };
  }
}

function links({ answer }: ViewData): Marks['links'] {
  return answer?.steps.flatMap(step => (step.ancestry === undefined && step.links) || []);
}

function readOnly(derived: boolean): HTMLElement {
  const [reason, title] = derived
    ? ['a projection', 'This drawing has edges that are not in the cell. Edit the cell’s text, or another of its outputs.']
    : ['from Python', 'A graph can be edited under the %%identify or %%graph cell in which it is typed.'];
  return setAttributes(html('span', 'cw-read-only', `Read-only: ${reason}`), { title });
}
