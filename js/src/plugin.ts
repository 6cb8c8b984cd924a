/** The JupyterLab plugin that highlights the magics in code cells. */
import type { JupyterFrontEndPlugin } from '@jupyterlab/application';
import { EditorExtensionRegistry, IEditorExtensionRegistry } from '@jupyterlab/codemirror';

import { highlightMagics } from './typing/editor';

const plugin: JupyterFrontEndPlugin<void> = {
  id: 'causalwidgets:highlighting',
  description: 'Highlights causal diagrams and queries in %%identify and %%graph cells.',
  autoStart: true,
  requires: [IEditorExtensionRegistry],
  activate: (_app, registry: IEditorExtensionRegistry) => {
    registry.addExtension({
      name: 'causalwidgets:highlighting',
      factory: ({ model }) =>
        'type' in model && model.type === 'code'
          ? EditorExtensionRegistry.createImmutableExtension(highlightMagics(model.sharedModel.getSource()))
          : null,
    });
  },
};

export default plugin;
