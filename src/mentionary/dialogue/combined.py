"""People and things in one pass: a prose model's stages side by side with those of `people`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Self

from mentionary.component import Component, Finder, Linker, LinkOptions
from mentionary.dialogue.english import PERSON_TYPES, plain
from mentionary.document import PERSON, Document, Mention
from mentionary.lexicon import Lexicon
from mentionary.lexicon.matching import Matcher
from mentionary.text.overlaps import keep_longest


@dataclass(frozen=True)
class _Pair(Component):
    """Two stages as one. Their settings and files identify a run, but are never restored."""

    kind = "combined"

    prose: Component
    people: Component

    def settings(self) -> dict[str, Any]:
        return {name: [stage.kind, stage.settings()] for name, stage in vars(self).items()}

    def files(self) -> dict[str, bytes]:
        return {
            f"{name}-{file}": content
            for name, stage in vars(self).items()
            for file, content in stage.files().items()
        }


@dataclass(frozen=True)
class CombinedFinder(_Pair, Finder):
    """Finds things with the prose finder, and people with the other.

    Where the two overlap the prose finder wins, so a listed product is never a person.
    """

    prose: Finder
    people: Finder

    def find(
        self, documents: Sequence[Document], matcher: Matcher, threshold: float | None
    ) -> Iterator[list[Mention]]:
        cast = cast_matcher(matcher)
        for document, named in zip(
            documents, self.prose.find(documents, matcher, threshold), strict=True
        ):
            things = [m for m in named if not _is_person(m, cast)]
            taken = {offset for m in things for offset in range(m.start, m.end)}
            [people] = self.people.find([document], cast, threshold)
            people = [m for m in people if taken.isdisjoint(range(m.start, m.end))]
            yield keep_longest([*named, *people])


@dataclass(frozen=True)
class CombinedLinker(_Pair, Linker):
    """Links people to the cast, and everything else with the prose linker."""

    needs_speakers = True

    prose: Linker
    people: Linker

    def for_lexicon(self, matcher: Matcher) -> Self:
        return replace(self, prose=self.prose.for_lexicon(matcher))

    def link(self, document: Document, matcher: Matcher, options: LinkOptions) -> list[Mention]:
        cast = cast_matcher(matcher)
        is_person = [_is_person(mention, cast) for mention in document.mentions]

        def part(people: bool) -> Document:
            pairs = zip(document.mentions, is_person, strict=True)
            return replace(document, mentions=[m for m, side in pairs if side == people])

        things = iter(self.prose.link(part(False), matcher, options))
        people = iter(self.people.link(part(True), cast, options))
        return [next(people if side else things) for side in is_person]


@lru_cache(maxsize=2)
def cast_matcher(matcher: Matcher) -> Matcher:
    """A matcher of the people in a list that may hold things too.

    A type is one of people if its name says so ("Person", "Employees"), or if any of its entries
    has pronouns.
    """
    lexicon = matcher.lexicon
    types = {type for type in lexicon.types if plain(type).removesuffix("s") in PERSON_TYPES}
    types.update(entry.type for entry in lexicon if entry.pronouns)
    return Matcher(Lexicon(entry for entry in lexicon if entry.type in types))


def _is_person(mention: Mention, cast: Matcher) -> bool:
    return mention.type == PERSON or mention.type in cast.lexicon.types
