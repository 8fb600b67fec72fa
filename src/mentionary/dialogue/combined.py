"""People and things in one pass: a prose model's stages side by side with those of `people`."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Self

from mentionary.component import Component, Finder, Linker, LinkOptions
from mentionary.dialogue.english import PERSON_TYPES, THING_TYPES, THIRD_PLURAL, plain
from mentionary.dialogue.identity.mishearing import misheard_things, with_misheard_links
from mentionary.dialogue.people.resolver import Resolver
from mentionary.document import PERSON, Document, Mention
from mentionary.lexicon import Lexicon
from mentionary.lexicon.matching import Matcher
from mentionary.text.overlaps import keep_longest


@dataclass(frozen=True)
class CombinedFinder(Finder):
    """Finds things and people. Where two mentions overlap, the thing wins.

    Attributes:
        prose: The finder of things.
        people: The finder of people.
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
    """Links things and people.

    It adds a mention for each "it" or "the device" that may refer to a listed thing, unless the
    spans were given.

    Attributes:
        prose: The linker for names of things.
        people: The linker for people, and for references to things.
    """

    kind = "combined-linker"
    needs_speakers = True

    prose: Linker
    people: Resolver

    def for_lexicon(self, matcher: Matcher) -> Self:
        return replace(self, prose=self.prose.for_lexicon(matcher))

    def link(self, document: Document, matcher: Matcher, options: LinkOptions) -> list[Mention]:
        cast = cast_matcher(matcher)
        people = [mention for mention in document.mentions if _is_person(mention, cast)]
        things = [mention for mention in document.mentions if not _is_person(mention, cast)]
        people = self.people.link(replace(document, mentions=people), cast, options)
        things = self.prose.link(replace(document, mentions=things), matcher, options)
        things = with_misheard_links(document, things, matcher.lexicon, options.threshold)
        named = replace(document, mentions=things)
        references = list(self.people.references_to_things(named, matcher.lexicon, options))

        by_end = {reference.end: reference for reference in references}
        things = [_linked_as(by_end.get(mention.end), mention) for mention in things]
        people = [_linked_as(by_end.get(mention.end), mention) for mention in people]
        if any(mention.source == "given" for mention in document.mentions):
            next_people, next_things = iter(people), iter(things)
            return [
                next(next_people if _is_person(mention, cast) else next_things)
                for mention in document.mentions
            ]
        linked = things + people
        linked += _apart_from(linked, references)
        return sorted(linked, key=lambda mention: mention.start)

    def parts(self) -> dict[str, Component]:
        return {"prose": self.prose, "people": self.people}

    @classmethod
    def restore(cls, settings: Mapping[str, Any], files: Mapping[str, bytes]) -> Self:
        return cls(settings["prose"], settings["people"])


def person_types(lexicon: Lexicon) -> set[str]:
    """A lexicon's types of people: by their name ("Person", "Employees"), or by having pronouns."""
    named = {type for type in lexicon.types if _is_among(type, PERSON_TYPES)}
    with_pronouns = {entry.type for entry in lexicon if entry.pronouns}
    return named | with_pronouns


def holds_things(lexicon: Lexicon) -> bool:
    """Whether a lexicon that is given as a cast plainly lists things as well.

    That is so if it has a type of people beside another type, or a type such as "Product".
    """
    people = person_types(lexicon)
    others = set(lexicon.types) - people
    return bool(people and others) or any(_is_among(type, THING_TYPES) for type in others)


@lru_cache(maxsize=2)
def cast_matcher(matcher: Matcher) -> Matcher:
    """A matcher of only the people in a matcher's lexicon, which may hold things too."""
    types = person_types(matcher.lexicon)
    return Matcher(Lexicon(entry for entry in matcher.lexicon if entry.type in types))


def _is_among(type: str, words: frozenset[str]) -> bool:
    """Whether the last word of a type's name is one of `words`, in the singular or the plural."""
    type_words = re.findall(r"[a-z]+", plain(type))
    last_word = type_words[-1] if type_words else ""
    return last_word in words or last_word.removesuffix("s") in words


def _is_person(mention: Mention, cast: Matcher) -> bool:
    return mention.type == PERSON or mention.type in cast.lexicon.types


def _linked_as(reference: Mention | None, mention: Mention) -> Mention:
    """An unlinked mention with the link of the reference to a thing that ends where it does.

    That is a given "it", a noun that a model found, or a "they" that was found as people.
    """
    if reference is None or mention.entities or not reference.entities:
        return mention
    if mention.type != PERSON:
        return replace(mention, entities=reference.entities)
    is_they = plain(mention.text) in THIRD_PLURAL
    return reference if is_they and mention.source != "given" else mention


def _apart_from(kept: Iterable[Mention], others: Iterable[Mention]) -> list[Mention]:
    """The mentions among `others` that overlap none that is `kept`."""
    taken: set[int] = set()
    for mention in kept:
        taken.update(range(mention.start, mention.end))
    return [mention for mention in others if taken.isdisjoint(range(mention.start, mention.end))]
