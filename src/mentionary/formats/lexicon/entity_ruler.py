"""The patterns of spaCy's EntityRuler, as far as they spell names out."""

import math
import re
from itertools import product
from typing import Any, NamedTuple

from mentionary.errors import MentionaryError
from mentionary.formats.base.json_values import expecting, json_items, json_lines
from mentionary.formats.base.lines import Lines
from mentionary.lexicon import Entry

MAX_FILE_SPELLINGS = 2_000_000  # that choices of words may add to a file's names
_MAX_PATTERN_SPELLINGS = 1000
_MAX_PATTERN_TOKENS = 1000
_MAX_PATTERN_CHARACTERS = 200_000  # of all its spellings
_WORD_ATTRIBUTES = ("ORTH", "TEXT", "LOWER", "NORM", "LEMMA")
_ANY_PUNCTUATION = "\0"  # stands for IS_PUNCT, until each of the marks takes its place
_PUNCTUATION_MARKS = "-,/:."
# spaCy cuts "don't" into "do" and "n't", and "10mg" into "10" and "mg". Lookup does not.
_SPACE_INSIDE_A_WORD = re.compile(r" (?=n['’]t\b)|(?<=\d) (?=[a-zA-Z]{1,4}\b)|(?<=\bcan) (?=not\b)")
_DIFFERENCE_FROM_SPACY = (
    "spaCy matches a string, ORTH or TEXT in its exact case, a LEMMA in all its forms, and any "
    "mark for IS_PUNCT. Here each is a name, which is matched as a table's would be."
)


class _Token(NamedTuple):
    """The attribute that a token of a pattern tests, and the words that it may be."""

    attribute: str
    words: list[str]  # with "" among them if the token is optional


def read_patterns(lines: Lines) -> list[Entry]:
    """Read a file of patterns, and warn where spaCy would match them otherwise.

    Args:
        lines: The file, in JSON or JSON Lines.

    Returns:
        An entry for each pattern, with its label as the type and each spelling as a name.

    Raises:
        MentionaryError: If a pattern is malformed, or is a rule such as LIKE_NUM.
    """
    lines.kind = "patterns of spaCy's EntityRuler"
    records = json_items(lines) if lines.peek().startswith("[") else json_lines(lines)
    entries = []
    added_spellings = 0
    for record in records:
        with lines.record(), expecting('a spaCy pattern, with a "label" and a "pattern"'):
            tokens = _tokens(record["pattern"])
            entry = _entry(record, _spellings(tokens))
            entries.append(entry)
            added_spellings += len(entry.synonyms)
            if any(token.attribute != "LOWER" for token in tokens):
                lines.warn_once(_DIFFERENCE_FROM_SPACY)
        if added_spellings > MAX_FILE_SPELLINGS:
            problem = f"the patterns have over {MAX_FILE_SPELLINGS:,} spellings. Split them."
            raise lines.error(problem)
    return entries


def _entry(record: Any, spellings: list[str]) -> Entry:
    label = str(record["label"] or "").strip()
    entry_id = str(record.get("id") or "").strip()
    if not label:
        raise ValueError("the label is empty")
    name, *synonyms = spellings
    "".join([name, label, entry_id, *synonyms]).encode()  # refuses half an emoji, as saving would
    return Entry(name, label, entry_id, tuple(synonyms))


def _tokens(pattern: Any) -> list[_Token]:
    if isinstance(pattern, str):
        return [_Token("ORTH", [pattern])]
    return [_token(written) for written in pattern]


def _token(written: Any) -> _Token:
    tests = {attribute.upper(): value for attribute, value in written.items()}
    operator = tests.pop("OP", "1")
    if len(tests) == 1 and operator in ("1", "?"):
        attribute, value = tests.popitem()
        words = _words(attribute, value)
        if words is not None:
            return _Token(attribute, [*words, ""] if operator == "?" else words)
    raise MentionaryError(
        f"the token {written!r:.60} is a rule, not a word. List the names that it stands for, "
        "or leave such patterns out with --skip-bad."
    )


def _words(attribute: str, value: Any) -> list[str] | None:
    """The words that pass a token's test, or None if they cannot be listed."""
    if attribute == "IS_PUNCT" and value is True:
        return [_ANY_PUNCTUATION]
    if attribute not in _WORD_ATTRIBUTES:
        return None
    is_choice = isinstance(value, dict) and list(value) == ["IN"]
    words = value["IN"] if is_choice else [value]
    if isinstance(words, list) and all(isinstance(word, str) for word in words):
        return words
    return None


def _spellings(tokens: list[_Token]) -> list[str]:
    """Every name that a choice of one word for each token gives."""
    choices = [token.words for token in tokens]
    if _is_too_large(choices):
        raise MentionaryError(
            f"the pattern has over {_MAX_PATTERN_SPELLINGS:,} spellings, or is too long. Split it."
        )
    names = []
    for words in product(*choices):
        name = " ".join(words)
        names.append(" ".join(name.split()))

    if any(_ANY_PUNCTUATION in words for words in choices):
        templates = names
        names = []
        for mark in _PUNCTUATION_MARKS:
            names += [template.replace(_ANY_PUNCTUATION, mark) for template in templates]
    if len(tokens) > 1:
        names += [_SPACE_INSIDE_A_WORD.sub("", name) for name in names]

    distinct_names = [name for name in dict.fromkeys(names) if name]
    if not distinct_names:
        raise ValueError("the pattern is empty")
    return distinct_names


def _is_too_large(choices: list[list[str]]) -> bool:
    if len(choices) > _MAX_PATTERN_TOKENS:
        return True
    count = math.prod(map(len, choices))
    longest = sum(max(map(len, words), default=0) + 1 for words in choices)
    return count > _MAX_PATTERN_SPELLINGS or count * longest > _MAX_PATTERN_CHARACTERS
