// KaTeX lists each font as woff2, woff and ttf. Every browser takes the first, so the others stay out of the wheel.
module.exports = { module: { rules: [{ test: /\.(woff|ttf)$/, type: 'asset/resource', generator: { emit: false } }] } };
