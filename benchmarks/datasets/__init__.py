"""Readers of public data sets, each in its publisher's schema. Labels stay on this side of the wire."""
