"""Linking prose through the entity library, also where no name fits exactly."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from math import log
from typing import Any, NamedTuple, Self

import numpy as np
from safetensors import numpy as safetensors

from mentionary.component import Linker, LinkOptions
from mentionary.document import Document, Entity, Mention
from mentionary.lexicon import Entry
from mentionary.lexicon.matching import Matcher
from mentionary.link.entity_library import EntityLibrary
from mentionary.link.exact import Links, Ranking, listed_entries, of_type
from mentionary.link.expansion import Spellings, splits
from mentionary.link.name_encoder import NameEncoder
from mentionary.link.name_index import NameIndex
from mentionary.link.name_library import NameLibrary
from mentionary.text.normalisation import name_key
from mentionary.utils.vectors import softmax

Similarity = list[tuple[float, Entry]]  # the most alike first
# What these add to a likeness:
_MAIN = 0.02  # the alike name is the entry's own: a synonym may be a far-fetched one
_MENTIONED = 0.04  # the document has the entry under a name of its own
_SETTLED = 0.2  # the same, among entries that share a name
_CONTEXT = 0.3  # times the cosine of the surrounding words with an entry that shares a name
_FULLER = 0.05  # times the log of its number of names: of two such, the fuller is the usual one
_CONTEXT_CHARACTERS = 150  # on each side
_NAMES_AN_ENTRY = 20
_SUREST = 0.9999  # 1 is kept for a listed name
_main_key = lru_cache(maxsize=20_000)(name_key)


class Calibration(NamedTuple):
    """A softmax over likenesses, in which "no entry" competes with the likeness `nothing`."""

    scale: float
    nothing: float
    threshold: float

    def chances(self, similarity: Sequence[float]) -> list[float]:
        chances: list[float] = softmax(self.scale * np.array([*similarity, self.nothing])).tolist()
        return chances[:-1]


@dataclass(frozen=True)
class SimilarityLinker(Linker):
    """A listed name is taken at its word. Any other links to the entry that is most like it."""

    kind = "likeness"

    library: NameLibrary
    calibration: Calibration

    def for_lexicon(self, matcher: Matcher) -> Self:
        return replace(self, library=self.library.holding(matcher.keys))

    def link(self, document: Document, matcher: Matcher, options: LinkOptions) -> list[Mention]:
        spellings = Spellings(document)
        names = {(mention.text, mention.type) for mention in document.mentions}
        listed = {
            (text, type): listed_entries(spellings(text), type, matcher) for text, type in names
        }
        mentioned = {own[0].id for parts in listed.values() for own in parts if len(own) == 1}
        least = self.calibration.threshold if options.threshold is None else options.threshold

        @cache
        def by_likeness(text: str, type: str) -> Links:
            hinted = mentioned | {entry.id for entry in matcher.entries_named(text)}
            wanted = options.candidates or 0
            parts = self._parts(spellings(text), type, matcher)
            rankings = [self._ranking(part, hinted, len(parts) + wanted) for part in parts]
            return Links.choose(rankings, least, wanted)

        def by_name(mention: Mention, parts: list[list[Entry]]) -> Links:
            rankings = [self._settle(own, mention, document, mentioned) for own in parts]
            if options.candidates:
                alike = self._alike(spellings(mention.text), mention.type, matcher)
                named = {entry.id for own in parts for entry in own}
                others = self._ranking(alike, mentioned, len(named) + options.candidates)
                rankings[-1] += (entity for entity in others if entity.id not in named)
            return Links.choose(rankings, options.threshold or 0, options.candidates)

        def linked(mention: Mention) -> Mention:
            if parts := listed[mention.text, mention.type]:
                return by_name(mention, parts).on(mention)
            if matcher.blocks(mention):
                return mention
            return by_likeness(mention.text, mention.type).on(mention)

        return list(map(linked, document.mentions))

    def _alike(self, texts: Iterable[str], type: str, matcher: Matcher) -> Similarity:
        keys = filter(None, map(name_key, texts))
        names = (pair for key in keys for pair in self.library.alike(key).items())
        return alike_entries(names, type, matcher)

    def _parts(self, texts: list[str], type: str, matcher: Matcher) -> list[Similarity]:
        """The whole, unless each of the names that it joins is more like an entry of its own."""
        readings = [[self._alike(texts, type, matcher)]]
        for names in (names for text in texts for names in splits(text)):
            parts = [self._alike([name], type, matcher) for name in names]
            if all(parts) and len({part[0][1].id for part in parts}) == len(parts):
                readings.append(parts)
        return max(readings, key=lambda parts: min(part[0][0] if part else 0 for part in parts))

    def _ranking(self, alike: Similarity, mentioned: Collection[str], count: int) -> Ranking:
        similarity = [value + _MENTIONED * (entry.id in mentioned) for value, entry in alike]
        return _ranked([entry for _, entry in alike], self.calibration.chances(similarity), count)

    def _settle(
        self, entries: list[Entry], mention: Mention, document: Document, mentioned: Collection[str]
    ) -> Ranking:
        """Among entries that share a name, by their other names and the rest of the document."""
        if len(entries) == 1:
            return [Entity(entries[0].id, entries[0].name)]
        similarity = np.array([_FULLER * log(len(entry.names)) for entry in entries], np.float32)
        similarity += [_SETTLED * (entry.id in mentioned) for entry in entries]
        keys = [[*map(name_key, entry.names[:_NAMES_AN_ENTRY])] for entry in entries]
        if any(own != keys[0] for own in keys):  # else no context can tell them apart
            encoder, text = self.library.encoder, document.text
            before = text[max(mention.start - _CONTEXT_CHARACTERS, 0) : mention.start]
            context = name_key(f"{before} {text[mention.end : mention.end + _CONTEXT_CHARACTERS]}")
            vectors = np.array([encoder(own).sum(0) for own in keys])
            library = EntityLibrary([entry.id for entry in entries], vectors)
            similarity += _CONTEXT * library.cosines(encoder([context]))[0]
        return _ranked(entries, softmax(self.calibration.scale * similarity).tolist(), len(entries))

    def settings(self) -> dict[str, Any]:
        return self.calibration._asdict() | {"indexes": len(self.library.indexes)}

    def files(self) -> dict[str, bytes]:
        files = {"names.safetensors": safetensors.save({"grams": self.library.encoder.table})}
        for number, index in enumerate(self.library.indexes):
            files |= index.files(f"names-{number}-")
        return files

    @classmethod
    def restore(cls, settings: Mapping[str, Any], files: Mapping[str, bytes]) -> Self:
        encoder = NameEncoder(safetensors.load(files["names.safetensors"])["grams"])
        indexes = [NameIndex.restore(f"names-{n}-", files) for n in range(settings["indexes"])]
        calibration = Calibration(*(settings[name] for name in Calibration._fields))
        return cls(NameLibrary(encoder, indexes), calibration)


def alike_entries(names: Iterable[tuple[str, float]], type: str, matcher: Matcher) -> Similarity:
    """Each entry is as alike as the best of its names, which come folded and with a likeness."""
    scored = [
        (value + _MAIN * (key == _main_key(entry.name)), entry)
        for key, value in names
        for entry in of_type(matcher.entries_keyed(key), type, matcher)
    ]
    best: dict[str, tuple[float, Entry]] = {}
    for value, entry in sorted(scored, key=lambda pair: -pair[0]):
        best.setdefault(entry.id, (value, entry))
    return list(best.values())


def _ranked(entries: Sequence[Entry], chances: Sequence[float], count: int) -> Ranking:
    best = sorted(zip(entries, chances, strict=True), key=lambda pair: -pair[1])[:count]
    return [Entity(entry.id, entry.name, min(round(chance, 4), _SUREST)) for entry, chance in best]
