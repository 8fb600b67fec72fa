"""How well gold mentions were linked: accuracy and macro-F1, as in SemEval-2018 Task 4."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from mentionary.dialogue.english import Kind, kind_of
from mentionary.document import Document, Mention
from mentionary.evaluation.classes import count_by_class, macro_f1, percent
from mentionary.evaluation.pairs import Pair, entry_of
from mentionary.lexicon import Lexicon

OTHER, MISSED = "(other)", "(not found)"
_FREQUENCY_BANDS = {"0": 0, "1-9": 9, "10-99": 99, "100-999": 999, "1000+": float("inf")}


class Link(NamedTuple):
    """A gold mention's text and ids, with the predicted ids, or None if its span was missed."""

    text: str
    gold: tuple[str, ...]
    predicted: tuple[str, ...] | None


def linked_ids(mention: Mention, lexicon: Lexicon | None) -> tuple[str, ...]:
    """A mention's distinct ids, sorted. Given a lexicon, an alternative id becomes its entry's."""
    entries = ((lexicon and entry_of(e.id, lexicon)) or e for e in mention.entities)
    return tuple(sorted({entry.id for entry in entries}))


def collect_links(pairs: Iterable[Pair], lexicon: Lexicon | None = None) -> list[Link]:
    """A `Link` for each gold mention, in order, with the ids that `linked_ids` gives."""
    links = []
    for gold, predicted in pairs:
        answers = {(m.start, m.end): linked_ids(m, lexicon) for m in predicted.mentions}
        links += [
            Link(m.text, linked_ids(m, lexicon), answers.get((m.start, m.end)))
            for m in gold.mentions
        ]
    return links


def classes(links: Sequence[Link], apart: Collection[str] | None) -> tuple[list[str], list[str]]:
    """Turn links into a classification problem.

    Args:
        links: From `collect_links`.
        apart: The ids that are classes. All others, and no link, form the class `OTHER`. With
            None, every id is a class.

    Returns:
        The gold class and the predicted class of each link. A missed span's is `MISSED`.
    """

    def name(ids: tuple[str, ...] | None) -> str:
        if ids is None:
            return MISSED
        return "|".join(sorted({i if apart is None or i in apart else OTHER for i in ids})) or OTHER

    return [name(link.gold) for link in links], [name(link.predicted) for link in links]


def score_linking(
    links: Sequence[Link],
    apart: Collection[str] | None = None,
    *,
    training: Iterable[Document] = (),
) -> dict[str, Any]:
    """Score links overall and by group.

    Args:
        links: From `collect_links`.
        apart: The ids that are classes, as in `classes`.
        training: Labelled documents in which to count each entity.

    Returns:
        The scores of `summarise`; the same `by_kind` of mention and, where `training` has links,
        `by_frequency` of the entity there; and precision, recall and F1 `by_entity`.
    """
    by_kind = {kind: [link for link in links if kind_of(link.text) == kind] for kind in Kind}
    by_entity = count_by_class(*classes(links, apart))
    report = summarise(links, apart) | {
        "by_kind": {str(kind): summarise(group, apart) for kind, group in by_kind.items() if group},
        "by_entity": {name: by_entity[name].report() for name in sorted(by_entity)},
    }
    if counts := Counter(e.id for d in training for m in d.mentions for e in m.entities):
        bands = defaultdict(list)
        for link in links:
            if link.gold:
                count = min(counts[entity] for entity in link.gold)
                bands[next(b for b, most in _FREQUENCY_BANDS.items() if count <= most)].append(link)
        report["by_frequency"] = {
            b: summarise(bands[b], apart) for b in _FREQUENCY_BANDS if bands[b]
        }
    return report


def summarise(links: Sequence[Link], apart: Collection[str] | None) -> dict[str, Any]:
    """`accuracy` and `macro_f1` over the `classes`, and how many `mentions` are `right`."""
    gold, predicted = classes(links, apart)
    right = sum(map(str.__eq__, gold, predicted))
    return {
        "accuracy": percent(right, len(links)),
        "macro_f1": macro_f1(gold, predicted),
        "mentions": len(links),
        "right": right,
    }
