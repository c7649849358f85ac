"""Speed and scale. docs/benchmarks.md has the commands and the figures."""
