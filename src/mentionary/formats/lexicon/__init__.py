"""Lexicons from tables, typed lists, ontologies and spaCy patterns."""
