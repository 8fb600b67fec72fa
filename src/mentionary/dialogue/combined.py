"""People and things in one pass: a prose model's stages side by side with those of `people`."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Self

from mentionary.component import Component, Finder, Linker, LinkOptions
from mentionary.dialogue.english import PERSON_TYPES, THING_TYPES, plain
from mentionary.dialogue.identity.mishearing import misheard_things, with_misheard_links
from mentionary.dialogue.people.resolver import Resolver
from mentionary.document import PERSON, Document, Mention
from mentionary.lexicon import Lexicon
from mentionary.lexicon.matching import Matcher
from mentionary.text.overlaps import keep_longest


@dataclass(frozen=True)
class CombinedFinder(Finder):
    """Finds things with the `prose` finder, and people with the other.

    Where the two overlap the prose finder wins, so a listed product is never a person.
    """

    kind = "combined-finder"

    prose: Finder
    people: Finder

    def for_lexicon(self, matcher: Matcher) -> Self:
        return replace(self, prose=self.prose.for_lexicon(matcher))

    def find(
        self, documents: Sequence[Document], matcher: Matcher, threshold: float | None
    ) -> Iterator[list[Mention]]:
        cast = cast_matcher(matcher)
        found = self.prose.find(documents, matcher, threshold)
        for document, named in zip(documents, found, strict=True):
            named = [*named, *misheard_things(document, named, matcher.lexicon)]
            things = [mention for mention in named if not _is_person(mention, cast)]
            [people] = self.people.find([document], cast, threshold)
            yield keep_longest([*named, *_apart_from(things, people)])

    def parts(self) -> dict[str, Component]:
        return {"prose": self.prose, "people": self.people}

    @classmethod
    def restore(cls, settings: Mapping[str, Any], files: Mapping[str, bytes]) -> Self:
        return cls(settings["prose"], settings["people"])


@dataclass(frozen=True)
class CombinedLinker(Linker):
    """Links names of things with the `prose` linker, and people and references with the other.

    It adds a mention for each "it" or "the device" that it can link, unless the spans were given.
    """

    kind = "combined-linker"
    needs_speakers = True

    prose: Linker
    people: Resolver

    def for_lexicon(self, matcher: Matcher) -> Self:
        return replace(self, prose=self.prose.for_lexicon(matcher))

    def link(self, document: Document, matcher: Matcher, options: LinkOptions) -> list[Mention]:
        cast = cast_matcher(matcher)
        is_person = [_is_person(mention, cast) for mention in document.mentions]

        def part(people: bool) -> Document:
            pairs = zip(document.mentions, is_person, strict=True)
            return replace(document, mentions=[m for m, side in pairs if side == people])

        things = self.prose.link(part(False), matcher, options)
        things = with_misheard_links(document, things, matcher.lexicon, options.threshold)
        named = replace(document, mentions=things)
        references = self.people.references_to_things(named, matcher.lexicon, options.threshold)
        by_end = {reference.end: reference for reference in references}
        things = [
            replace(m, entities=by_end[m.end].entities) if m.end in by_end and not m.entities else m
            for m in things
        ]
        people = self.people.link(part(True), cast, options)
        if any(mention.source == "given" for mention in document.mentions):
            sides = iter(things), iter(people)
            return [next(sides[side]) for side in is_person]
        linked = [*things, *people]
        return sorted([*linked, *_apart_from(linked, by_end.values())], key=lambda m: m.start)

    def parts(self) -> dict[str, Component]:
        return {"prose": self.prose, "people": self.people}

    @classmethod
    def restore(cls, settings: Mapping[str, Any], files: Mapping[str, bytes]) -> Self:
        return cls(settings["prose"], settings["people"])


def person_types(lexicon: Lexicon) -> set[str]:
    """The types of people: by their name ("Person", "Employees"), or by having pronouns."""
    named = {type for type in lexicon.types if _is_among(type, PERSON_TYPES)}
    return named | {entry.type for entry in lexicon if entry.pronouns}


def holds_things(lexicon: Lexicon) -> bool:
    """Whether a list that is given as a cast is plainly more than one.

    That is so if it has a type of people and another, or a type such as "Product".
    """
    people = person_types(lexicon)
    others = set(lexicon.types) - people
    return bool(people and others) or any(_is_among(type, THING_TYPES) for type in others)


@lru_cache(maxsize=2)
def cast_matcher(matcher: Matcher) -> Matcher:
    """A matcher of the people in a list that may hold things too."""
    types = person_types(matcher.lexicon)
    return Matcher(Lexicon(entry for entry in matcher.lexicon if entry.type in types))


def _is_among(type: str, words: frozenset[str]) -> bool:
    last_word = "".join(re.findall(r"[a-z]+", plain(type))[-1:])
    return last_word in words or last_word.removesuffix("s") in words


def _is_person(mention: Mention, cast: Matcher) -> bool:
    return mention.type == PERSON or mention.type in cast.lexicon.types


def _apart_from(kept: Iterable[Mention], others: Iterable[Mention]) -> list[Mention]:
    """Those of `others` that overlap none that is `kept`."""
    taken = {offset for mention in kept for offset in range(mention.start, mention.end)}
    return [mention for mention in others if taken.isdisjoint(range(mention.start, mention.end))]
