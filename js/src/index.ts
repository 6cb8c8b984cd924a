/** The JupyterLab mime renderer: with kernel.ts and cell.ts, all that knows of Jupyter. */
import type { IRenderMime } from '@jupyterlab/rendermime-interfaces';
import { Widget } from '@lumino/widgets';

import type { Card } from './card';
import { cellOf, replaceOthers } from './cell';
import { type Bundle, type Host, MIME_TYPE } from './host';
import { askKernel, sessionContext } from './kernel';

class Renderer extends Widget implements IRenderMime.IRenderer {
  private card?: Card;
  private saving = false;

  async renderModel(model: IRenderMime.IMimeModel): Promise<void> {
    if (this.saving) return; // the card shows this data already, and keeps the reader's place
    // Loaded here, so that a notebook without such an output never pays for KaTeX.
    const { mount } = await import('./card');
    if (this.isDisposed) return;
    this.card?.dispose();
    this.card = mount(this.node, model.data[MIME_TYPE], this.host(model));
  }

  private host(model: IRenderMime.IMimeModel): Host {
    const save = (bundle: Bundle | undefined) => {
      if (this.isDisposed) return; // the cell was run or cleared meanwhile
      this.saving = true;
      try {
        model.setData({ data: bundle as IRenderMime.IMimeModel['data'] });
      } finally {
        this.saving = false;
      }
    };
    return {
      ask: request => askKernel(this, model, request),
      cell: cellOf(this, () => sessionContext(this)),
      save,
      saveAll: (bundles, own) => {
        save(bundles[own]);
        replaceOthers(this, bundles, own);
      },
    };
  }

  override dispose(): void {
    this.card?.dispose();
    super.dispose();
  }
}

const extension: IRenderMime.IExtension = {
  id: 'causalwidgets:renderer',
  description: 'Draws a causal diagram beside the derivation of its formula.',
  rendererFactory: { safe: true, mimeTypes: [MIME_TYPE], createRenderer: () => new Renderer() },
  rank: -20, // ahead of the HTML and LaTeX in the same output
  dataType: 'json',
};

export default extension;
