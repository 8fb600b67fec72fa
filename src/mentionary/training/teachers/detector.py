"""A general detector of proper names, and how far the list bears it out."""

import random
from collections import defaultdict
from collections.abc import Mapping
from statistics import fmean

from transformers import AutoModelForTokenClassification

from mentionary.document import Mention
from mentionary.text.words import split_words
from mentionary.training.core.loop import Run
from mentionary.training.teachers.encoding import FrozenEncoder, Vectors
from mentionary.training.teachers.text import FlatText, Span

_TRIAL_WORDS = 3000


class NameDetector:
    """A pretrained BIO tagger. Its spans are used, and its types are not.

    Args:
        name: The hub name or folder of a token classifier with tags such as "B-PER".
        run: As for `FrozenEncoder`.
    """

    def __init__(self, name: str, run: Run) -> None:
        self._seed = run.seed
        self._encoder = FrozenEncoder(name, run, thirds=[2], loader=AutoModelForTokenClassification)

    def detect(self, text: FlatText) -> tuple[set[Span], Vectors]:
        """The spans of the proper names in a text, and the tagger's vector for each word."""
        arrays = self._encoder.read(text, "Detecting proper names")
        labels = self._encoder.config.id2label or {}
        spans: list[Span] = []
        for word, tag in enumerate(labels[tag] for tag in arrays["tags"].tolist()):
            if tag == "O":
                continue
            before = spans[-1][1] if spans else -2
            is_inside = before == word and (tag.startswith("I") or text.is_joined[word])
            is_hyphenated = before == word - 1 and not text.keys[before] and text.is_joined[word]
            is_in_sentence = text.sentence_of[word] == text.sentence_of[max(before - 1, 0)]
            if (is_inside or is_hyphenated) and is_in_sentence:
                spans[-1] = spans[-1][0], word + 1
            else:
                spans.append((word, word + 1))
        return set(spans), arrays["vectors"]

    def recall(self, text: FlatText, known: Mapping[Span, Mention]) -> float:
        """The share of listed names that it finds with the right edges, in a few sentences.

        It has never seen the list, so this measures it with no labels. Each name is one vote.
        """
        by_sentence = defaultdict(list)
        for span in known:
            by_sentence[text.sentence_of[span[0]]].append(span)
        order = sorted(by_sentence)
        random.Random(self._seed).shuffle(order)
        asked: dict[str, Span] = {}
        sentences, size = [], 0
        for index in order:
            sentence = text.sentences[index]
            new = [span for span in by_sentence[index] if text.key(span) not in asked]
            if new and size < _TRIAL_WORDS:
                shift = size - sentence.start
                asked |= {text.key(span): (span[0] + shift, span[1] + shift) for span in new}
                sentences.append(split_words(text.surface(sentence)))
                size += len(sentence)
        detected, _ = self.detect(FlatText(sentences))
        return fmean(span in detected for span in asked.values())
