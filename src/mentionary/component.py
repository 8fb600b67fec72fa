"""The two stages of a pipeline: a finder marks typed spans, and a linker ties them to entries.

Neither stage holds the lexicon. Each call is given it, so it can change with no new training.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, Self

from mentionary.document import Document, Mention
from mentionary.lexicon.matching import Matcher


class Component:
    """A piece of a model that is stored as JSON settings, named files and inner components.

    Attributes:
        kind: Names the class in a model folder, and so never changes. `storage.kinds` lists the
            classes that can be loaded.
    """

    kind: ClassVar[str]

    def settings(self) -> dict[str, Any]:
        """The values to keep in the folder's manifest. Each must be valid JSON."""
        return {}

    def files(self) -> dict[str, bytes]:
        """The content of each file by name. A finder and a linker may both give the same file."""
        return {}

    def parts(self) -> dict[str, "Component"]:
        """Inner components by name. Each is stored with its kind, and its name before its files."""
        return {}

    @classmethod
    def restore(cls, settings: Mapping[str, Any], files: Mapping[str, bytes]) -> Self:
        """Rebuild a component from what was stored.

        Args:
            settings: What `settings` gave, and each of `parts`, already restored, by its name.
                `storage.migrations` has added any setting that an older folder lacks.
            files: What `files` gave.

        Raises:
            KeyError, TypeError, ValueError: If these are unusable. Loading reports it as damage.
        """
        return cls()


class Finder(Component, ABC):
    """Finds typed spans.

    Attributes:
        characters_at_once: How much text `find` should be given in one call.
    """

    characters_at_once: ClassVar[int] = 400_000  # so that sentences of one length fill batches

    def for_lexicon(self, matcher: Matcher) -> Self:
        """This finder, or a copy, ready for the matcher's lexicon, which may be new to it."""
        return self

    @abstractmethod
    def find(
        self, documents: Sequence[Document], matcher: Matcher, threshold: float | None
    ) -> Iterable[list[Mention]]:
        """Find the mentions in some documents.

        Args:
            documents: The texts. Any mentions that they hold are ignored.
            matcher: The lexicon, indexed for lookup.
            threshold: The least score of a mention, or None for the finder's stored threshold.

        Returns:
            For each document, its mentions in the order of the text, not yet linked.
        """


class LinkOptions(NamedTuple):
    """What a caller asks of a linker. None leaves a choice to the linker.

    Attributes:
        threshold: The least score of a link.
        candidates: How many runners-up to list for each mention, at most.
    """

    threshold: float | None = None
    candidates: int | None = None


class Linker(Component, ABC):
    """Ties mentions to entries.

    Attributes:
        needs_speakers: Whether it links people in conversations, from who speaks each turn.
    """

    needs_speakers: ClassVar[bool] = False

    @property
    def languages(self) -> tuple[str, ...]:
        """The codes of the training text's languages, the commonest first, if they are known."""
        return ()

    def for_lexicon(self, matcher: Matcher) -> Self:
        """This linker, or a copy, ready for the matcher's lexicon, which may be new to it."""
        return self

    @abstractmethod
    def link(self, document: Document, matcher: Matcher, options: LinkOptions) -> list[Mention]:
        """Link the mentions of one document.

        Args:
            document: A text with the mentions to link.
            matcher: The lexicon, indexed for lookup.
            options: The caller's threshold and number of runners-up.

        Returns:
            The mentions, each with its entities. One that fits no entry (NIL) has none.
        """
