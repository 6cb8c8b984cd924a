"""Each module here is a suite. It has a function `tables(options)`, which yields Markdown tables."""
