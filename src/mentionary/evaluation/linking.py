"""How well gold mentions were linked: accuracy and macro-F1, as in SemEval-2018 Task 4."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from mentionary.dialogue.english import Kind, kind_of
from mentionary.document import Document, Mention
from mentionary.evaluation.classes import count_by_class, macro_f1, percent
from mentionary.evaluation.pairs import Pair
from mentionary.lexicon import Lexicon

OTHER, MISSED = "(other)", "(not found)"
_FREQUENCY_BANDS = {"0": 0, "1-9": 9, "10-99": 99, "100-999": 999, "1000+": float("inf")}


class Link(NamedTuple):
    """A gold mention's text and ids, with the predicted ids, or None if its span was missed."""

    text: str
    gold: tuple[str, ...]
    predicted: tuple[str, ...] | None


def collect_links(pairs: Iterable[Pair], lexicon: Lexicon | None = None) -> list[Link]:
    """One link for each gold mention. An alternative id counts as its entry's."""
    links = []
    for gold, predicted in pairs:
        answers = {(m.start, m.end): linked_ids(m, lexicon) for m in predicted.mentions}
        links += [
            Link(m.text, linked_ids(m, lexicon), answers.get((m.start, m.end)))
            for m in gold.mentions
        ]
    return links


def classes(links: Sequence[Link], apart: Collection[str] | None) -> tuple[list[str], list[str]]:
    """Gold and predicted classes. Given the ids to keep `apart`, all else is one class."""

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
    """Scores overall, by entity, by kind of mention, and by an entity's count in `training`."""
    by_kind = {kind: [link for link in links if kind_of(link.text) == kind] for kind in Kind}
    by_entity = count_by_class(*classes(links, apart))
    report = summarise(links, apart) | {
        "by_kind": {str(kind): summarise(own, apart) for kind, own in by_kind.items() if own},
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
    gold, predicted = classes(links, apart)
    right = sum(map(str.__eq__, gold, predicted))
    return {
        "accuracy": percent(right, len(links)),
        "macro_f1": macro_f1(gold, predicted),
        "mentions": len(links),
        "right": right,
    }


def linked_ids(mention: Mention, lexicon: Lexicon | None) -> tuple[str, ...]:
    entries = ((lexicon and lexicon.get(entity.id)) or entity for entity in mention.entities)
    return tuple(sorted({entry.id for entry in entries}))
