/** The JupyterLab mime renderer: the only module that knows of Jupyter. */
import type { IRenderMime } from '@jupyterlab/rendermime-interfaces';
import { Widget } from '@lumino/widgets';

import type { Card } from './card';

const MIME_TYPE = 'application/vnd.causalwidgets+json';

class Renderer extends Widget implements IRenderMime.IRenderer {
  private card?: Card;

  async renderModel(model: IRenderMime.IMimeModel): Promise<void> {
    // Loaded here, so that a notebook without such an output never pays for KaTeX.
    const { mount } = await import('./card');
    if (this.isDisposed) return;
    this.card?.dispose();
    this.card = mount(this.node, model.data[MIME_TYPE]);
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
