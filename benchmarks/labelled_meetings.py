"""Reading the model-labelled meetings. Their markup is described in meetings/README.md."""

import re
from collections.abc import Iterator
from pathlib import Path

from mentionary import Document, Entity, Entry, Lexicon, Mention
from mentionary.document import PERSON
from mentionary.formats.conversation.turns import Conversation

_FOLDER = Path(__file__).with_name("meetings")
_MENTION = re.compile(r"\{([^|}]+)(?:\|([^}]*))?\}|\b(I|[Mm]e|[Mm]y|myself|mine)\b")


def read_meetings(part: str) -> Iterator[tuple[Document, Lexicon]]:
    """Each meeting of "train" or "test", with its people."""
    for path in sorted((_FOLDER / part).glob("*.txt")):
        heading, *lines = path.read_text(encoding="utf-8").splitlines()
        people = re.findall(r"(\w[\w ]*) \((s?he)\)", heading)
        cast = Lexicon(Entry(name, PERSON, pronouns=pronouns) for name, pronouns in people)
        by_first_name = {entry.name.split()[0]: Entity(entry.id, entry.name) for entry in cast}
        conversation, mentions = Conversation(), []
        for line in lines:
            speaker, marked = line.split(": ", 1)
            base = conversation.add(_unmarked(marked), [speaker])
            for mark in _MENTION.finditer(marked):
                text = _unmarked(mark[0])
                names = speaker if mark[3] else text if mark[2] is None else mark[2]
                entities = [by_first_name[name.split()[0]] for name in names.split("+") if name]
                start = base + len(_unmarked(marked[: mark.start()]))
                mentions.append(Mention(start, start + len(text), text, PERSON, entities=entities))
        yield conversation.document(path.stem, mentions), cast


def _unmarked(text: str) -> str:
    return _MENTION.sub(lambda mark: mark[1] or mark[3], text)
