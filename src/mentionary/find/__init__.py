"""Finders: from documents to typed spans."""
