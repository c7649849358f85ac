"""Speed and scale. docs/performance.md has the commands and the figures."""
