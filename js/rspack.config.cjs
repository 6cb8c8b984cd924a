module.exports = {
  // KaTeX lists each font as woff2, woff and ttf. Browsers take the first, so the others stay out of the wheel.
  module: { rules: [{ test: /\.(woff|ttf)$/, type: 'asset/resource', generator: { emit: false } }] },
  performance: { maxAssetSize: 450_000 }, // KaTeX alone is near the default
};
