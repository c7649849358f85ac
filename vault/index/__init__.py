"""The indexes under a `VaultStore`. Each is a cache of the log, with one row per passage."""
