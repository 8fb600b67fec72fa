"""Which mentions are judged, and the judging of a group of documents."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache

from mentionary.assertion.classifier import classify, shipped_graph
from mentionary.assertion.language import is_english
from mentionary.assertion.passages import AssertionPassage, doubtful_passages
from mentionary.dialogue.combined import person_types
from mentionary.document import PERSON, Assertion, Document, Mention
from mentionary.lexicon import Lexicon
from mentionary.text.words import split_words


def judge_assertions(documents: Sequence[Document], lexicon: Lexicon) -> list[list[Mention]]:
    """Mark each mention of a thing as present, negated or possible.

    A mention with no cue near it is present. The classifier is loaded only if some mention has one.

    Args:
        documents: Texts with their linked mentions. Many at once are faster than one at a time,
            and give the same result.
        lexicon: The list that the mentions were linked to. It tells which types are people.

    Returns:
        Each document's mentions, in order. The `assertion` is None for people, for references
        such as "it", and throughout a document that is not English.
    """
    people = _types_of_people(lexicon)
    assertions: list[dict[int, Assertion]] = []  # for each document, by the mention's index
    passages: list[AssertionPassage] = []
    owners: list[int] = []  # the document of each passage
    for owner, document in enumerate(documents):
        assertions.append({})
        spans = _spans_of_things(document, people)
        if not spans or not is_english(document.text):
            continue
        assertions[owner] = dict.fromkeys(spans, "present")
        for passage in doubtful_passages(split_words(document.text), spans, document.turns):
            passages.append(passage)
            owners.append(owner)

    if passages:
        for owner, classified in zip(owners, classify(passages, shipped_graph()), strict=True):
            assertions[owner].update(classified)
    return list(map(_with_assertions, documents, assertions))


@lru_cache(maxsize=2)  # a server asks at each request, and the answer takes a pass over the list
def _types_of_people(lexicon: Lexicon) -> frozenset[str]:
    return frozenset({PERSON, *person_types(lexicon)})


def _spans_of_things(document: Document, people: Collection[str]) -> dict[int, tuple[int, int]]:
    """The offsets of each mention that names a thing, by the mention's index."""
    spans = {}
    for index, mention in enumerate(document.mentions):
        is_reference = any(entity.match == "reference" for entity in mention.entities)
        if mention.type not in people and not is_reference:
            spans[index] = mention.start, mention.end
    return spans


def _with_assertions(document: Document, assertions: dict[int, Assertion]) -> list[Mention]:
    return [
        replace(mention, assertion=assertions.get(index))
        for index, mention in enumerate(document.mentions)
    ]
