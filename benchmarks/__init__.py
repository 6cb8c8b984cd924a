"""Time and memory, measured beside other tools. Run `python -m benchmarks --help`."""
