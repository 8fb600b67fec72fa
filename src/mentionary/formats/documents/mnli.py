"""Entailment pairs in MNLI's format: JSON Lines, or tab-separated with a header."""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from mentionary.errors import MentionaryError
from mentionary.formats.base.json_values import json_lines
from mentionary.formats.base.lines import Lines, open_lines

# The fields of the premise, the hypothesis and the label: in MNLI's own files, and on the hub.
_LAYOUTS = (("sentence1", "sentence2", "gold_label"), ("premise", "hypothesis", "label"))
_IS_ENTAILED = {
    "entailment": True,
    "neutral": False,
    "contradiction": False,
    "not_entailment": False,
    "0": True,  # the hub's copy numbers its labels
    "1": False,
    "2": False,
}
_NO_CONSENSUS = ("-", "-1")


class Inference(NamedTuple):
    """Two sentences, and whether the first entails the second."""

    premise: str
    hypothesis: str
    entailed: bool


def read_mnli(path: Path) -> list[Inference]:
    """Read the labelled pairs of a file. Pairs with no consensus on their label are skipped.

    Args:
        path: A file with the fields `sentence1`, `sentence2` and `gold_label`, or `premise`,
            `hypothesis` and `label`. Neutral and contradiction both count as not entailed.

    Raises:
        MentionaryError: If it cannot be read, has no labelled pair, or has a malformed line.
    """
    inferences = []
    with open_lines(path) as lines:
        for record in _records(lines):
            premise, hypothesis, label = _fields(record, lines)
            if label.lower() in _IS_ENTAILED:
                inferences.append(Inference(premise, hypothesis, _IS_ENTAILED[label.lower()]))
            elif label not in _NO_CONSENSUS:
                raise lines.error(f"the label {label!r} is not one of: {', '.join(_IS_ENTAILED)}.")
    if not inferences:
        raise MentionaryError(f"{path} holds no labelled pairs. Give a file such as MNLI's.")
    return inferences


def _fields(record: object, lines: Lines) -> list[str]:
    """A record's premise, hypothesis and label."""
    for names in _LAYOUTS:
        if isinstance(record, dict) and all(name in record for name in names):
            return [str(record[name]).strip() for name in names]
    expected = " or ".join(", ".join(names) for names in _LAYOUTS)
    raise lines.error(f"expected the fields {expected}.")


def _records(lines: Lines) -> Iterator[Any]:
    first_character = lines.peek()[:1]
    if first_character == "{":
        yield from json_lines(lines)
        return
    # MNLI's tables hold stray quotation marks, so only a quoted header turns quoting on.
    filled = (line for line in lines if not line.isspace())
    quoting: Any = csv.QUOTE_ALL if first_character == '"' else csv.QUOTE_NONE
    rows = csv.reader(filled, delimiter="\t", quoting=quoting)
    try:
        header = [name.strip().lower() for name in next(rows, [])]
        for row in rows:
            if any(map(str.strip, row[len(header) :])):
                raise lines.error("the row has more cells than the header. Remove the stray tab.")
            yield dict(zip(header, row, strict=False))
    except csv.Error as error:
        raise lines.error(f"not a row of a table ({error}). Give one pair a line.") from error
