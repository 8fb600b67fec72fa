"""The two stages of a pipeline. Neither holds the lexicon, so it can change without them."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self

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

    @abstractmethod
    def find(
        self, documents: Sequence[Document], matcher: Matcher, threshold: float | None
    ) -> list[list[Mention]]:
        """The mentions of each document, in order. `threshold` overrides the finder's own."""


class Linker(Component, ABC):
    """Ties mentions to entries."""

    needs_speakers: ClassVar[bool] = False

    @abstractmethod
    def link(self, document: Document, matcher: Matcher, threshold: float | None) -> list[Mention]:
        """The document's mentions, each with its entities."""
