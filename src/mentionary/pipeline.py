"""The pipeline: a finder, then a linker, and then the judge of assertions."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from os import PathLike
from pathlib import Path
from typing import cast

from mentionary.analysis.hierarchy import linked_mentions, linked_to
from mentionary.assertion import judge_assertions
from mentionary.component import LinkOptions
from mentionary.dialogue.combined import CombinedFinder, CombinedLinker, holds_things
from mentionary.dialogue.people.resolver import Resolver
from mentionary.document import PERSON, Document, Mention
from mentionary.errors import MentionaryError
from mentionary.find.lookup import LookupFinder
from mentionary.formats.lexicon.files import ListSource, read_lexicon
from mentionary.formats.objects import Text, TextColumn, Texts, as_documents
from mentionary.lexicon import Entry, Lexicon
from mentionary.lexicon.matching import Matcher
from mentionary.link.exact import ExactLinker
from mentionary.storage import hub
from mentionary.storage.folder import Model, load_model, save_model
from mentionary.utils.arguments import ArgumentError, check_choice, check_count, check_score
from mentionary.utils.chunks import chunked
from mentionary.utils.devices import CPU, DEVICES, check_device, running_on
from mentionary.utils.progress import logger
from mentionary.utils.workers import spread

LexiconSource = Lexicon | ListSource
Correction = Callable[[Document], Document]
PEOPLE_FOLDER = Path(__file__).parent / "dialogue" / "pretrained"
_GROUP_DOCUMENTS = 4096  # the most that are tagged together, however short they are
_GPU_GROUP_FACTOR = 10  # a GPU's large batches need more sentences of each length


@dataclass(frozen=True)
class _Options:
    """The arguments of `Pipeline.pipe` that the stages need, checked to the command's limits."""

    given_mentions: bool
    threshold: float | None
    link_threshold: float | None
    candidates: int | None
    assertions: bool

    def __post_init__(self) -> None:
        check_score("threshold", self.threshold)
        check_score("link_threshold", self.link_threshold)
        check_count("candidates", self.candidates)


