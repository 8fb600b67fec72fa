"""The patterns of spaCy's EntityRuler, as far as they spell names out."""

import math
from itertools import product
from typing import Any

from mentionary.errors import MentionaryError
from mentionary.formats.base.json_values import expecting, json_items, json_lines
from mentionary.formats.base.lines import Lines
from mentionary.lexicon import Entry
from mentionary.utils.progress import counted

_WORDS = ("ORTH", "TEXT", "LOWER", "NORM", "LEMMA")
_MOST_SPELLINGS = 1000  # of one pattern


def read_patterns(lines: Lines) -> tuple[list[Entry], str]:
    """A pattern's label is its type, and patterns of one id are synonyms."""
    entries = []
    for pattern in json_items(lines) if lines.peek().startswith("[") else json_lines(lines):
        with lines.record(), expecting('a spaCy pattern, with a "label" and a "pattern"'):
            name, *synonyms = _spellings(pattern["pattern"])
            label, key = str(pattern["label"] or "").strip(), str(pattern.get("id") or "").strip()
            if not label:
                raise ValueError("the label is empty")
            "".join([name, label, key, *synonyms]).encode()  # half an emoji could not be saved
            entries.append(Entry(name, label, key, tuple(synonyms)))
    return entries, f"{counted(len(entries), 'pattern')} of spaCy's EntityRuler"


def _spellings(pattern: Any) -> list[str]:
    choices = [[pattern]] if isinstance(pattern, str) else list(map(_choices, pattern))
    if math.prod(map(len, choices)) > _MOST_SPELLINGS:
        raise MentionaryError(f"the pattern has over {_MOST_SPELLINGS:,} spellings. Split it.")
    spellings = (" ".join(" ".join(words).split()) for words in product(*choices))
    if not (names := list(dict.fromkeys(filter(None, spellings)))):
        raise ValueError("the pattern is empty")
    return names


def _choices(token: Any) -> list[str]:
    """The words that a token may be. Lookup ignores a hyphen, so one stands for punctuation."""
    tests = {name.upper(): value for name, value in token.items()}
    operator = tests.pop("OP", "1")
    if len(tests) == 1 and operator in ("1", "?"):
        [(name, value)] = tests.items()
        if name == "IS_PUNCT" and value is True:
            name, value = "ORTH", "-"
        words = value["IN"] if isinstance(value, dict) and list(value) == ["IN"] else [value]
        if name in _WORDS and isinstance(words, list) and all(isinstance(w, str) for w in words):
            return words + [""] * (operator == "?")
    raise MentionaryError(
        f"the token {token!r:.60} is a rule, not a word. List the names that it stands for, "
        "or leave such patterns out with --skip-bad."
    )
