"""Writing the user's decisions on spellings into a copy of the lexicon."""

from collections.abc import Iterable
from dataclasses import replace

from mentionary.lexicon import Entry, Lexicon
from mentionary.lexicon.matching import Matcher
from mentionary.review.changes import Change, Decision, decisions_by_key
from mentionary.text.normalisation import name_key
from mentionary.utils.progress import logger


def decided_lexicon(matcher: Matcher, changes: Iterable[Change]) -> Lexicon:
    """A copy of a lexicon with the decisions on spellings in it. To apply them twice is harmless.

    A decision about an id that the lexicon lacks is left out, with a warning.

    Args:
        matcher: The matcher of the lexicon.
        changes: The user's changes, the oldest first.
    """
    decisions = decisions_by_key(changes)
    # New entries come first, since an older decision may be about one of them.
    entries = new_entries(decisions.values())
    for entry in matcher.lexicon:
        entries[entry.id] = entry

    for key, decision in decisions.items():
        for entry_id in _affected_ids(decision, matcher.entries_keyed(key)):
            if entry_id in entries:
                entries[entry_id] = _decided_entry(entries[entry_id], decision)
            elif decision.action != "no_name":  # which holds without the entry
                problem = "The list has no id %r, so the decision on %r is not applied."
                logger.warning(problem, entry_id, decision.name)
    _update_blocking_rows(entries, decisions)
    return Lexicon(entries.values())


def new_entries(decisions: Iterable[Decision]) -> dict[str, Entry]:
    """The entries that some `decisions` make, by id."""
    entries: dict[str, Entry] = {}
    for decision in decisions:
        if decision.action == "new":
            for entry_id in decision.ids:
                entries.setdefault(entry_id, Entry(decision.name, decision.type, entry_id))
    return entries


def _affected_ids(decision: Decision, listing_entries: list[Entry]) -> list[str]:
    """The ids that a decision names, and those of the entries that must give its spelling up."""
    ids = list(decision.ids)
    for entry in listing_entries:
        if decision.action == "no_entry" or decision.blocks(entry.type):
            ids.append(entry.id)
    return ids


def _decided_entry(entry: Entry, decision: Decision) -> Entry:
    """An entry with one decision in it, in place of what it said about that spelling before."""
    name = decision.name
    key = name_key(name)
    forced = _without_key(entry.forced, key)
    blocked = _without_key(entry.blocked, key)
    never = _without_key(entry.never, key)

    if decision.action == "no_entry":
        return replace(entry, forced=forced, never=_with_name(never, name))

    if decision.action == "no_name":
        is_listed = any(name_key(listed) == key for listed in entry.names)
        blocked = _with_name(blocked, name)
    else:
        is_listed = name in entry.names
        was_forced = forced != entry.forced
        if decision.force or was_forced:
            forced = _with_name(forced, name)
    synonyms = entry.synonyms if is_listed else (*entry.synonyms, name)
    return replace(entry, synonyms=synonyms, forced=forced, blocked=blocked, never=never)


def _update_blocking_rows(entries: dict[str, Entry], decisions: dict[str, Decision]) -> None:
    """Block the spellings that are no names, in a nameless row for each type.

    An exported list has such rows already. A later decision takes a spelling out of them.
    """
    rejections = [decision for decision in decisions.values() if decision.action == "no_name"]
    types = {entry.type for entry in entries.values()}
    types.update(decision.type for decision in rejections)
    for type in types:
        row_id = f"no name ({type})"
        names = {decision.name for decision in rejections if decision.blocks(type)}
        exported_row = entries.pop(row_id, None)
        if exported_row is not None:
            names.update(name for name in exported_row.blocked if name_key(name) not in decisions)
        if names:
            entries[row_id] = Entry("", type, row_id, blocked=tuple(sorted(names)))


def _without_key(names: tuple[str, ...], key: str) -> tuple[str, ...]:
    return tuple(name for name in names if name_key(name) != key)


def _with_name(names: tuple[str, ...], name: str) -> tuple[str, ...]:
    return tuple(sorted([*names, name]))
