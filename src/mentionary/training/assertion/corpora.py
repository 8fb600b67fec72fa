"""Examples from two public corpora, whose labels an NLI model (the teacher) turns into assertions.

Neither labels assertions. BioScope marks scopes, and a scope holds much that is present: in "the
drug did not lessen the pain" there is pain. PHEE's label often concerns the link from a drug to
its effect, and not the effect. So the teacher reads each mention that a corpus puts in doubt, and
the mention is kept only where the teacher is sure and the corpus allows its answer.
"""

import json
import lzma
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForSequenceClassification

from mentionary.assertion.cues import find_cues
from mentionary.document import Assertion, Document, Mention
from mentionary.text.words import word_forms
from mentionary.training.assertion.examples import Example, as_example
from mentionary.training.core.encoder import NLI_ENCODER, load_encoder, mixed_precision
from mentionary.utils.progress import Progress

_LONGEST_SENTENCE = 200  # characters
_LEAST_CONFIDENCE = 0.8
_MEANINGS: dict[str, Assertion] = {
    "entailment": "present",
    "contradiction": "negated",
    "neutral": "possible",
}
# BioScope marks no mentions. This stands in for a noun phrase: up to three words after a
# determiner or a preposition, and before punctuation or a function word.
_NOUN_PHRASE = re.compile(
    r"\b(?:no|any|the|an?|of|without|in|by|for|with) (?!(?:the|an?|any|no|which) )"
    r"((?:[\w-]+ ){0,2}?[\w-]+)"
    r"(?=[.,;]| (?:of|in|on|was|were|is|are|and|or|by|to|with|that|but)\b)"
)


def read_corpus(path: Path) -> list[Document]:
    """Read the short sentences of a corpus that hold a cue and a mention.

    Args:
        path: JSON Lines, compressed with xz. A record has `text`, and either `mentions` with
            `start`, `end` and `assertion`, or `scopes` as [start, end, assertion].
    """
    documents = []
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        for line in lines:
            record = json.loads(line)
            text = record["text"]
            mentions = list(_mentions(record))
            if mentions and len(text) <= _LONGEST_SENTENCE and find_cues(word_forms(text)):
                documents.append(Document(text, mentions=mentions))
    return documents


def _mentions(record: dict[str, Any]) -> Iterator[Mention]:
    """A record's own mentions, or its noun phrases with the label of the scope that holds each."""
    text = record["text"]
    for mention in record.get("mentions", ()):
        start = mention["start"]
        end = mention["end"]
        yield Mention(start, end, text[start:end], "Thing", assertion=mention["assertion"])
    if "scopes" not in record:
        return
    for phrase in _NOUN_PHRASE.finditer(text):
        start, end = phrase.span(1)
        assertion: Assertion = "present"
        for scope_start, scope_end, label in sorted(record["scopes"]):  # the innermost wins
            if scope_start <= start and end <= scope_end:
                assertion = label
        yield Mention(start, end, phrase[1], "Thing", assertion=assertion)


class EntailmentTeacher:
    """An NLI model that is asked whether a sentence entails "There was X." for a mention X."""

    _model: Any

    def __init__(self) -> None:
        self._model, self._tokenizer = load_encoder(NLI_ENCODER, AutoModelForSequenceClassification)
        self._model.eval().to(mixed_precision(torch.device("cpu")))
        self._assertions = [_MEANINGS[label] for label in self._model.config.id2label.values()]

    def judge(self, sentence: str, name: str) -> Assertion | None:
        """The assertion of `name` in `sentence`, or None where the teacher is not sure."""
        pair = self._tokenizer(sentence, f"There was {name}.", return_tensors="pt")
        with torch.no_grad():
            probabilities = self._model(**pair).logits[0].float().softmax(dim=0)
        if probabilities.max() < _LEAST_CONFIDENCE:
            return None
        return self._assertions[int(probabilities.argmax())]


def confirmed_examples(
    documents: Sequence[Document], teacher: EntailmentTeacher, progress: Progress
) -> list[Example]:
    """Check a corpus's negated and possible mentions with the teacher, and drop the doubtful ones.

    Args:
        documents: From `read_corpus`.
        teacher: Reads each mention that the corpus has as negated or possible. It may confirm that
            label or find the mention present. With any other answer the mention is dropped.
        progress: Where to report.
    """
    examples = []
    for done, document in enumerate(documents, 1):
        kept = []
        for mention in document.mentions:
            if mention.assertion == "present":
                kept.append(mention)
                continue
            answer = teacher.judge(document.text, mention.text)
            if answer in ("present", mention.assertion):
                kept.append(replace(mention, assertion=answer))
        if kept:
            examples.append(as_example(replace(document, mentions=kept)))
        progress.advance("Asking the teacher", done, len(documents))
    return examples
