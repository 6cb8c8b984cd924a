/** A card's requests. Each is made of the saved data, so the kernel remembers nothing between them. */
import { DataError, type Findings, type Frames, readFrames, readReply, readViewData, type ViewData } from './data';
import { type Exported, readExported } from './exports/files';
import { type Host, MIME_TYPE, NO_KERNEL, Refusal } from './host';

export class Channel {
  findings: Findings;
  private waiting = false;

  constructor(
    private readonly data: ViewData,
    private readonly host?: Host,
  ) {
    this.findings = data.findings ?? {};
  }

  async frames(): Promise<Frames> {
    return readFrames(await this.ask({ ask: 'frames' }));
  }

  /** Has a finding worked out, and saved in the output beside the others. */
  async find(name: string, options: object = {}): Promise<void> {
    const { bundle } = readReply(await this.ask({ ask: name, findings: this.findings, ...options }));
    if (!bundle) throw new DataError('the reply has no output');
    this.findings = readViewData(bundle[MIME_TYPE]).findings ?? {};
    this.host?.save(bundle);
  }

  /** Has a file written. An output with no problem to pose again has only what it shows to go by. */
  async export(format: string, step?: number): Promise<Exported> {
    const { problem, graph, answer } = this.data;
    const subject = problem ? { findings: this.findings } : { graph, answer };
    return readExported(await this.ask({ ask: 'export', format, step, ...subject }));
  }

  private async ask(request: object): Promise<unknown> {
    if (!this.host) throw new Refusal(NO_KERNEL);
    // Two at once would each save an output without the other's finding.
    if (this.waiting) throw new Refusal('The kernel is busy. Try again when it has finished.');
    this.waiting = true;
    try {
      const reply = await this.host.ask({ version: this.data.version, problem: this.data.problem, ...request });
      const { error } = readReply(reply);
      if (error !== undefined) throw new Refusal(error);
      return reply;
    } finally {
      this.waiting = false;
    }
  }
}
