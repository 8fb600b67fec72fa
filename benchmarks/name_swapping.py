"""Giving the people of a labelled conversation new names, so that a model cannot learn the old."""

import random
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import accumulate

from faker import Faker

from mentionary import Document, Entry, Lexicon
from mentionary.dialogue.english import ENDEARMENTS, RELATIONS, TITLES, Kind, kind_of, stated_gender
from mentionary.dialogue.names import Fit, Name

_LOCALES = "en_US en_US en_GB en_IN en_IE de_DE es_ES fr_FR it_IT pt_BR sv_SE tr_TR pl_PL".split()
_CAPITALISED = r"\b[A-Z][a-z]+\b"


class NameSwapper:
    """Draws new names for each conversation, of the gender that the labels show."""

    def __init__(self, conversations: Iterable[tuple[Document, Lexicon]], seed: int) -> None:
        self._rng = random.Random(seed)
        self._fakers = [Faker(locale) for locale in _LOCALES]
        Faker.seed(seed)
        self._genders: defaultdict[str, int] = defaultdict(int)
        self._everyday: Counter[str] = Counter()
        for document, cast in conversations:
            self._everyday.update(re.findall(r"\b[a-z]+\b", document.text))
            self._genders.update({e.id: 9 * stated_gender(e.pronouns) for e in cast if e.pronouns})
            for mention in document.mentions:
                for entity in mention.entities:
                    self._genders[entity.id] += stated_gender(mention.text)

    def swap(self, document: Document, cast: Lexicon) -> tuple[Document, Lexicon]:
        """The conversation and its cast, with the names of everyone in it changed throughout."""
        present = {entity.id for mention in document.mentions for entity in mention.entities}
        labels = {label for turn in document.turns for label in turn.speakers}
        new: dict[str, str] = {}
        for entry in cast:
            if entry.id in present or entry.name in labels:
                new = self._new_words(entry) | new
        for mention in document.mentions:
            for entity in mention.entities:
                if kind_of(mention.text) == Kind.NAME and mention.text not in new:
                    new |= self._new_nickname(mention.text, cast.get(entity.id), new)

        def rename(text: str) -> str:
            return re.sub(_CAPITALISED, lambda word: new.get(word[0], word[0]), text)

        renamed = rewrite(document, _CAPITALISED, lambda word: new.get(word, word))
        turns = [replace(t, speakers=list(map(rename, t.speakers))) for t in renamed.turns]
        entries = (Entry(rename(entry.name), entry.type, entry.id) for entry in cast)
        return replace(renamed, turns=turns), Lexicon(entries)

    def _new_words(self, entry: Entry) -> dict[str, str]:
        words = re.findall(_CAPITALISED, entry.name)
        if not words or Name.parse(entry.name).owner:
            return {}
        faker, gender = self._rng.choice(self._fakers), self._genders[entry.id]
        new = {}
        for position, word in enumerate(words):
            lower = word.lower()
            if lower in (*TITLES, *RELATIONS, *ENDEARMENTS) or self._everyday[lower] > 1:
                continue
            if position:
                new[word] = _one_word(faker.last_name)
            elif gender:
                new[word] = _one_word(
                    faker.first_name_male if gender > 0 else faker.first_name_female
                )
        return new

    def _new_nickname(self, said: str, entry: Entry | None, new: dict[str, str]) -> dict[str, str]:
        if entry is None or not said.isalpha():
            return {}
        is_nickname = Name.parse(said).fit(Name.parse(entry.name)) == Fit.NICKNAME
        first_name = new.get(entry.name.split()[0])
        return {said: first_name[: self._rng.choice([3, 4])]} if is_nickname and first_name else {}


def rewrite(document: Document, pattern: str, replacement: Callable[[str], str]) -> Document:
    """Replace a pattern in the text, and move the turns and mentions along."""
    matches = list(re.finditer(pattern, document.text))
    ends = [match.end() for match in matches]
    shifts = list(accumulate((len(replacement(m[0])) - len(m[0]) for m in matches), initial=0))
    text = re.sub(pattern, lambda match: replacement(match[0]), document.text)

    def moved(start: int, end: int) -> tuple[int, int]:
        return start + shifts[bisect_left(ends, start + 1)], end + shifts[
            bisect_left(ends, end + 1)
        ]

    turns, mentions = [], []
    for turn in document.turns:
        start, end = moved(turn.start, turn.end)
        turns.append(replace(turn, start=start, end=end))
    for mention in document.mentions:
        start, end = moved(mention.start, mention.end)
        mentions.append(replace(mention, start=start, end=end, text=text[start:end]))
    return replace(document, text=text, turns=turns, mentions=mentions)


def _one_word(draw: Callable[[], str]) -> str:
    return next(name for name in iter(draw, None) if name.isalpha() and name.istitle())
