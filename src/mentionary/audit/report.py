"""Reporting an audit: its JSON record, its notes and its warning."""

from collections import Counter
from typing import Any

from mentionary.audit.language import function_words
from mentionary.audit.short_names import ShortName, propose_short_names
from mentionary.audit.silence import never_found
from mentionary.audit.verdicts import Audit
from mentionary.utils.progress import Progress, counted, logger

# A list fits its text badly if it is under both of these.
_FEW_ENTRIES = 0.1  # the share of the entries that match
_FEW_MATCHES = 0.01  # trusted matches for each word of the text
_NAMED_IN_A_NOTE = 5


def audit_record(audit: Audit) -> dict[str, Any]:
    """What `mentionary audit --json` prints.

    Args:
        audit: The corpus's matches, and the verdicts on their names.
    """
    usage = audit.usage
    missing = never_found(usage.matcher.lexicon, usage.matched_ids)
    proposals = []
    for proposal in short_names(audit):
        ids = [entry.id for entry in proposal.entries]
        proposals.append({"text": proposal.text, "count": proposal.count, "ids": ids})
    return {
        "documents": usage.documents,
        "entries": len(usage.matcher.lexicon),
        "entries_matched": len(usage.matched_ids),
        "never_found": [entry.id for entry in missing],
        "names": _name_records(audit),
        "short_names": proposals,
    }


def short_names(audit: Audit) -> list[ShortName]:
    """If few entries match, warn, and propose shorter names that the text may use for them.

    Args:
        audit: The corpus's matches, and the verdicts on their names.

    Returns:
        The proposals, the commonest first. There are none if the list fits the text.
    """
    usage = audit.usage
    entries = len(usage.matcher.lexicon)
    matched_entries = len(usage.matched_ids)
    if matched_entries >= _FEW_ENTRIES * entries:
        return []
    trusted = [uses.count for name, uses in usage.names.items() if name not in audit.reasons]
    if sum(trusted) >= _FEW_MATCHES * usage.words:
        return []

    proposals = propose_short_names(usage, function_words(audit.languages))
    advice = "Check that the text writes names as the list does."
    if proposals:
        examples = ", ".join(repr(proposal.text) for proposal in proposals[:_NAMED_IN_A_NOTE])
        advice = f"It uses shorter names, such as {examples}. Add those that fit as synonyms."
    logger.warning(f"The text matches only {matched_entries:,} of {entries:,} entries. {advice}")
    return proposals


def summarise(audit: Audit, progress: Progress) -> None:
    """Say what matched, and what is distrusted.

    Args:
        audit: The corpus's matches, and the verdicts on their names.
        progress: Gets the notes.
    """
    usage = audit.usage
    counts = Counter({name: uses.count for name, uses in usage.names.items()})
    progress.note(
        f"Matched {len(usage.matched_ids):,} of {len(usage.matcher.lexicon):,} entries, "
        f"{counted(counts.total(), 'time')} in {counted(usage.documents, 'document')}."
    )
    distrusted = [name for name, _ in counts.most_common() if name in audit.reasons]
    if distrusted:
        examples = ", ".join(map(repr, distrusted[:_NAMED_IN_A_NOTE]))
        progress.note(
            f"Distrusting {counted(len(distrusted), 'matched name')}, such as {examples}. "
            "They count only where the model agrees."
        )


def _name_records(audit: Audit) -> list[dict[str, Any]]:
    """A record for each matched name, the commonest first."""
    records: list[dict[str, Any]] = []
    for name, uses in audit.usage.names.items():
        record = {
            "name": name,
            "ids": [entry.id for entry in uses.entries],
            "types": sorted({entry.type for entry in uses.entries}),
            "count": uses.count,
            "distrusted": audit.reasons.get(name),
            "example": uses.example,
        }
        records.append(record)
    return sorted(records, key=lambda record: (-record["count"], record["name"]))
