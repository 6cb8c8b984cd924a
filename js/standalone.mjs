/**
 * Builds card.js, which defines the one variable `causalwidgets`; card.css, with its fonts inside it;
 * and loader.js, the module by which a widget gets those two.
 */
import { build } from 'esbuild';

const common = { outdir: '../causalwidgets/static', bundle: true, minify: true, target: 'es2022', logLevel: 'warning' };

await build({
  ...common,
  entryPoints: { card: 'src/standalone.ts' },
  format: 'iife',
  globalName: 'causalwidgets',
  // KaTeX lists each font as woff2, woff and ttf. Browsers take the first.
  loader: { '.woff2': 'dataurl', '.woff': 'empty', '.ttf': 'empty' },
});
await build({ ...common, entryPoints: { loader: 'src/widget/loader.ts' }, format: 'esm' });
