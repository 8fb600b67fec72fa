"""Sizes that a list controls."""

import json

import pytest

from mentionary import MentionaryError
from mentionary.formats.lexicon import entity_ruler


def test_a_row_of_too_many_cells_is_refused(entries):
    with pytest.raises(MentionaryError, match="over 16,384 cells"):
        entries("a.csv", "a," * 16_385)


def test_patterns_may_not_spell_out_too_many_names(entries, monkeypatch):
    def pattern(tokens):
        return json.dumps({"label": "A", "pattern": [{"LOWER": {"IN": ["a", "b"]}}] * tokens})

    with pytest.raises(MentionaryError, match="line 1: the pattern has over 1,000 spellings"):
        entries("a.jsonl", pattern(10))
    monkeypatch.setattr(entity_ruler, "MAX_FILE_SPELLINGS", 20)
    with pytest.raises(MentionaryError, match="line 3: the patterns have over 20 spellings"):
        entries("a.jsonl", f"{pattern(3)}\n" * 5)
