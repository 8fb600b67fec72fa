"""Linking prose through the entity library, also where no name fits exactly."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np
from safetensors import numpy as safetensors

from mentionary.component import Linker, LinkOptions
from mentionary.document import Document, Entity, Mention
from mentionary.lexicon import Entry
from mentionary.lexicon.matching import Matcher
from mentionary.link.library import EntityLibrary
from mentionary.link.name_encoder import NameEncoder
from mentionary.link.name_index import NameIndex
from mentionary.link.name_library import NameLibrary
from mentionary.link.names import Links, Ranking, listed_entries, of_type
from mentionary.link.readings import Spellings, splits
from mentionary.text.folding import name_key
from mentionary.vectors import softmax

Likeness = list[tuple[float, Entry]]  # the most alike first
# What these add to a likeness:
_MENTIONED = 0.04  # the document has the entry under a name of its own
_CONTEXT = 0.3  # times the cosine of the surrounding words with an entry that shares a name
_FULLER = 0.05  # times the log of its number of names: of two such, the fuller is the usual one
_CONTEXT_CHARACTERS = 150  # on each side
_NAMES_AN_ENTRY = 20


class Calibration(NamedTuple):
    """A softmax over likenesses, in which "no entry" competes with the likeness `nothing`."""

    scale: float
    nothing: float
    threshold: float

    def chances(self, likeness: Sequence[float]) -> list[float]:
        chances: list[float] = softmax(self.scale * np.array([*likeness, self.nothing])).tolist()
        return chances[:-1]


@dataclass(frozen=True)
class LikenessLinker(Linker):
    """A listed name is taken at its word. Any other links to the entry that is most like it."""

    kind = "likeness"

    library: NameLibrary
    calibration: Calibration

    def for_lexicon(self, matcher: Matcher) -> Self:
        return replace(self, library=self.library.holding(matcher.keys))

    def link(self, document: Document, matcher: Matcher, options: LinkOptions) -> list[Mention]:
        spellings = Spellings(document)
        listed = [listed_entries(spellings(m.text), m.type, matcher) for m in document.mentions]
        mentioned = {own[0].id for names in listed for own in names if len(own) == 1}
        least = self.calibration.threshold if options.threshold is None else options.threshold

        @cache
        def by_likeness(text: str, type: str) -> Links:
            hinted = mentioned | {entry.id for entry in matcher.entries_named(text)}
            parts = self._parts(spellings(text), type, matcher)
            rankings = [self._ranking(part, hinted) for part in parts]
            return Links.choose(rankings, least, options.candidates or 0)

        def by_name(mention: Mention, names: list[list[Entry]]) -> Links:
            rankings = [self._settle(own, mention, document, mentioned) for own in names]
            if options.candidates:
                alike = self._alike(spellings(mention.text), mention.type, matcher)
                named = {entry.id for own in names for entry in own}
                rankings[-1] += (e for e in self._ranking(alike, mentioned) if e.id not in named)
            return Links.choose(rankings, options.threshold or 0, options.candidates)

        return [
            m
            if matcher.blocks(m) and not names
            else (by_name(m, names) if names else by_likeness(m.text, m.type)).on(m)
            for m, names in zip(document.mentions, listed, strict=True)
        ]

    def _alike(self, texts: Iterable[str], type: str, matcher: Matcher) -> Likeness:
        """Each entry is as alike as the best of its names is to any of the texts."""
        keys = filter(None, map(name_key, texts))
        names = sorted(
            (-value, name) for k in keys for name, value in self.library.alike(k).items()
        )
        best: dict[str, tuple[float, Entry]] = {}
        for negated, name in names:
            for entry in of_type(matcher.entries_keyed(name), type, matcher):
                best.setdefault(entry.id, (-negated, entry))
        return list(best.values())

    def _parts(self, texts: list[str], type: str, matcher: Matcher) -> list[Likeness]:
        """The whole, unless each of the names that it joins is more like an entry of its own."""
        readings = [[self._alike(texts, type, matcher)]]
        for names in (names for text in texts for names in splits(text)):
            parts = [self._alike([name], type, matcher) for name in names]
            if all(parts) and len({part[0][1].id for part in parts}) == len(parts):
                readings.append(parts)
        return max(readings, key=lambda parts: min(part[0][0] if part else 0 for part in parts))

    def _ranking(self, alike: Likeness, mentioned: Collection[str]) -> Ranking:
        likeness = [value + _MENTIONED * (entry.id in mentioned) for value, entry in alike]
        return _ranked([entry for _, entry in alike], self.calibration.chances(likeness))

    def _settle(
        self, entries: list[Entry], mention: Mention, document: Document, mentioned: Collection[str]
    ) -> Ranking:
        """Among entries that share a name, by their other names and the rest of the document."""
        if len(entries) == 1:
            return [Entity(entries[0].id, entries[0].name)]
        encoder, text = self.library.encoder, document.text
        before = text[max(mention.start - _CONTEXT_CHARACTERS, 0) : mention.start]
        context = name_key(f"{before} {text[mention.end : mention.end + _CONTEXT_CHARACTERS]}")
        vectors = [encoder([*map(name_key, e.names[:_NAMES_AN_ENTRY])]).sum(0) for e in entries]
        library = EntityLibrary([entry.id for entry in entries], np.array(vectors))
        likeness = _CONTEXT * library.cosines(encoder([context]))[0]
        likeness += [5 * _MENTIONED * (entry.id in mentioned) for entry in entries]
        likeness += _FULLER * np.log([len(entry.names) for entry in entries])
        return _ranked(entries, softmax(self.calibration.scale * likeness).tolist())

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


def _ranked(entries: Sequence[Entry], chances: Sequence[float]) -> Ranking:
    ranking = (Entity(e.id, e.name, round(p, 4)) for e, p in zip(entries, chances, strict=True))
    return sorted(ranking, key=lambda entity: -entity.score)
