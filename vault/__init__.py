"""Memory: the vault, its indexes, the knowledge store and the log."""
