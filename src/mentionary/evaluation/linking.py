"""How well gold mentions were linked: accuracy and macro-F1, as in SemEval-2018 Task 4."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from mentionary.dialogue.english import Kind, kind_of
from mentionary.document import Document, Entity, Mention
from mentionary.evaluation.classes import count_by_class, macro_f1, percent
from mentionary.evaluation.pairs import DocumentPair, by_span, entry_of
from mentionary.lexicon import Entry, Lexicon

OTHER = "(other)"
MISSED = "(not found)"
# Each band of an entity's count in the training data, with the largest count in it.
_FREQUENCY_BANDS = {"0": 0, "1-9": 9, "10-99": 99, "100-999": 999, "1000+": float("inf")}


class Link(NamedTuple):
    """A gold mention's text and ids, with the predicted ids, or None if its span was missed."""

    text: str
    gold: tuple[str, ...]
    predicted: tuple[str, ...] | None


def linked_entries(mention: Mention, lexicon: Lexicon | None) -> list[Entry | Entity]:
    """What a mention is linked to.

    Args:
        mention: A gold or predicted mention.
        lexicon: Each entity that it has, also under an alternative id, is replaced by its entry.
    """
    entries: list[Entry | Entity] = []
    for entity in mention.entities:
        entry = entry_of(entity.id, lexicon) if lexicon else None
        entries.append(entry or entity)
    return entries


def linked_ids(mention: Mention, lexicon: Lexicon | None) -> tuple[str, ...]:
    """The distinct ids that a mention is linked to, sorted.

    Args:
        mention: A gold or predicted mention.
        lexicon: With it, an alternative id becomes its entry's id.
    """
    ids = {entry.id for entry in linked_entries(mention, lexicon)}
    return tuple(sorted(ids))


def collect_links(pairs: Iterable[DocumentPair], lexicon: Lexicon | None = None) -> list[Link]:
    """Make a `Link` for each gold mention, in order.

    Args:
        pairs: Gold and predicted documents, from `pair_documents`.
        lexicon: With it, an alternative id becomes its entry's id.
    """
    links = []
    for gold, predicted in pairs:
        predictions = by_span(predicted.mentions)
        for mention in gold.mentions:
            found = predictions.get((mention.start, mention.end))
            predicted_ids = None if found is None else linked_ids(found, lexicon)
            links.append(Link(mention.text, linked_ids(mention, lexicon), predicted_ids))
    return links


def link_classes(
    links: Sequence[Link], class_ids: Collection[str] | None
) -> tuple[list[str], list[str]]:
    """Turn links into a classification problem.

    Args:
        links: From `collect_links`.
        class_ids: The ids that are each a class. All other ids, and no link, form the class
            `OTHER`. With None, every id is a class.

    Returns:
        The gold class and the predicted class of each link. A missed span is predicted `MISSED`.
    """
    gold = [_class_of(link.gold, class_ids) for link in links]
    predicted = [_class_of(link.predicted, class_ids) for link in links]
    return gold, predicted


def _class_of(ids: tuple[str, ...] | None, class_ids: Collection[str] | None) -> str:
    if ids is None:
        return MISSED
    names = set()
    for entity_id in ids:
        is_class = class_ids is None or entity_id in class_ids
        names.add(entity_id if is_class else OTHER)
    return "|".join(sorted(names)) or OTHER


def score_linking(
    links: Sequence[Link],
    class_ids: Collection[str] | None = None,
    *,
    training: Iterable[Document] = (),
) -> dict[str, Any]:
    """Score links overall and by group.

    Args:
        links: From `collect_links`.
        class_ids: The ids that are each a class, as in `link_classes`.
        training: Labelled documents in which to count each entity.

    Returns:
        The scores of `link_scores`: overall, `by_kind` of mention and, if `training` has links,
        `by_frequency` of the entity in training. `by_entity` has precision, recall and F1.
    """
    report = link_scores(links, class_ids)

    report["by_kind"] = {}
    for kind in Kind:
        of_kind = [link for link in links if kind_of(link.text) == kind]
        if of_kind:
            report["by_kind"][str(kind)] = link_scores(of_kind, class_ids)

    by_entity = count_by_class(*link_classes(links, class_ids))
    report["by_entity"] = {name: by_entity[name].report() for name in sorted(by_entity)}

    frequencies: Counter[str] = Counter()
    for document in training:
        for mention in document.mentions:
            frequencies.update(entity.id for entity in mention.entities)
    if frequencies:
        bands = _by_frequency(links, frequencies)
        report["by_frequency"] = {name: link_scores(bands[name], class_ids) for name in bands}
    return report


def _by_frequency(links: Sequence[Link], frequencies: Counter[str]) -> dict[str, list[Link]]:
    """Group the links that have gold ids by the count of their rarest one. No band is empty."""
    bands: dict[str, list[Link]] = {name: [] for name in _FREQUENCY_BANDS}
    for link in links:
        if link.gold:
            count = min(frequencies[entity_id] for entity_id in link.gold)
            band = next(name for name, most in _FREQUENCY_BANDS.items() if count <= most)
            bands[band].append(link)
    return {name: band for name, band in bands.items() if band}


def link_scores(links: Sequence[Link], class_ids: Collection[str] | None) -> dict[str, Any]:
    """Score links as a classification.

    Args:
        links: From `collect_links`.
        class_ids: The ids that are each a class, as in `link_classes`.

    Returns:
        `accuracy` and `macro_f1`, the number of `mentions`, and how many are `right`.
    """
    gold, predicted = link_classes(links, class_ids)
    right = sum(expected == actual for expected, actual in zip(gold, predicted, strict=True))
    return {
        "accuracy": percent(right, len(links)),
        "macro_f1": macro_f1(gold, predicted),
        "mentions": len(links),
        "right": right,
    }
