"""The user's list of names, and matching it against text."""

from mentionary.lexicon.entries import Entry, Lexicon

__all__ = ["Entry", "Lexicon"]
