/** Builds card.js, which defines the one global `causalwidgets`, and card.css, with its fonts inside it. */
import { build } from 'esbuild';

await build({
  entryPoints: { card: 'src/standalone.ts' },
  outdir: '../causalwidgets/static',
  bundle: true,
  minify: true,
  format: 'iife',
  globalName: 'causalwidgets',
  target: 'es2022',
  // KaTeX lists each font as woff2, woff and ttf. Browsers take the first.
  loader: { '.woff2': 'dataurl', '.woff': 'empty', '.ttf': 'empty' },
  logLevel: 'warning',
});
