"""What every method starts from: one pass over the text, an audit and a sample."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

from mentionary.audit.report import short_names, summarise
from mentionary.audit.usage import Usage
from mentionary.audit.verdicts import Audit
from mentionary.document import Document
from mentionary.errors import MentionaryError
from mentionary.find.library_finder import TypedName, listed_names
from mentionary.lexicon import Lexicon
from mentionary.lexicon.matching import Matcher
from mentionary.preparation.sample import draw_sample
from mentionary.utils.progress import Progress, counted


@dataclass(frozen=True)
class CorpusScan:
    """What one pass over a corpus leaves for training.

    Attributes:
        audit: How the whole corpus uses the lexicon, and which names to distrust.
        excerpts: A sample of its raw text. The mentions of its documents are never read.
        gold: The documents that the user gave as labels.
        budget: How many words training may read, counting each epoch again.
        seed: Decides all that is drawn from the sample.
    """

    audit: Audit
    excerpts: Sequence[Document]
    gold: Sequence[Document]
    budget: int
    seed: int

    @classmethod
    def take(
        cls,
        lexicon: Lexicon,
        documents: Iterable[Document],
        progress: Progress,
        *,
        budget: int,
        seed: int = 0,
        gold: Sequence[Document] = (),
    ) -> Self:
        """Stream the documents once, and say what matched.

        Args:
            lexicon: The user's list.
            documents: The raw text. One that is also among the `gold` is skipped.
            progress: Gets the notes.
            budget: Half as many words are sampled.
            seed: Decides the sample.
            gold: Documents with correct mentions.

        Raises:
            MentionaryError: If there is no text, no name is in it, or the labels do not fit.
        """
        _check_gold(gold, lexicon)
        usage = Usage(Matcher(lexicon))
        gold_texts = {document.text for document in gold}
        raw = (document for document in documents if document.text not in gold_texts)
        excerpts = draw_sample(raw, usage, budget // 2, seed=seed, progress=progress)
        for document in gold:
            usage.add(document, is_gold=True)
        audit = Audit(usage)
        summarise(audit, progress)
        short_names(audit)
        if not any(document.mentions for document in gold):
            _check_matches(audit)
        return cls(audit, excerpts, gold, budget, seed)

    @property
    def matcher(self) -> Matcher:
        """The lexicon, indexed for lookup."""
        return self.audit.usage.matcher

    @property
    def is_english(self) -> bool:
        """Whether no other language makes up a fifth of the text."""
        return set(self.audit.languages) == {"en"}

    def trusted_names(self) -> list[TypedName]:
        """The listed names that are neither distrusted nor blocked."""
        names = listed_names(self.matcher.lexicon).values()
        return [name for name in names if name.name not in self.audit.reasons]

    def facts(self) -> dict[str, Any]:
        """What the model card says of the corpus."""
        return {
            "seed": self.seed,
            "documents": self.audit.usage.documents,
            "gold_documents": len(self.gold),
            "entries_matched": len(self.audit.usage.matched_ids),
        }


def _check_gold(gold: Sequence[Document], lexicon: Lexicon) -> None:
    """Refuse gold documents that have no labels, or a type that the lexicon lacks."""
    for number, document in enumerate(gold, 1):
        place = f"Document {document.id or number} of the labels"
        if not document.labelled:
            raise MentionaryError(
                f'{place} is not labelled. Give it "mentions", even if none, or pass it as text.'
            )
        labelled_types = {mention.type for mention in document.mentions}
        unknown = sorted(labelled_types.difference(lexicon.types))
        if unknown:
            raise MentionaryError(
                f"{place} has the type {unknown[0]!r}, which the lexicon lacks. "
                f"Add an entry of that type, or use one of: {', '.join(lexicon.types)}."
            )


def _check_matches(audit: Audit) -> None:
    """Refuse a corpus in which no trusted name was found, since nothing would show the types."""
    usage = audit.usage
    if not usage.words:
        raise MentionaryError("There is no text to train on. Check the files that you gave.")
    if not usage.names:
        examples = ", ".join(repr(entry.name) for entry in usage.matcher.lexicon.entries[:3])
        raise MentionaryError(
            f"No name of the lexicon was found in {counted(usage.documents, 'document')}. Check "
            f"that the right column holds the names (they read {examples}), and that the text "
            "writes them that way."
        )
    if all(name in audit.reasons for name in usage.names):
        example = next(iter(usage.names))
        raise MentionaryError(
            f"Every name that matched is distrusted, {example!r} among them. "
            "See why with `mentionary audit`, and put the right ones in a column 'force'."
        )
