"""The pipeline: a finder, then a linker."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from os import PathLike
from pathlib import Path
from typing import cast

from mentionary.component import LinkOptions
from mentionary.dialogue.combined import CombinedFinder, CombinedLinker, holds_things
from mentionary.dialogue.people.resolver import Resolver
from mentionary.document import PERSON, Document, Mention
from mentionary.errors import MentionaryError
from mentionary.find.lookup import LookupFinder
from mentionary.formats.conversation.transcript import parse_transcript
from mentionary.formats.lexicon.files import read_lexicon
from mentionary.formats.objects import Text, as_documents
from mentionary.lexicon import Entry, Lexicon
from mentionary.lexicon.matching import Matcher
from mentionary.link.exact import ExactLinker
from mentionary.storage import hub
from mentionary.storage.folder import Model, load_model, save_model
from mentionary.utils.chunks import chunked
from mentionary.utils.progress import logger
from mentionary.utils.workers import spread

LexiconSource = Lexicon | str | PathLike[str]
PEOPLE_FOLDER = Path(__file__).parent / "dialogue" / "pretrained"
_GROUP_DOCUMENTS = 4096


class Pipeline:
    """Finds and links mentions. Get one from `train`, `train_dialogue`, `load` or `lookup`."""

    def __init__(self, model: Model) -> None:
        self._model = model

    @property
    def model(self) -> Model:
        """The finder, the linker and the matcher that this pipeline runs."""
        return self._model

    @property
    def lexicon(self) -> Lexicon:
        """The entries that mentions are linked to."""
        return self._model.matcher.lexicon

    @property
    def is_dialogue(self) -> bool:
        """Whether this links people in conversations, and so reads a string as a transcript."""
        return self._model.linker.needs_speakers

    @property
    def _is_for_people_only(self) -> bool:
        return self.is_dialogue and not isinstance(self._model.linker, CombinedLinker)

    def with_people(self) -> "Pipeline":
        """This prose model or lookup, with people and references added in the same pass.

        The entries of a type such as "Person", or of one that has pronouns, are the cast. The rest
        are things: "it" and "the device" may mean them, but never "he" or "she".

        Returns:
            A new pipeline, or this one if it links people already.
        """
        return self if self.is_dialogue else _combine(self._model, _people())

    def with_lexicon(self, lexicon: LexiconSource) -> "Pipeline":
        """The same model with another lexicon. Nothing is trained again.

        Args:
            lexicon: A lexicon, or its file. Where `people` is given one that holds things, it
                looks those up, as after `with_people`.

        Raises:
            MentionaryError: If the file cannot be read as a lexicon.
        """
        lexicon = as_lexicon(lexicon, PERSON if self._is_for_people_only else None)
        if isinstance(self._model.linker, Resolver) and holds_things(lexicon):
            return _combine(lookup(lexicon).model, self._model)
        matcher = Matcher(lexicon)
        linker = self._model.linker.for_lexicon(matcher)
        return Pipeline(replace(self._model, matcher=matcher, linker=linker))

    def with_entries(self, add: Iterable[Entry] = (), *, remove: Iterable[str] = ()) -> "Pipeline":
        """The same model without the ids to `remove`, and then with more entries.

        Args:
            add: New entries. One with a listed id adds its names to that entry.
            remove: The ids of entries to take out.

        Raises:
            MentionaryError: If an id to remove is not listed, or one that is added has two types.
        """
        gone = {remove} if isinstance(remove, str) else set(remove)
        if unknown := sorted(gone.difference(entry.id for entry in self.lexicon)):
            raise MentionaryError(f"The lexicon has no id {unknown[0]!r} to remove.")
        kept = {entry.id: entry for entry in self.lexicon if entry.id not in gone}
        added = [
            replace(new, name=kept[new.id].name, synonyms=new.names) if new.id in kept else new
            for new in add
        ]
        return self.with_lexicon(Lexicon([*kept.values(), *added]))

    def __call__(
        self,
        text: Text,
        *,
        given_mentions: bool = False,
        threshold: float | None = None,
        link_threshold: float | None = None,
        candidates: int | None = None,
    ) -> Document:
        """Tag one string, record or document. The options are those of `pipe`."""
        [document] = self.pipe(
            [text],
            given_mentions=given_mentions,
            threshold=threshold,
            link_threshold=link_threshold,
            candidates=candidates,
        )
        return document

    def pipe(
        self,
        texts: Iterable[Text],
        *,
        given_mentions: bool = False,
        threshold: float | None = None,
        link_threshold: float | None = None,
        candidates: int | None = None,
    ) -> Iterator[Document]:
        """Tag a stream lazily, one result for each text and in the same order.

        A long stream is shared among worker processes, unless `OMP_NUM_THREADS` is 1.

        Args:
            texts: Strings, records, documents, or a data frame.
            given_mentions: Keep the input's spans and types, and only link them.
            threshold: The least score of a found mention, in place of the model's own.
            link_threshold: The least score of a link, in place of the model's own.
            candidates: How many runners-up to list for each mention, at most.

        Yields:
            Each text as a document, with its mentions and their entities.

        Raises:
            MentionaryError: If a text is of no such kind or too long, or lacks mentions to keep.
        """
        if candidates is not None and candidates < 0:
            raise MentionaryError(f"There cannot be {candidates} candidates. Give 0 or more.")
        documents = as_documents(texts, parse_transcript if self.is_dialogue else Document)
        if self._is_for_people_only:
            documents = _warn_if_no_speakers(documents)
        waiting: deque[Document] = deque()

        def without_meta(document: Document) -> Document:  # which need not pickle
            waiting.append(document)
            return replace(document, meta={}) if document.meta else document

        groups = chunked(
            map(without_meta, documents),
            _GROUP_DOCUMENTS,
            size=lambda document: len(document.text),
            full_at=self._model.finder.characters_at_once,
        )
        linking = LinkOptions(link_threshold, candidates)
        tag = partial(_mentions, self._model, given_mentions, threshold, linking)
        for mentions in spread(tag, groups):
            yield _with_mentions(waiting.popleft(), mentions, given_mentions)

    def save(self, folder: str | PathLike[str], *, overwrite: bool = False) -> None:
        """Write a model folder. A failure leaves whatever was there.

        Args:
            folder: Where it goes. `load` reads it back.
            overwrite: Whether a model that is there may be replaced.

        Raises:
            MentionaryError: If the folder holds a model that may not be replaced, or other files.
        """
        save_model(self._model, Path(folder), overwrite=overwrite)


def load(model: str | PathLike[str]) -> Pipeline:
    """Load a model folder, "hf:owner/name" from the hub, or "people" for conversations.

    Raises:
        MentionaryError: If it is missing, damaged, or from a later release.
    """
    if isinstance(model, str) and model.startswith(hub.PREFIX):
        return Pipeline(load_model(hub.download(model)))
    return Pipeline(_people() if model == "people" else load_model(Path(model)))


def lookup(lexicon: LexiconSource) -> Pipeline:
    """A pipeline that needs no training, and finds only listed names and their abbreviations."""
    matcher = Matcher(as_lexicon(lexicon))
    return Pipeline(Model(LookupFinder(), ExactLinker(), matcher, {"method": "lookup"}))


def as_lexicon(source: LexiconSource, default_type: str | None = None) -> Lexicon:
    """The lexicon itself, or the one in a file, whose untyped entries get `default_type`."""
    return source if isinstance(source, Lexicon) else read_lexicon(Path(source), type=default_type)


def _mentions(
    model: Model,
    are_given: bool,
    threshold: float | None,
    linking: LinkOptions,
    documents: Sequence[Document],
) -> Iterator[list[Mention]]:
    """The linked mentions of each document."""
    find = model.finder.find
    found = map(_given, documents) if are_given else find(documents, model.matcher, threshold)
    for document, mentions in zip(documents, found, strict=True):
        tagged = _with_mentions(document, mentions, are_given)
        yield model.linker.link(tagged, model.matcher, linking)


def _with_mentions(document: Document, mentions: list[Mention], are_given: bool) -> Document:
    is_partial = document.partial and are_given
    return replace(document, mentions=mentions, labelled=True, partial=is_partial)


def _combine(prose: Model, people: Model) -> Pipeline:
    finder = CombinedFinder(prose.finder, people.finder)
    linker = CombinedLinker(prose.linker, cast(Resolver, people.linker))
    return Pipeline(replace(prose, finder=finder, linker=linker))


@cache
def _people() -> Model:
    return load_model(PEOPLE_FOLDER)


def _warn_if_no_speakers(documents: Iterable[Document]) -> Iterator[Document]:
    warned = False
    for document in documents:
        if not warned and document.text.strip() and not any(t.speakers for t in document.turns):
            warned = True
            logger.warning(
                '%s has no speakers, so "I" and "you" cannot be linked. Start each turn with '
                '"Name: ", or give a record with turns.',
                document.id or "The text",
            )
        yield document


def _given(document: Document) -> list[Mention]:
    if not document.labelled:
        raise MentionaryError(
            f"The document {document.id or document.text[:40]!r} has no mentions to link. "
            "Give labelled input, or leave out --given-mentions."
        )
    return [Mention(m.start, m.end, m.text, m.type) for m in document.mentions]
