"""The spaCy component: `nlp.add_pipe("mentionary", config={"model": "model"})`.

spaCy imports this module whenever it makes a pipeline, so the heavy imports wait.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import tee
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import srsly  # type: ignore[import-untyped]
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import filter_spans, load_config

import mentionary
from mentionary.document import Mention
from mentionary.errors import MentionaryError
from mentionary.utils.arguments import check_score


@dataclass(eq=False)
class Mentionary:
    """Fills `doc.ents`, and keeps the entities of earlier components unless it overlaps them.

    Each of its spans has `span._.assertion`: "present", "negated", "possible" or None.

    Attributes:
        name: The component's name, and the key in `doc.spans` of all its mentions.
        model: A model, as `mentionary.load` takes it. None means plain lookup.
        lexicon: The path of a list, for lookup or in place of the model's.
        threshold, link_threshold, assertions: As for `Pipeline.pipe`.

    Raises:
        MentionaryError: If it has neither a model nor a lexicon.
    """

    name: str
    model: str | None
    lexicon: str | None
    threshold: float | None
    link_threshold: float | None
    assertions: bool

    def __post_init__(self) -> None:
        if self.model is None and self.lexicon is None:
            raise MentionaryError('Give config={"model": DIR}, or {"lexicon": FILE} for lookup.')
        check_score("threshold", self.threshold)
        check_score("link_threshold", self.link_threshold)
        if not Span.has_extension("assertion"):
            Span.set_extension("assertion", default=None)

    @cached_property
    def pipeline(self) -> "mentionary.Pipeline":
        """The pipeline, loaded on first use: `spacy.load` gives its saved copy after the config."""
        return self._load(self.lexicon)

    def __call__(self, doc: Doc) -> Doc:
        """Tag one doc in place, and return it."""
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int | None = None) -> Iterator[Doc]:
        """Tag a stream of docs in place. `batch_size` is ignored, as the pipeline makes batches."""
        docs, docs_read_ahead = tee(docs)
        tagged = self.pipeline.pipe(
            (doc.text for doc in docs_read_ahead),
            threshold=self.threshold,
            link_threshold=self.link_threshold,
            assertions=self.assertions,
        )
        for doc, document in zip(docs, tagged, strict=True):
            self._annotate(doc, document.mentions)
            yield doc

    def _annotate(self, doc: Doc, mentions: Iterable[Mention]) -> None:
        spans = []
        covered_tokens: set[int] = set()
        for mention in mentions:
            span = _span(doc, mention)
            if span:
                spans.append(span)
                covered_tokens.update(range(span.start, span.end))
        doc.spans[self.name] = spans

        entities = list(spans)
        for earlier in doc.ents:
            if covered_tokens.isdisjoint(range(earlier.start, earlier.end)):
                entities.append(earlier)
        doc.set_ents(filter_spans(entities))

    def to_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> None:
        """Save a copy of the model in the folder `path`."""
        self.pipeline.save(path, overwrite=True)

    def from_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> Self:
        """Use the copy that `to_disk` saved in `path`, unless the config now names another."""
        saved_config = Path(path).parent / "config.cfg"
        components = {}
        if saved_config.is_file():
            components = load_config(saved_config, interpolate=True)["components"]
        self._restore(Path(path), components.get(self.name, self._sources()))
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """A copy of the model with its lexicon, which needs no file to be used again."""
        with TemporaryDirectory() as folder:
            self.pipeline.save(folder)
            files = {path.name: path.read_bytes() for path in Path(folder).iterdir()}
        return bytes(srsly.msgpack_dumps({"sources": self._sources(), "files": files}))

    def from_bytes(self, content: bytes, *, exclude: Iterable[str] = ()) -> Self:
        """Use the copy that `to_bytes` gave as `content`, unless the config now names another."""
        saved = srsly.msgpack_loads(content)
        with TemporaryDirectory() as folder:
            for name, file_content in saved["files"].items():
                Path(folder, Path(name).name).write_bytes(file_content)
            self._restore(Path(folder), saved["sources"])
        return self

    def _sources(self) -> dict[str, str | None]:
        return {"model": self.model, "lexicon": self.lexicon}

    def _restore(self, folder: Path, saved_sources: Mapping[str, Any]) -> None:
        """Use the saved model and lexicon in `folder`, each unless the config names another."""
        copy = mentionary.load(folder)
        is_same_model = self.model == saved_sources.get("model")
        is_same_lexicon = self.lexicon == saved_sources.get("lexicon")
        if is_same_model and is_same_lexicon:
            self.pipeline = copy
        elif is_same_model and self.lexicon:
            self.pipeline = copy.with_lexicon(self.lexicon)
        elif is_same_lexicon and self.lexicon:
            self.pipeline = self._load(copy.lexicon)
        else:
            self.pipeline = self._load(self.lexicon)

    def _load(self, lexicon: "mentionary.Lexicon | str | None") -> "mentionary.Pipeline":
        """The configured model with this lexicon, or with its own."""
        if self.model is None:
            return mentionary.lookup(lexicon or "")
        pipeline = mentionary.load(self.model)
        if pipeline.is_dialogue:
            raise MentionaryError("A spaCy Doc has no speakers. Use mentionary.load for dialogue.")
        return pipeline.with_lexicon(lexicon) if lexicon else pipeline


@Language.factory("mentionary", assigns=["doc.ents", "doc.spans", "token.ent_kb_id"])
def make_component(
    nlp: Language,
    name: str,
    model: str | None = None,
    lexicon: str | None = None,
    threshold: float | None = None,
    link_threshold: float | None = None,
    assertions: bool = True,
) -> Mentionary:
    """The factory that spaCy calls. The config's keys are the attributes of `Mentionary`."""
    return Mentionary(name, model, lexicon, threshold, link_threshold, assertions)


def _span(doc: Doc, mention: Mention) -> Span | None:
    """A mention as a span. If it covers part of one of spaCy's tokens, it takes the whole token."""
    ids = "|".join(entity.id for entity in mention.entities)
    span = doc.char_span(mention.start, mention.end, mention.type, ids, alignment_mode="expand")
    if span and mention.assertion:
        span._.assertion = mention.assertion
    return span
