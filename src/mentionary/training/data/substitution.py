"""Putting other listed names into matched contexts, so that a type is more than its few matches."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from mentionary.text.abbreviations import is_acronym
from mentionary.text.words import split_words, word_forms
from mentionary.training.data.labels import Label, Sentence


class Substitution:
    """Replaces each match, with some probability, by another name of its type.

    Acronyms are neither replaced nor put in. Nor are names with a comma:
    "Bearing, ball" is not how text says it.

    Args:
        names: Pairs of a name and its type.
        probability: The chance that a mention is replaced.
        max_width: The most words in a replacement.
    """

    def __init__(
        self, names: Iterable[tuple[str, str]], *, probability: float, max_width: int
    ) -> None:
        self._probability = probability
        self._max_width = max_width
        self._names: defaultdict[str, list[str]] = defaultdict(list)
        for name, type in names:
            if _is_spelled_out(name):
                self._names[type].append(name)

    def __call__(self, sentence: Sentence, rng: np.random.Generator) -> Sentence:
        """Copy a sentence with some mentions replaced, and its labels moved to fit.

        Args:
            sentence: The labelled text.
            rng: Decides which mentions are replaced, and by what.
        """
        forms = split_words(sentence.text).forms
        labels: list[Label] = []
        shift = 0  # how many words the replacements so far have added
        for label in sentence.labels:
            start = label.start + shift
            stop = label.stop + shift
            is_replaceable = stop <= len(forms) and not _overlaps_another(label, sentence.labels)
            if is_replaceable and rng.random() < self._probability:
                replacement = self._draw(label, forms[start:stop], rng)
                forms[start:stop] = replacement
                shift += len(replacement) - (stop - start)
            labels.append(Label(start, label.stop + shift, label.types))
        return Sentence(" ".join(forms), len(forms), labels, sentence.is_complete)

    def _draw(self, label: Label, original: list[str], rng: np.random.Generator) -> list[str]:
        """The words of another name of the label's type, or the original words if none fits."""
        if len(label.types) != 1 or not _is_spelled_out(" ".join(original)):
            return original
        names = self._names[label.types[0]]
        if not names:
            return original
        replacement = word_forms(names[rng.integers(len(names))])
        if not 0 < len(replacement) <= self._max_width:
            return original
        return _in_case_of(original, replacement)


def _in_case_of(original: list[str], replacement: list[str]) -> list[str]:
    """Give a name the capitals of the mention that it replaces."""
    recased = []
    for form in replacement:
        is_capitalised_word = form.istitle() and len(form) > 1
        recased.append(form.lower() if is_capitalised_word and original[-1].islower() else form)
    if original[0].istitle() and recased[0].islower():
        recased[0] = recased[0].title()
    return recased


def _is_spelled_out(name: str) -> bool:
    """Whether a name is written as running text writes it: not abbreviated, and not inverted."""
    return len(name) > 3 and "," not in name and not is_acronym(name, longest=8)


def _overlaps_another(label: Label, labels: Iterable[Label]) -> bool:
    for other in labels:
        if other != label and label.start < other.stop and other.start < label.stop:
            return True
    return False
