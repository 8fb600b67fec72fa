"""Auditing a lexicon against raw text: which names match, and which of them to distrust."""
