"""Everything that `mentionary evaluate` reports, as plain data."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any

from mentionary.document import Document
from mentionary.errors import MentionaryError
from mentionary.evaluation.assertions import score_assertions
from mentionary.evaluation.finding import score_end_to_end, score_finding
from mentionary.evaluation.linking import collect_links, link_classes, link_scores, score_linking
from mentionary.evaluation.nil import score_with_nil
from mentionary.evaluation.pairs import pair_documents
from mentionary.evaluation.significance import randomisation_test
from mentionary.lexicon import Lexicon
from mentionary.utils.progress import logger


def build_report(
    gold: Sequence[Document],
    predicted: Iterable[Document],
    *,
    lexicon: Lexicon | None = None,
    training: Callable[[], Iterable[Document]] | None = None,
    type_map: Mapping[str, str] | None = None,
    against: Iterable[Document] | None = None,
    entities: Collection[str] | None = None,
    main_entities: Collection[str] | None = None,
) -> dict[str, Any]:
    """Score finding, and also links and assertions where the gold mentions have them.

    Args:
        gold: The labelled documents.
        predicted: The gold documents' texts in the same order, tagged.
        lexicon: The list that was tagged with. It adds the scores of unlisted names and `with_nil`.
        training: Opens the training documents, which are streamed more than once.
        type_map: New names for types, as in `pair_documents`.
        against: Another system's predictions, to test whether the links differ by chance.
        entities: The ids that are each a class when links are scored. With None, every id is.
        main_entities: The ids that are each a class in a second set of scores.

    Returns:
        What `evaluate --json` prints: `finding`, `assertions`, and for links `end_to_end`,
        `linking` and, with a lexicon, `with_nil`.

    Raises:
        MentionaryError: If the documents do not pair, or `against` has no gold links to compare.
    """
    pairs = pair_documents(gold, predicted, type_map)
    training_text = training() if training else None
    report = {"finding": score_finding(pairs, lexicon=lexicon, training=training_text)}
    assertions = score_assertions(pairs)
    if assertions is not None:
        report["assertions"] = assertions

    links = collect_links(pairs, lexicon)
    if not any(link.gold for link in links):
        if against is not None:
            raise MentionaryError("--against compares links, and the gold file has none.")
        return report
    report["end_to_end"] = score_end_to_end(pairs, lexicon)
    if lexicon is not None:
        report["with_nil"] = score_with_nil(pairs, lexicon)
        if not report["with_nil"]["listed_mentions"]:
            logger.warning("The lexicon has none of the gold ids, so every link counts as wrong.")

    other_links = None
    if against is not None:
        other_links = collect_links(pair_documents(gold, against), lexicon)
    conditions = {"all_entities": entities}
    if main_entities is not None:
        conditions["main_entities"] = main_entities
    report["linking"] = {}
    for name, class_ids in conditions.items():
        scores = score_linking(links, class_ids, training=training() if training else ())
        if other_links is not None:
            gold_classes, our_classes = link_classes(links, class_ids)
            _, other_classes = link_classes(other_links, class_ids)
            scores["against"] = link_scores(other_links, class_ids)
            scores["p_values"] = randomisation_test(gold_classes, our_classes, other_classes)
        report["linking"][name] = scores
    return report
