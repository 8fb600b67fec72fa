"""A tagged document on the terminal."""

from rich.console import Console
from rich.text import Text

from mentionary.cli.console import plain
from mentionary.document import Document, Mention
from mentionary.text.overlaps import keep_longest

_screen = Console(soft_wrap=True)


def show_document(document: Document) -> None:
    """Print each mention as [text → note]: green where it is linked, magenta where it is not."""
    marks = [(turn.start, turn.start, _label(turn.speakers)) for turn in document.turns]
    marks += [(m.start, m.end, _marked(m, document)) for m in keep_longest(document.mentions)]
    shown, offset = Text(), 0
    for start, end, mark in sorted(marks, key=lambda mark: mark[:2]):
        shown += plain(document.text[offset:start]) + mark
        offset = max(offset, end)
    shown += plain(document.text[offset:].rstrip())
    _screen.print(shown)


def _label(speakers: list[str]) -> Text:
    return plain(f"{' & '.join(speakers)}: " if speakers else "", "bold")


def _marked(mention: Mention, document: Document) -> Text:
    if document.turns:
        note = " + ".join(entity.name for entity in mention.entities) or "nobody known"
    elif mention.entities and mention.source == "model":
        note = f"{mention.type}: {' + '.join(entity.name for entity in mention.entities)}"
    else:
        note = mention.type if mention.entities else f"new {mention.type}"
    colour = "green" if mention.entities else "magenta"
    return Text.assemble(plain(f"[{mention.text}", f"bold {colour}"), plain(f" → {note}]", colour))
