"""Reading the model-labelled conversations. Their markup is described in meetings/README.md."""

import re
from collections.abc import Iterator
from pathlib import Path

from mentionary import Document, Entity, Entry, Lexicon, Mention
from mentionary.document import PERSON
from mentionary.formats.conversation.turns import Conversation

THING = "Thing"
_FOLDER = Path(__file__).with_name("meetings")
_MENTION = re.compile(
    r"""  [{\[] (?P<text>[^|}\]]+) (?: \| (?P<meant>[^}\]]*) )? [}\]]
        | \b (?P<speaker>I|[Mm]e|[Mm]y|myself|mine) \b
    """,
    re.VERBOSE,
)
_UNMARKED_YOU = re.compile(r"(?<!\{)\b[Yy]ou(?:r|rs|rself)?\b")


def read_meetings(part: str) -> Iterator[tuple[Document, Lexicon]]:
    """Each conversation of "train", "calibration" or "test", with its named people."""
    for path in sorted((_FOLDER / part).glob("*.txt")):
        content = path.read_text(encoding="utf-8")
        if part == "calibration":  # where an unmarked "you" means nobody
            content = _UNMARKED_YOU.sub(r"{\g<0>|}", content)
        for number, marked in enumerate(content.split("\n\n")):
            yield _read(marked, f"{path.stem}-{number}")


def _read(content: str, identifier: str) -> tuple[Document, Lexicon]:
    heading, *lines = content.splitlines()
    people = re.findall(r"(\w[\w ]*) \((s?he)\)", heading)
    cast = Lexicon(Entry(name, PERSON, pronouns=pronouns) for name, pronouns in people)
    ids = {entry.name.split()[0]: entry.id for entry in cast}
    conversation = Conversation()
    mentions = []
    for line in lines:
        speaker, marked = line.split(": ", 1)
        turn_start = conversation.add(_unmarked(marked), [speaker] if speaker else [])
        for mark in _MENTION.finditer(marked):
            text = _unmarked(mark[0])
            start = turn_start + len(_unmarked(marked[: mark.start()]))
            type = THING if mark[0].startswith("[") else PERSON
            meant = [ids.get(name.split()[0], name) for name in _names_meant(mark, speaker)]
            entities = [Entity(id, id) for id in meant]
            mentions.append(Mention(start, start + len(text), text, type, entities=entities))
    return conversation.document(identifier, mentions), cast


def _names_meant(mark: re.Match[str], speaker: str) -> list[str]:
    if mark["speaker"]:
        names = speaker
    elif mark["meant"] is None:
        names = mark["text"]
    else:
        names = mark["meant"]
    return [name for name in names.split("+") if name]


def _unmarked(text: str) -> str:
    return _MENTION.sub(lambda mark: mark["text"] or mark["speaker"], text)
