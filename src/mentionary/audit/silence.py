"""Saying which entries were never found, since a count of 0 looks like any other count."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from mentionary.audit.short_forms import ShortForm, ShortForms
from mentionary.document import Document
from mentionary.lexicon import Entry, Lexicon
from mentionary.lexicon.matching import Matcher

_SAMPLE_CHARACTERS = 200_000
_NAMED_IN_A_NOTE = 5


class TextSample:
    """Texts from all over a stream, in bounded memory.

    Attributes:
        texts: Every nth text, where n doubles whenever the sample passes 200,000 characters.
        is_whole: Whether the sample is the whole text.
    """

    def __init__(self) -> None:
        self.texts: list[str] = []
        self.is_whole = True

    def taken_from(self, documents: Iterable[Document]) -> Iterator[Document]:
        """Yield each of `documents` unchanged, and sample the texts as they pass."""
        step = 1
        characters = 0
        for number, document in enumerate(documents):
            if number % step == 0:
                text = document.text[:_SAMPLE_CHARACTERS]
                self.texts.append(text)
                characters += len(text)
                if len(text) < len(document.text):
                    self.is_whole = False
                if characters > _SAMPLE_CHARACTERS:
                    self.texts = self.texts[::2]
                    self.is_whole = False
                    step *= 2
                    characters = sum(map(len, self.texts))
            yield document


def found_ids(document: Document) -> set[str]:
    """The ids of the entries that a document mentions.

    Entries that share the matched name all count. An entry that is only a `broader` match does not.

    Args:
        document: A tagged document.
    """
    ids = set()
    for mention in document.mentions:
        for link in mention.entities:
            if link.match != "broader":
                ids.add(link.id)
                ids.update(other.id for other in mention.candidates if other.score == link.score)
    return ids


def never_found(lexicon: Lexicon, found: Collection[str]) -> list[Entry]:
    """The entries that could have been found, and were not.

    Args:
        lexicon: The list. An entry with no name, or whose names are all blocked, is left out.
        found: The ids of the entries that were found.
    """
    missing = []
    for entry in lexicon:
        if entry.id in found or not entry.name:
            continue
        if not set(entry.names).issubset(entry.blocked):
            missing.append(entry)
    return missing


def silence_note(matcher: Matcher, found: Collection[str], sample: TextSample) -> str | None:
    """Say how many entries were never found, and name those of which the text has a part.

    Args:
        matcher: The lexicon.
        found: The ids of the entries that were found.
        sample: A sample of the text, to search for parts of the missing names.

    Returns:
        The note, or None if every entry was found.
    """
    missing = never_found(matcher.lexicon, found)
    if not missing:
        return None
    total = len(never_found(matcher.lexicon, found=()))
    verb = "was" if len(missing) == 1 else "were"
    noun = "entry" if total == 1 else "entries"
    note = f"{len(missing):,} of {total:,} {noun} {verb} never found"

    forms = _short_forms_of_missing_entries(matcher, found, sample)
    if forms:
        return f"{note}. {_advice(forms, sample)}"
    names = ", ".join(f"{entry.name!r:.60}" for entry in missing[:_NAMED_IN_A_NOTE])
    if len(missing) > _NAMED_IN_A_NOTE:
        return f"{note}, such as {names}."
    return f"{note}: {names}."


def _short_forms_of_missing_entries(
    matcher: Matcher, found: Collection[str], sample: TextSample
) -> list[ShortForm]:
    """The commonest short form of each entry that was not found, the commonest first."""
    short_forms = ShortForms(matcher)
    for text in sample.texts:
        short_forms.add(text)
    by_entry: dict[str, ShortForm] = {}
    for form in short_forms.ranked():
        if form.entry.id not in found:
            by_entry.setdefault(form.entry.id, form)
    return list(by_entry.values())


def _advice(forms: Sequence[ShortForm], sample: TextSample) -> str:
    at_least = "" if sample.is_whole else "at least "
    examples = "; ".join(
        f"{form.text!r:.60} {at_least}{form.uses:,} times, perhaps for {form.entry.name!r:.60}"
        for form in forms[:_NAMED_IN_A_NOTE]
    )
    unnamed = len(forms) - _NAMED_IN_A_NOTE
    more = f", and so for {unnamed:,} more" if unnamed > 0 else ""
    return f"The text has {examples}{more}. Add those that fit as synonyms."
