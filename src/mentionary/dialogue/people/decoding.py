"""Reading a resolver network's choices into scores for entities."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from mentionary.dialogue.features import Block
from mentionary.dialogue.scores import Meant
from mentionary.lexicon import Entry
from mentionary.utils.onnx import Graph

# Lower scores are dropped, which bounds how many entities a mention passes on.
_LEAST_CHOICE = 0.001
_LEAST_SCORE = 0.005


def decode(
    graph: Graph, blocks: Iterable[Block], start: Callable[[int], Entry]
) -> Iterator[tuple[int, Meant]]:
    """Read through a document, and let its library of entities grow.

    A mention points to a known entity, to an earlier mention, or to nothing. One that points to a
    mention takes over that mention's scores, so its score for an entity sums over all ways there.

    Args:
        graph: A resolver's network. `ResolverModel.forward` describes it.
        blocks: The document's blocks, in order.
        start: Gives the entity that the mention of an index starts, if it points to nothing. It
            is called after the scores of all earlier mentions were yielded.

    Yields:
        The index of each mention that a block decides, and its score for each entity.
    """
    decided: dict[int, Meant] = {}
    for block in blocks:
        batch = {name: array[None] for name, array in block.inputs.items()}
        [choices] = graph(batch)[0]
        first_mention = 1 + len(block.people)  # the columns are: new, each entity, each mention
        for index in block.owned:
            row = choices[index - block.references.start]
            scores: Meant = {}
            for column in np.flatnonzero(row > _LEAST_CHOICE).tolist():
                if column == 0:
                    reached = {start(index): 1.0}
                elif column < first_mention:
                    reached = {block.people[column - 1]: 1.0}
                else:
                    reached = decided.get(block.references[column - first_mention], {})
                for entity, score in reached.items():
                    scores[entity] = scores.get(entity, 0.0) + float(row[column]) * score
            decided[index] = {e: score for e, score in scores.items() if score >= _LEAST_SCORE}
            yield index, decided[index]