class Pipeline:
    """Finds and links mentions. Get one from `train`, `train_dialogue`, `load` or `lookup`.

    Args:
        model: The stages and the lexicon.
        correction: The last step for each document, which the review of a model may add.
        device: Where the networks run.
    """

    def __init__(
        self, model: Model, correction: Correction | None = None, device: str = CPU
    ) -> None:
        self._model = model
        self.correction = correction
        self._device = device

    @property
    def model(self) -> Model:
        """The finder, the linker and the matcher that this pipeline runs."""
        return self._model

    @property
    def lexicon(self) -> Lexicon:
        """The entries that mentions are linked to."""
        return self._model.matcher.lexicon

    @property
    def device(self) -> str:
        """Where the networks run: "cpu" or "cuda"."""
        return self._device

    @property
    def is_dialogue(self) -> bool:
        """Whether this links people in conversations, and so reads a string as a transcript."""
        return self._model.linker.needs_speakers

    @property
    def _is_for_people_only(self) -> bool:
        return self.is_dialogue and not isinstance(self._model.linker, CombinedLinker)

    def with_device(self, device: str) -> "Pipeline":
        """A copy that tags on another device. Tagging raises an error if the device is missing.

        Args:
            device: "cpu", or "cuda" for an NVIDIA GPU.
        """
        check_choice("device", device, DEVICES)
        return Pipeline(self._model, self.correction, str(device))

    def with_people(self) -> "Pipeline":
        """This prose model or lookup, with people and references added in the same pass.

        The entries of a type such as "Person", or of one that has pronouns, are the cast. The rest
        are things: "it" and "the device" may mean them, but never "he" or "she".

        Returns:
            A new pipeline, or this one if it links people already.
        """
        if self.is_dialogue:
            return self
        return self._with_model(_combine(self._model, _people_model()))

    def with_corrections(self, correct: Correction) -> "Pipeline":
        """A copy with a last step, by which the review applies what no lexicon can hold.

        Args:
            correct: Gives the corrected copy of a tagged document. It must pickle, and its `repr`
                must say all that it does, since a resumed run compares it. `save` leaves it out.
        """
        return Pipeline(self._model, correct, self._device)

    def with_lexicon(self, lexicon: LexiconSource) -> "Pipeline":
        """A copy with another lexicon. Nothing is trained again.

        Args:
            lexicon: A lexicon, or what `read_lexicon` takes. If the model `people` is given a
                lexicon that holds things, it looks the things up, as after `with_people`.

        Raises:
            MentionaryError: If the file cannot be read as a lexicon.
        """
        default_type = PERSON if self._is_for_people_only else None
        lexicon = as_lexicon(lexicon, default_type)
        if isinstance(self._model.linker, Resolver) and holds_things(lexicon):
            return self._with_model(_combine(lookup(lexicon).model, self._model))
        matcher = self._model.matcher.with_lexicon(lexicon)
        linker = self._model.linker.for_lexicon(matcher)
        finder = self._model.finder.for_lexicon(matcher)
        return self._with_model(replace(self._model, finder=finder, linker=linker, matcher=matcher))

    def with_entries(self, add: Iterable[Entry] = (), *, remove: Iterable[str] = ()) -> "Pipeline":
        """A copy whose lexicon first loses some entries, and then gains others.

        Args:
            add: New entries. One with a listed id adds its names to the listed entry.
            remove: The ids of entries to take out.

        Raises:
            MentionaryError: If an id to remove is not listed, or an added id has two types.
        """
        removed_ids = {remove} if isinstance(remove, str) else set(remove)
        unknown_ids = removed_ids - {entry.id for entry in self.lexicon}
        if unknown_ids:
            raise MentionaryError(f"The lexicon has no id {min(unknown_ids)!r} to remove.")
        kept = {entry.id: entry for entry in self.lexicon if entry.id not in removed_ids}
        entries = list(kept.values())
        for entry in add:
            if entry.id in kept:  # the lexicon merges the two, and the listed name stays first
                entry = replace(entry, name=kept[entry.id].name, synonyms=entry.names)
            entries.append(entry)
        return self.with_lexicon(Lexicon(entries))

    def _with_model(self, model: Model) -> "Pipeline":
        return Pipeline(model, self.correction, self._device)

    def __call__(
        self,
        text: Text,
        *,
        given_mentions: bool = False,
        threshold: float | None = None,
        link_threshold: float | None = None,
        candidates: int | None = None,
        assertions: bool = True,
    ) -> Document:
        """Tag one string, record or document. The options are those of `pipe`."""
        [document] = self.pipe(
            [text],
            given_mentions=given_mentions,
            threshold=threshold,
            link_threshold=link_threshold,
            candidates=candidates,
            assertions=assertions,
        )
        return document

    def pipe(
        self,
        texts: Texts,
        *,
        text_column: TextColumn = None,
        given_mentions: bool = False,
        threshold: float | None = None,
        link_threshold: float | None = None,
        candidates: int | None = None,
        assertions: bool = True,
        workers: int | None = None,
    ) -> Iterator[Document]:
        """Tag a stream lazily, one result for each text and in the same order.

        It reads up to 4,096 texts ahead, and two such groups for each worker process.

        A dialogue model reads a text that has no turns as a transcript, and its result's text is
        then the speech alone. Rows with a speaker column are turns, and give one result for each
        conversation.

        Args:
            texts: Strings, records, documents, or a pandas or Polars frame or column.
            text_column: The column or field that holds the text, in place of "text".
            given_mentions: Keep the input's spans and types, and only link them.
            threshold: The least score of a found mention, in place of the model's own.
            link_threshold: The least score of a link, in place of the model's own.
            candidates: How many runners-up to list for each mention, at most.
            assertions: Judge whether each mention is present, negated or possible.
            workers: How many processes tag. With 1, none is started. By default a long stream
                gets a worker for each core, unless the device is a GPU.

        Returns:
            Each text as a document, with its mentions and their entities.

        Raises:
            MentionaryError: If an argument is out of range, or the device is missing. Also if a
                text is of a wrong kind, is too long, or lacks mentions to keep: that error comes
                after the results of the texts before it.
        """
        options = _Options(given_mentions, threshold, link_threshold, candidates, assertions)
        check_count("workers", workers, least=1)
        check_device(self._device)
        documents = as_documents(texts, text_column=text_column, dialogue=self.is_dialogue)
        if given_mentions:
            documents = map(_check_labelled, documents)
        if self._is_for_people_only:
            documents = _warn_if_no_speakers(documents)
        return self._tagged(documents, options, workers_on(self._device, workers))

    def _tagged(
        self, documents: Iterable[Document], options: _Options, workers: int | None
    ) -> Iterator[Document]:
        # The documents wait here. The stages get them without `meta`, which need not pickle.
        waiting: deque[Document] = deque()

        def without_meta(document: Document) -> Document:
            waiting.append(document)
            return replace(document, meta={}) if document.meta else document

        groups = chunked(
            map(without_meta, documents),
            _GROUP_DOCUMENTS,
            size=lambda document: len(document.text),
            full_at=group_characters(self),
        )
        run_stages = partial(_run_stages, self._model, self._device, options)
        for mentions in spread(run_stages, groups, workers):
            mentions = linked_mentions(mentions, self.lexicon)
            tagged = _with_mentions(waiting.popleft(), mentions, options)
            if self.correction:
                tagged = linked_to(self.correction(tagged), self.lexicon)
            yield tagged

    def save(self, folder: str | PathLike[str], *, overwrite: bool = False) -> None:
        """Write a model folder. A failure leaves whatever was there.

        Args:
            folder: Where it goes. `load` reads it back.
            overwrite: Whether a model that is there may be replaced.

        Raises:
            MentionaryError: If the folder holds a model that may not be replaced, or other files.
        """
        save_model(self._model, Path(folder), overwrite=overwrite)


