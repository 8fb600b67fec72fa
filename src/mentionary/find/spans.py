"""The span scorer whose types are fixed in training, as in `fast`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from numpy.typing import NDArray

from mentionary.find.graph_finder import GraphFinder
from mentionary.text.numbering import Indices
from mentionary.text.passages import Passage, cut_passages, scorer_inputs
from mentionary.text.subwords import SubwordTokenizer
from mentionary.utils.onnx import Graph
from mentionary.utils.vectors import Floats


@dataclass(frozen=True, kw_only=True)
class SpanFinder(GraphFinder):
    """A network with an output for each type. It gains added names by lookup alone.

    Attributes:
        graph: From `scorer_inputs` to the probability (spans, types) that a span is of a type.
        subwords: The encoder's tokenizer.
        max_width: The most words in a span.
    """

    kind = "spans"

    graph: Graph
    subwords: SubwordTokenizer
    max_width: int

    @property
    def _graph(self) -> Graph:
        return self.graph

    def _passages(self, words: Sequence[str], sentences: Sequence[range]) -> Iterable[Passage]:
        return cut_passages(words, sentences, self.subwords, self.max_width)

    def _inputs(self, passages: Sequence[Passage]) -> Mapping[str, NDArray[Any]]:
        return scorer_inputs(passages)

    def _likely_spans(
        self, output: Sequence[NDArray[Any]], least: float
    ) -> tuple[Indices, Indices, Floats]:
        [probabilities] = output
        scores = probabilities.sum(axis=1)  # that a span is a mention of any type
        [likely] = (scores >= least).nonzero()
        types = probabilities[likely].argmax(axis=1)
        return likely, types, scores[likely]

    def settings(self) -> dict[str, Any]:
        return super().settings() | {"max_width": self.max_width}

    def files(self) -> dict[str, bytes]:
        return {"spans.onnx": self.graph.model, "tokenizer.json": self.subwords.definition.encode()}

    @classmethod
    def restore(cls, settings: Mapping[str, Any], files: Mapping[str, bytes]) -> Self:
        finder = cls(
            graph=Graph(files["spans.onnx"]),
            subwords=SubwordTokenizer(files["tokenizer.json"].decode()),
            max_width=settings["max_width"],
            **cls._stored_fields(settings),
        )
        finder._check_types()
        return finder

    def _check_types(self) -> None:
        """Run the graph on one word, to see that it has an output for each type."""
        passages = list(self._passages(["a"], [range(1)]))
        [probabilities] = self.graph(self._inputs(passages))
        outputs = probabilities.shape[1]
        if outputs != len(self.types):
            raise ValueError(f"it names {len(self.types)} types, and scores {outputs}")
