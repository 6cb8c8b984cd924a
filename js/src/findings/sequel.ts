/** How the card goes on where there is no formula: the proof, the remedies and the bounds. */
import type { Channel } from '../channel';
import { type Answer, type Drawing, type Finding, printed } from '../data';
import { button, html } from '../dom';
import { Refusal } from '../host';
import { Picker } from './picker';
import { RemedyList } from './remedies';
import { report } from './report';
import { Section } from './section';

export const SEQUEL_FINDINGS = ['counterexample', 'remedies', 'bounds'];

export class Sequel {
  readonly element: HTMLElement;
  private remedies?: RemedyList;

  constructor(
    answer: Answer,
    graph: Drawing,
    private readonly channel: Channel,
    showWitness: () => void,
  ) {
    const link = button('cw-link cw-citation', showWitness, 'Show it on the graph');
    const why = new Section('Why not?', ...(answer.obstacle ? [html('p', '', answer.obstacle, ' ', link)] : []));
    const proof = 'They agree on all the data, and differ on the answer.';
    this.offer(why, 'counterexample', 'Show two models', proof, finding => report(printed(finding)));

    const fix = new Section('What would fix it?');
    const changes = 'Data to collect, variables to measure or assumptions to make.';
    this.offer(fix, 'remedies', 'Find remedies', changes, finding => {
      if (!finding.previews.length) return report(printed(finding));
      this.remedies = new RemedyList(finding, graph);
      return this.remedies.element;
    });

    this.element = html('div', 'cw-sequel', why.element, fix.element, this.bounds().element);
  }

  dispose(): void {
    this.remedies?.dispose();
  }

  /** Shows a finding if the output has it, and otherwise the button that gets it. */
  private offer(section: Section, name: string, label: string, hint: string, draw: (found: Finding) => Node): void {
    const show = () => {
      const finding = this.channel.findings[name];
      if (!finding) return;
      section.content.replaceChildren(draw(finding));
      section.actions.replaceChildren();
    };
    const find = section.action(label, () => this.channel.find(name).then(show));
    section.actions.append(find, html('span', 'cw-hint', hint));
    show();
  }

  private bounds(): Section {
    const section = new Section('What can be said anyway?');
    const show = () => {
      const { bounds } = this.channel.findings;
      if (bounds) section.content.replaceChildren(report(printed(bounds)));
      const hint = html('span', 'cw-hint', 'The range of answers that your data allow.');
      section.actions.replaceChildren(section.action(bounds ? 'Use other data' : 'Choose data', pick), bounds ? '' : hint);
    };
    const pick = async () => {
      const choices = await this.channel.frames();
      if (!choices.frames.length) throw new Refusal('The kernel has no data frame. Load your data into one first.');
      const picker = new Picker(choices);
      const compute = section.action('Compute bounds', async () => {
        if (!picker.data.length) throw new Refusal('Choose a data frame for at least one source.');
        await this.channel.find('bounds', { data: picker.data, weights: picker.weights });
        show();
      });
      const cancel = section.action('Cancel', () => Promise.resolve().then(show));
      cancel.classList.add('cw-minor');
      picker.element.append(compute, cancel);
      section.actions.replaceChildren(picker.element);
    };
    show();
    return section;
  }
}