def load(model: str | PathLike[str], *, device: str = CPU) -> Pipeline:
    """Load a model.

    Args:
        model: A model folder, "hf:owner/name" for the hub, or "people" for conversations.
        device: Where it tags: "cpu", or "cuda" for an NVIDIA GPU.

    Raises:
        MentionaryError: If the model is missing, damaged or from a later release, or the device
            is missing.
    """
    check_device(device)
    if model == "people":
        loaded = _people_model()
    elif isinstance(model, str) and model.startswith(hub.PREFIX):
        loaded = load_model(hub.download(model))
    else:
        loaded = load_model(Path(model))
    return Pipeline(loaded).with_device(device)


def lookup(lexicon: LexiconSource) -> Pipeline:
    """A pipeline that needs no training, and finds only listed names and their abbreviations.

    Args:
        lexicon: A lexicon, or what `read_lexicon` takes.

    Raises:
        MentionaryError: If the file cannot be read as a lexicon.
    """
    matcher = Matcher(as_lexicon(lexicon))
    return Pipeline(Model(LookupFinder(), ExactLinker(), matcher, {"method": "lookup"}))


def as_lexicon(source: LexiconSource, default_type: str | None = None) -> Lexicon:
    """Read a lexicon from a file, frame, dict or list, unless it is a lexicon already.

    Args:
        source: The lexicon or what holds it.
        default_type: The type of entries that have none.
    """
    if isinstance(source, Lexicon):
        return source
    return read_lexicon(source, type=default_type)


def group_characters(pipeline: Pipeline) -> int:
    """How much text a pipeline tags at once."""
    on_cpu = pipeline.model.finder.characters_at_once
    return on_cpu if pipeline.device == CPU else on_cpu * _GPU_GROUP_FACTOR


def workers_on(device: str, workers: int | None) -> int | None:
    """The `workers` for `spread`. None start unasked on a GPU, since each would take its memory."""
    if workers is None and device != CPU:
        return 1
    return workers


def _run_stages(
    model: Model, device: str, options: _Options, documents: Sequence[Document]
) -> list[list[Mention]]:
    """Find, link and judge the mentions of a group of documents. Returns those of each."""
    check_device(device)  # a worker process has not yet loaded the device's libraries
    with running_on(device):
        found: Iterable[list[Mention]]
        if options.given_mentions:
            found = map(_bare_mentions, documents)
        else:
            found = model.finder.find(documents, model.matcher, options.threshold)

        link_options = LinkOptions(options.link_threshold, options.candidates)
        linked = []
        for document, mentions in zip(documents, found, strict=True):
            unlinked = _with_mentions(document, mentions, options)
            linked_ones = model.linker.link(unlinked, model.matcher, link_options)
            linked.append(replace(unlinked, mentions=linked_ones))

        if options.assertions:
            return judge_assertions(linked, model.matcher.lexicon)
        return [document.mentions for document in linked]


def _with_mentions(document: Document, mentions: list[Mention], options: _Options) -> Document:
    is_partial = document.partial and options.given_mentions
    return replace(document, mentions=mentions, labelled=True, partial=is_partial)


def _combine(prose: Model, people: Model) -> Model:
    """One model that finds and links both the names of a prose model and people."""
    finder = CombinedFinder(prose.finder, people.finder)
    linker = CombinedLinker(prose.linker, cast(Resolver, people.linker))
    return replace(prose, finder=finder, linker=linker)


@cache
def _people_model() -> Model:
    return load_model(PEOPLE_FOLDER)


def _warn_if_no_speakers(documents: Iterable[Document]) -> Iterator[Document]:
    warned = False
    for document in documents:
        has_speakers = any(turn.speakers for turn in document.turns)
        if not warned and not has_speakers and document.text.strip():
            warned = True
            logger.warning(
                '%s has no speakers, so "I" and "you" cannot be linked. Start each turn with '
                '"Name: ", or give a record with turns.',
                document.id or "The text",
            )
        yield document


def _check_labelled(document: Document) -> Document:
    if not document.labelled:
        raise ArgumentError(
            f"The document {document.id or document.text[:40]!r} has no mentions to link. "
            "Give labelled input, or leave out --given-mentions."
        )
    return document


def _bare_mentions(document: Document) -> list[Mention]:
    """A document's spans and types, without their links and assertions."""
    return [Mention(given.start, given.end, given.text, given.type) for given in document.mentions]
