"""Words, sentences and abbreviations: what can be known about a text without a list."""
