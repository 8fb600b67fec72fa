"""The spaCy component: `nlp.add_pipe("mentionary", config={"model": "model"})`.

spaCy imports this module whenever it makes a pipeline, so the heavy imports wait.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import tee
from pathlib import Path
from typing import Self

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

import mentionary
from mentionary.document import Mention
from mentionary.errors import MentionaryError


@dataclass(eq=False)
class Mentionary:
    """Fills `doc.ents`, and keeps those entities of earlier components that it does not overlap.

    Attributes:
        name: The component's name, and the key in `doc.spans` of all its mentions.
        model: A model, as `mentionary.load` takes it. None means plain lookup.
        lexicon: The path of a list, for lookup or in place of the model's.
        threshold, link_threshold: As for `Pipeline.pipe`.

    Raises:
        MentionaryError: If it has neither a model nor a lexicon.
    """

    name: str
    model: str | None
    lexicon: str | None
    threshold: float | None
    link_threshold: float | None

    def __post_init__(self) -> None:
        if self.model is None and self.lexicon is None:
            raise MentionaryError('Give config={"model": DIR}, or {"lexicon": FILE} for lookup.')

    @cached_property
    def pipeline(self) -> "mentionary.Pipeline":
        """The pipeline, loaded on first use: `spacy.load` gives its saved copy after the config."""
        if self.model is None:
            return mentionary.lookup(str(self.lexicon))
        pipeline = mentionary.load(self.model)
        if pipeline.is_dialogue:
            raise MentionaryError("A spaCy Doc has no speakers. Use mentionary.load for dialogue.")
        return pipeline.with_lexicon(self.lexicon) if self.lexicon else pipeline

    def __call__(self, doc: Doc) -> Doc:
        """Tag one doc in place, and return it."""
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int | None = None) -> Iterator[Doc]:
        """Tag a stream of docs in place. `batch_size` is ignored, as the pipeline makes batches."""
        docs, ahead = tee(docs)
        tagged = self.pipeline.pipe(
            (doc.text for doc in ahead),
            threshold=self.threshold,
            link_threshold=self.link_threshold,
        )
        for doc, document in zip(docs, tagged, strict=True):
            spans = [span for mention in document.mentions if (span := _span(doc, mention))]
            doc.spans[self.name] = spans
            taken = {token.i for span in spans for token in span}
            earlier = [span for span in doc.ents if taken.isdisjoint(range(span.start, span.end))]
            doc.set_ents(filter_spans([*spans, *earlier]))
            yield doc

    def to_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> None:
        """Save a copy of the model in the folder `path`."""
        self.pipeline.save(path, overwrite=True)

    def from_disk(self, path: Path, *, exclude: Iterable[str] = ()) -> Self:
        """Use the copy that `to_disk` saved, in place of the configured model."""
        self.pipeline = mentionary.load(Path(path))
        return self


@Language.factory("mentionary", assigns=["doc.ents", "doc.spans", "token.ent_kb_id"])
def make_component(
    nlp: Language,
    name: str,
    model: str | None = None,
    lexicon: str | None = None,
    threshold: float | None = None,
    link_threshold: float | None = None,
) -> Mentionary:
    """The factory that spaCy calls. The config's keys are the attributes of `Mentionary`."""
    return Mentionary(name, model, lexicon, threshold, link_threshold)


def _span(doc: Doc, mention: Mention) -> Span | None:
    """A mention that is part of one of spaCy's tokens takes the whole of it."""
    ids = "|".join(entity.id for entity in mention.entities)
    return doc.char_span(mention.start, mention.end, mention.type, ids, alignment_mode="expand")
