"""Learning from the ids in labelled documents what each spelling means."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from mentionary.document import Document, Entity, Mention
from mentionary.evaluation.pairs import entry_of
from mentionary.lexicon import Lexicon
from mentionary.lexicon.matching import Matcher
from mentionary.link.expansion import LongForms
from mentionary.link.labelled import LabelledLink, LabelledLinks, listing
from mentionary.text.normalisation import name_key

# A link's score is its share of the votes, after these are added for it and against it. So one
# vote gives 0.89. A score of 1 is kept for listed names.
_PRIOR_VOTES_FOR = 1
_PRIOR_VOTES_AGAINST = 0.25
_HIGHEST_SCORE = 0.9999

_Ids = tuple[str, ...]


def linked_documents(gold: Sequence[Document], matcher: Matcher) -> list[Document]:
    """Keep the labelled mentions that say something about links.

    A mention is NIL (linked to nothing) if the lexicon lacks its id, or if it has no id although
    other mentions of its type do. A listed name is not taken for NIL in a document with no ids at
    all, since such a document marks only spans.

    Args:
        gold: The labelled documents.
        matcher: The lexicon, indexed for lookup.

    Returns:
        The documents that have such mentions, with the ids as the lexicon writes them.
    """
    linked_types: set[str] = set()
    for document in gold:
        linked_types.update(mention.type for mention in document.mentions if mention.entities)

    documents = []
    for document in gold:
        has_ids = any(mention.entities for mention in document.mentions)
        mentions = []
        for mention in document.mentions:
            may_be_nil = has_ids or not matcher.entries_named(mention.text)
            if mention.type in linked_types and may_be_nil:
                mentions.append(_with_listed_entities(mention, matcher.lexicon))
        if mentions:
            documents.append(replace(document, mentions=mentions))
    return documents


def _with_listed_entities(mention: Mention, lexicon: Lexicon) -> Mention:
    """Replace a mention's entities by the distinct entries that the lexicon has for them."""
    entities = {}
    for entity in mention.entities:
        entry = entry_of(entity.id, lexicon)
        if entry:
            entities[entry.id] = Entity(entry.id, entry.name)
    return replace(mention, entities=list(entities.values()))


def labelled_links(documents: Sequence[Document], matcher: Matcher) -> LabelledLinks:
    """Find the commonest link of each spelling. Each document has one vote for each link it uses.

    An acronym also votes for its long form, which other documents may use without the acronym.

    Args:
        documents: From `linked_documents`.
        matcher: The lexicon. In a tie, the link that it gives a spelling wins.
    """
    votes: defaultdict[tuple[str, str], Counter[_Ids]] = defaultdict(Counter)
    for document in documents:
        for key, type, ids in _distinct_links(document):
            votes[key, type][ids] += 1

    links = []
    for (key, type), counts in sorted(votes.items()):
        if not key:
            continue
        listed_ids = listing(key, matcher)
        winner = max(counts, key=lambda ids: (counts[ids], list(ids) == listed_ids))
        votes_for = counts[winner] + _PRIOR_VOTES_FOR
        all_votes = counts.total() + _PRIOR_VOTES_FOR + _PRIOR_VOTES_AGAINST
        score = min(round(votes_for / all_votes, 4), _HIGHEST_SCORE)
        links.append(LabelledLink(key, type, list(winner), score, listed_ids))
    return LabelledLinks(links)


def _distinct_links(document: Document) -> list[tuple[str, str, _Ids]]:
    """The normalised spelling, type and ids of each mention, without repeats and in order."""
    spellings = LongForms(document)
    links = []
    for mention in document.mentions:
        ids = tuple(sorted(entity.id for entity in mention.entities))
        spelled_out = spellings(mention.text)[0]
        links.append((name_key(mention.text), mention.type, ids))
        links.append((name_key(spelled_out), mention.type, ids))
    return list(dict.fromkeys(links))
