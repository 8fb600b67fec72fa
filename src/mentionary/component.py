"""The two stages of a pipeline. Neither holds the lexicon, so it can change without them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Self

from mentionary.document import Document, Mention
from mentionary.lexicon.matching import Matcher


class Component:
    """Something that is stored as JSON settings and named files. Stages may share a file."""

    kind: ClassVar[str]

    def settings(self) -> dict[str, Any]:
        return {}

    def files(self) -> dict[str, bytes]:
        return {}

    @classmethod
    def restore(cls, settings: Mapping[str, Any], files: Mapping[str, bytes]) -> Self:
        """The inverse of `settings` and `files`."""
        return cls()


class Finder(Component, ABC):
    """Finds typed spans."""

    characters_at_once: ClassVar[int] = 400_000  # so that sentences of one length fill batches

    @abstractmethod
    def find(
        self, documents: Sequence[Document], matcher: Matcher, threshold: float | None
    ) -> Iterable[list[Mention]]:
        """The mentions of each document, in order. `threshold` overrides the finder's own."""


class LinkOptions(NamedTuple):
    """None leaves it to the linker."""

    threshold: float | None = None
    candidates: int | None = None  # how many runners-up to list


class Linker(Component, ABC):
    """Ties mentions to entries."""

    needs_speakers: ClassVar[bool] = False

    def for_lexicon(self, matcher: Matcher) -> Self:
        """The linker, ready for a list that it was not trained or stored with."""
        return self

    @abstractmethod
    def link(self, document: Document, matcher: Matcher, options: LinkOptions) -> list[Mention]:
        """The document's mentions, each with its entities."""
