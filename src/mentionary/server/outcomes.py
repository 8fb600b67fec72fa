"""The user's changes in words, as the page lists them and offers to undo them."""

from mentionary.review.changes import AssertionDecision, Change, CheckedPassage, Decision, stamp
from mentionary.review.queue import Review

_MAX_QUOTE_CHARACTERS = 60


def describe(change: Change, review: Review) -> dict[str, str]:
    """Describe a change for the page.

    Args:
        change: The change.
        review: Has the entries that a decision may name.

    Returns:
        The "name" or passage that it is about, its "outcome" in words, and its "stamp".
    """
    if isinstance(change, CheckedPassage):
        name = change.text[:_MAX_QUOTE_CHARACTERS]
        outcome = _passage_outcome(change)
    elif isinstance(change, AssertionDecision):
        name = change.name
        outcome = f"{change.assertion} in every place"
    else:
        name = change.name
        outcome = _decision_outcome(change, review)
    return {"name": name, "outcome": outcome, "stamp": stamp(change)}


def _decision_outcome(decision: Decision, review: Review) -> str:
    if decision.action == "new":
        return f"a new entry of the type {decision.type}"
    if decision.action == "synonym":
        entry = review.entry(decision.ids[0]) if decision.ids else None
        return f"a name of {entry.name}" if entry else "a name of a missing entry"
    if decision.action == "no_entry":
        return "linked to no entry"
    return f"no {decision.type}" if decision.one_type else "no name"


def _passage_outcome(passage: CheckedPassage) -> str:
    """Such as "“mild delirium”, delirium, negated, in one place"."""
    if passage.action != "place":
        return "checked"
    if not passage.mentions:
        return "no name in one place"
    mention = passage.mention(passage.mentions[0])
    meaning = " and ".join(entity.name for entity in mention.entities) or f"a {mention.type}"
    assertion = f", {mention.assertion}," if mention.assertion else ""
    new_words = "" if mention.text == passage.text else f"“{mention.text}”, "
    return f"{new_words}{meaning}{assertion} in one place"
