/** All the code that each widget carries. The card itself comes from one model that they share. */
import type { Model, render } from './view';

interface Bundle {
  render: typeof render;
}

// anywidget evaluates this module anew for each widget, so what has been loaded is kept on the page.
const page = globalThis as { causalwidgetsBundles?: Map<string, Promise<Bundle>> };

async function load(script: string, style: string): Promise<Bundle> {
  document.head.append(Object.assign(document.createElement('style'), { textContent: style }));
  const url = URL.createObjectURL(new Blob([script, '\nexport default causalwidgets;'], { type: 'text/javascript' }));
  try {
    return ((await import(url)) as { default: Bundle }).default;
  } finally {
    URL.revokeObjectURL(url);
  }
}

export default {
  async render({ model, el }: { model: Model; el: HTMLElement }): Promise<() => void> {
    const assets = await model.widget_manager.get_model(model.get('_assets').replace('IPY_MODEL_', ''));
    const bundles = (page.causalwidgetsBundles ??= new Map<string, Promise<Bundle>>());
    const bundle = bundles.get(assets.get('digest')) ?? load(assets.get('script'), assets.get('style'));
    bundles.set(assets.get('digest'), bundle);
    return (await bundle).render(model, el);
  },
};
