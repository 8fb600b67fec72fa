"""The finder that is told its types by example, as in `instant`, `balanced` and `best`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self
from zlib import crc32

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from mentionary.document import Mention
from mentionary.find.graph_finder import GraphFinder
from mentionary.find.library import LEAST_NAME_LOGIT, Background, SpanVectors, TypeLibrary, sigmoid
from mentionary.find.span_encoder import SpanEncoder, graph_inputs
from mentionary.find.type_probe import TypeProbe
from mentionary.lexicon import Lexicon
from mentionary.lexicon.matching import Matcher
from mentionary.text.numbering import Indices
from mentionary.text.passages import Passage
from mentionary.text.span_inputs import Example, sentence_passages
from mentionary.utils.blas import one_blas_thread
from mentionary.utils.onnx import Graph
from mentionary.utils.vectors import Floats

_LIBRARY_FILE = "library.safetensors"
_SUREST = 0.9999  # 1 is kept for a listed name
_MOST_ADDED_NAMES = 100  # of a type. Further ones are found by lookup, and teach little more


class TypedName(NamedTuple):
    """A name, spelled as in the lexicon or the labels, and its type."""

    name: str
    type: str

    def hashed(self) -> int:
        """A number that stands for this pair in a model folder, and so never changes."""
        return crc32(f"{self.type}\t{self.name}".encode(errors="replace"))


def listed_names(lexicon: Lexicon) -> dict[int, TypedName]:
    """The names of a lexicon that are not blocked, by their hashes."""
    names = {}
    for entry in lexicon:
        for name in entry.names:
            if name not in entry.blocked:
                typed = TypedName(name, entry.type)
                names[typed.hashed()] = typed
    return names


@dataclass(frozen=True, kw_only=True)
class Exemplars:
    """What a model keeps of the text that it was made from. It holds no sentence.

    Attributes:
        names: The examples of the types.
        vectors: For each name, the mean of its vectors in a few of its contexts.
        backgrounds: The spread of the text's meanings, and that of its edges.
        listed: The hashes of all the names that the lexicon then had, to tell an added one by.
    """

    names: Sequence[TypedName]
    vectors: SpanVectors
    backgrounds: tuple[Background, Background]
    listed: frozenset[int]

    def to_bytes(self) -> bytes:
        """All but the names, as a safetensors file."""
        arrays = {**self.vectors._asdict(), "listed": np.array(sorted(self.listed), np.uint32)}
        for space, background in zip(("meanings", "edges"), self.backgrounds, strict=True):
            arrays[f"{space}_mean"] = background.mean
            arrays[f"{space}_precision"] = np.ascontiguousarray(background.precision)
        return safetensors.numpy.save(arrays)

    @classmethod
    def restore(cls, names: Sequence[TypedName], content: bytes) -> Self:
        """Rebuild exemplars from their names and from what `to_bytes` gave."""
        arrays = safetensors.numpy.load(content)
        vectors = SpanVectors(*(arrays[field] for field in SpanVectors._fields))
        if len(names) != len(vectors.meanings):
            raise ValueError(f"it has {len(names)} names for {len(vectors.meanings)} vectors")
        return cls(
            names=names,
            vectors=vectors,
            backgrounds=(
                Background(arrays["meanings_mean"], arrays["meanings_precision"]),
                Background(arrays["edges_mean"], arrays["edges_precision"]),
            ),
            listed=frozenset(arrays["listed"].tolist()),
        )


def build_library(
    encoder: SpanEncoder,
    types: Sequence[str],
    vectors: SpanVectors,
    backgrounds: tuple[Background, Background],
    descriptions: Mapping[str, str],
) -> TypeLibrary:
    """Make the library of some examples. Its columns are their distinct types, sorted.

    Args:
        encoder: Embeds the types' own names.
        types: The type of each example.
        vectors: The vectors of each example.
        backgrounds: The spread of the text's meanings, and that of its edges.
        descriptions: Plain words for some of the types, which are read in place of their names.
    """
    titles = [Example.of_title(descriptions.get(type, type)) for type in sorted(set(types))]
    meanings = encoder.embed(titles).meanings
    return TypeLibrary(np, vectors, _membership(types), meanings, backgrounds)


def _membership(types: Sequence[str]) -> Floats:
    columns = {type: column for column, type in enumerate(sorted(set(types)))}
    return np.eye(len(columns), dtype=np.float32)[[columns[type] for type in types]]


@dataclass(frozen=True, kw_only=True)
class LibraryFinder(GraphFinder):
    """Scores spans against a type library, which follows the lexicon with no training.

    Attributes:
        encoder: Gives spans their vectors.
        exemplars: The listed names in their contexts, and the text's background statistics.
        library: Scores the spans. `for_lexicon` makes it, unless the lexicon is empty.
        probe: Helps to choose each span's type. It comes with the library.
    """

    kind = "type-library"

    encoder: SpanEncoder
    exemplars: Exemplars
    library: TypeLibrary | None = None
    probe: TypeProbe | None = None

    def for_lexicon(self, matcher: Matcher) -> Self:
        """Drop the examples that the lexicon no longer has, and embed each name that it gained."""
        listed = listed_names(matcher.lexicon)
        rows = [
            row
            for row, name in enumerate(self.exemplars.names)
            if self._still_holds(name, listed, matcher)
        ]
        kept = [self.exemplars.names[row] for row in rows]
        added = self._added_names(listed, kept)
        if not kept and not added:
            return replace(self, types=[], library=None, probe=None)

        parts = [self.exemplars.vectors.take(rows)]
        if added:
            parts.append(self.encoder.embed([Example.alone(name) for name, _ in added]))
        vectors = SpanVectors.joined(parts)
        types = [name.type for name in (*kept, *added)]
        library = build_library(
            self.encoder,
            types,
            vectors,
            self.exemplars.backgrounds,
            matcher.lexicon.type_descriptions,
        )
        probe = TypeProbe(library.directions(np, vectors), _membership(types))
        return replace(self, types=sorted(set(types)), library=library, probe=probe)

    def _still_holds(
        self, example: TypedName, listed: Mapping[int, TypedName], matcher: Matcher
    ) -> bool:
        """A listed example holds while it is listed, and a labelled one until it is blocked."""
        if example.hashed() in self.exemplars.listed:
            return example.hashed() in listed
        mention = Mention(0, len(example.name), example.name, example.type)
        return example.type in matcher.lexicon.types and not matcher.blocks(mention)

    def _added_names(
        self, listed: Mapping[int, TypedName], kept: Sequence[TypedName]
    ) -> list[TypedName]:
        """The names that are new to the lexicon, and those of a type that lost its examples."""
        emptied = {name.type for name in self.exemplars.names} - {name.type for name in kept}
        by_type: dict[str, list[TypedName]] = {}
        for hashed, name in listed.items():
            if hashed not in self.exemplars.listed or name.type in emptied:
                by_type.setdefault(name.type, []).append(name)

        # The order of the hashes gives a fair sample, and the same one at every load.
        added = []
        for names in by_type.values():
            added += sorted(names, key=TypedName.hashed)[:_MOST_ADDED_NAMES]
        return added

    @property
    def _graph(self) -> Graph:
        return self.encoder.graph

    def _passages(self, words: Sequence[str], sentences: Sequence[range]) -> Iterable[Passage]:
        return sentence_passages(words, sentences, self.encoder.subwords) if self.library else ()

    def _inputs(self, passages: Sequence[Passage]) -> Mapping[str, NDArray[Any]]:
        return graph_inputs(passages, self.encoder.table, LEAST_NAME_LOGIT)

    def _likely_spans(
        self, output: Sequence[NDArray[Any]], least: float
    ) -> tuple[Indices, Indices, Floats]:
        assert self.library and self.probe  # noqa: PT018 - or there would be no passages
        indices, *vectors = output
        spans = SpanVectors(*vectors)
        with one_blas_thread():
            logits = self.library.logits(np, spans, self.encoder.head)
            scores = sigmoid(np, logits.max(axis=1)).clip(max=_SUREST)
            is_likely = scores >= least
            directions = self.library.directions(np, spans.take(is_likely))
            types = (logits[is_likely] + self.probe(directions)).argmax(axis=1)
        return indices[is_likely], types, scores[is_likely]

    def settings(self) -> dict[str, Any]:
        return super().settings() | {"examples": [list(name) for name in self.exemplars.names]}

    def files(self) -> dict[str, bytes]:
        return self.encoder.files() | {_LIBRARY_FILE: self.exemplars.to_bytes()}

    @classmethod
    def restore(cls, settings: Mapping[str, Any], files: Mapping[str, bytes]) -> Self:
        names = [TypedName(*example) for example in settings["examples"]]
        return cls(
            encoder=SpanEncoder.restore(files),
            exemplars=Exemplars.restore(names, files[_LIBRARY_FILE]),
            **cls._stored_fields(settings),
        )
