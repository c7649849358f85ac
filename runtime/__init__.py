"""One turn: config, ingest, field, gate, walk, realizers, models and replay."""
