"""Running the classifier, a small transformer over the shipped token vectors."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from mentionary.assertion.passages import AssertionPassage, classifier_inputs
from mentionary.document import Assertion
from mentionary.text.passages import unpadded_batches
from mentionary.utils.onnx import Graph, on_all_cores

CLASSES: tuple[Assertion, ...] = ("present", "negated", "possible")  # as the graph orders them
GRAPH_FILE = Path(__file__).parent / "pretrained" / "classifier.onnx"


@cache
def shipped_graph() -> Graph:
    """The classifier that comes with the package."""
    return Graph(GRAPH_FILE.read_bytes())


def classify(passages: Sequence[AssertionPassage], graph: Graph) -> list[dict[int, Assertion]]:
    """Give each mention of some passages its likeliest assertion.

    Args:
        passages: The sentences to read. Each is read once, for all its mentions.
        graph: The classifier, such as `shipped_graph()`.

    Returns:
        For each passage, the assertion of each mention by the mention's number.
    """

    def best_classes(batch: list[int]) -> list[int]:
        [scores] = graph(classifier_inputs([passages[index] for index in batch]))
        classes: list[int] = scores.argmax(axis=1).tolist()
        return classes

    lengths = [len(passage.tokens) for passage in passages]
    batches = list(unpadded_batches(lengths, graph.batch_tokens))
    assertions: list[dict[int, Assertion]] = [{} for _ in passages]
    for batch, classes in zip(batches, on_all_cores(best_classes, batches), strict=True):
        # The graph gives one class for each mention of the batch, passage by passage.
        in_order = iter(classes)
        for index in batch:
            for number in passages[index].mentions:
                assertions[index][number] = CLASSES[next(in_order)]
    return assertions
