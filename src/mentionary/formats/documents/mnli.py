"""Entailment pairs in MNLI's format: JSON Lines, or tab-separated with a header."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from mentionary.errors import MentionaryError
from mentionary.formats.base.lines import Lines, open_lines

# MNLI's own files name their labels. Its copy on the hub numbers them.
_FIELDS = (("sentence1", "sentence2", "gold_label"), ("premise", "hypothesis", "label"))
_ENTAILED = {"entailment": True, "neutral": False, "contradiction": False, "not_entailment": False}
_ENTAILED |= {"0": True, "1": False, "2": False}
_NO_CONSENSUS = ("-", "-1")


class Inference(NamedTuple):
    premise: str
    hypothesis: str
    entailed: bool


def read_mnli(path: Path) -> list[Inference]:
    """A pair that its labellers split on has no label, and so is not among these."""
    inferences = []
    with open_lines(path) as lines:
        for record in _records(lines):
            fields = next((own for own in _FIELDS if record.keys() >= set(own)), None)
            if fields is None:
                raise lines.error(f"expected the fields {' or '.join(map(', '.join, _FIELDS))}.")
            premise, hypothesis, label = (str(record[name]).strip() for name in fields)
            if label.lower() in _ENTAILED:
                inferences.append(Inference(premise, hypothesis, _ENTAILED[label.lower()]))
            elif label not in _NO_CONSENSUS:
                raise lines.error(f"the label {label!r} is not one of: {', '.join(_ENTAILED)}.")
    if not inferences:
        raise MentionaryError(f"{path} holds no labelled pairs. Give a file such as MNLI's.")
    return inferences


def _records(lines: Lines) -> Iterator[dict[str, Any]]:
    header: list[str] = []
    for line in lines:
        if line.isspace():
            continue
        if header:  # MNLI's tables do not quote, and hold stray quotation marks
            yield dict(zip(header, line.split("\t"), strict=False))
        elif line.lstrip().startswith("{"):
            try:
                yield json.loads(line)
            except (ValueError, RecursionError) as error:
                raise lines.error(f"not JSON ({error}). Give one object a line.") from error
        else:
            header = [name.strip().lower() for name in line.split("\t")]
