"""The one form in which every corpus reaches training, however much of it is labelled."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum

from mentionary.document import Document
from mentionary.lexicon import Lexicon

PRONOUN = "pronoun"  # the type of a mention that has a chain, but needs no tag to be found
NOBODY = "nobody"  # how the chain of a generic "you" starts


@dataclass(frozen=True)
class Annotated:
    """A document with labels for the tagger, and coreference chains for the resolvers.

    Attributes:
        document: The type of each of its mentions is `PRONOUN` or one of the tagger's labels as
            a string, such as "Tag.NAME". They may overlap. A mention's entity is its chain.
        complete: The labels that are marked wherever they apply. Any other may be missing.
        speakers: The chain of each turn's speaker, or "" where that is not known.
        cast: The list that the resolver is given, whose ids are chains. It may be empty.
    """

    document: Document
    complete: frozenset[Enum] = frozenset()
    speakers: Sequence[str] = ()
    cast: Lexicon = field(default_factory=lambda: Lexicon([]))

    def chains_by_end(self) -> dict[int, str]:
        """The chain of each mention that has one, by the offset at which the mention ends."""
        return {m.end: m.entities[0].id for m in self.document.mentions if m.entities}
