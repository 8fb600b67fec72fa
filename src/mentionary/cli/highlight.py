"""A tagged document on the terminal."""

from rich.console import Console
from rich.text import Text

from mentionary.analysis.subjects import counts_as_present, is_reference
from mentionary.cli.console import plain
from mentionary.document import PERSON, Document, Mention
from mentionary.text.overlaps import keep_longest

_screen = Console(soft_wrap=True)


def show_document(document: Document) -> None:
    """Print each mention as [text → note]: green where it is linked, magenta where it is not.

    The note gives a listed name's type, a person's identity, or else the entry and the kind of
    match. A mention that is negated or possible is yellow, and its note says so.
    """
    # Each mark replaces the text from its start to its end. A speaker's label replaces none.
    marks = []
    for turn in document.turns:
        marks.append((turn.start, turn.start, _speaker_label(turn.speakers)))
    for mention in keep_longest(document.mentions):
        marks.append((mention.start, mention.end, _marked(mention, document)))
    marks.sort(key=lambda mark: mark[:2])

    shown = Text()
    offset = 0
    for start, end, mark in marks:
        shown += plain(document.text[offset:start]) + mark
        offset = max(offset, end)
    shown += plain(document.text[offset:].rstrip())
    _screen.print(shown)


def _speaker_label(speakers: list[str]) -> Text:
    if not speakers:
        return Text()
    return plain(" & ".join(speakers) + ": ", "bold")


def _marked(mention: Mention, document: Document) -> Text:
    colour = "green" if mention.entities else "magenta"
    note = _note(mention, document)
    if not counts_as_present(mention):
        colour = "yellow"
        note += f", {mention.assertion}"
    return Text.assemble(plain(f"[{mention.text}", f"bold {colour}"), plain(f" → {note}]", colour))


def _note(mention: Mention, document: Document) -> str:
    if mention.type == PERSON and (document.turns or is_reference(mention)):
        return " + ".join(entity.name for entity in mention.entities) or "nobody known"
    if not mention.entities:
        return f"new {mention.type}"
    if all(entity.match in ("exact", None) for entity in mention.entities):
        return mention.type
    links = [f"{entity.name} ({entity.match})" for entity in mention.entities]
    return f"{mention.type}: {' + '.join(links)}"
