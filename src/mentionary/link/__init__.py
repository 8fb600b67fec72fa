"""Linkers: from typed spans to entries."""
