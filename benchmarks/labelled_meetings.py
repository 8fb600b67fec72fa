"""Reading the model-labelled conversations. Their markup is described in meetings/README.md."""

import re
from collections.abc import Iterator
from pathlib import Path

from mentionary import Document, Entity, Entry, Lexicon, Mention
from mentionary.document import PERSON
from mentionary.formats.conversation.turns import Conversation

THING = "Thing"
_FOLDER = Path(__file__).with_name("meetings")
_MENTION = re.compile(r"[{\[]([^|}\]]+)(?:\|([^}\]]*))?[}\]]|\b(I|[Mm]e|[Mm]y|myself|mine)\b")


def read_meetings(part: str) -> Iterator[tuple[Document, Lexicon]]:
    """Each conversation of "train" or "test", with its named people."""
    for path in sorted((_FOLDER / part).glob("*.txt")):
        for number, marked in enumerate(path.read_text(encoding="utf-8").split("\n\n")):
            yield _read(marked, f"{path.stem}-{number}")


def _read(content: str, identifier: str) -> tuple[Document, Lexicon]:
    heading, *lines = content.splitlines()
    people = re.findall(r"(\w[\w ]*) \((s?he)\)", heading)
    cast = Lexicon(Entry(name, PERSON, pronouns=pronouns) for name, pronouns in people)
    ids = {entry.name.split()[0]: entry.id for entry in cast}
    conversation, mentions = Conversation(), []
    for line in lines:
        speaker, marked = line.split(": ", 1)
        base = conversation.add(_unmarked(marked), [speaker] if speaker else [])
        for mark in _MENTION.finditer(marked):
            text = _unmarked(mark[0])
            names = speaker if mark[3] else text if mark[2] is None else mark[2]
            meant = [ids.get(name.split()[0], name) for name in names.split("+") if name]
            start = base + len(_unmarked(marked[: mark.start()]))
            type = THING if mark[0][0] == "[" else PERSON
            entities = [Entity(id, id) for id in meant]
            mentions.append(Mention(start, start + len(text), text, type, entities=entities))
    return conversation.document(identifier, mentions), cast


def _unmarked(text: str) -> str:
    return _MENTION.sub(lambda mark: mark[1] or mark[3], text)
