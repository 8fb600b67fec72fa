"""CoNLL-2012, as SemEval-2018 Task 4 uses it: the last column holds entity ids."""

import re
from collections import defaultdict
from collections.abc import Iterator

from mentionary.document import PERSON, Document, Entity, Mention
from mentionary.formats.conversation import Conversation
from mentionary.formats.lines import Lines

BEGIN = "#begin document"
_WORD_COLUMN, _SPEAKER_COLUMN = 3, 9
_BRACKET = re.compile(r"\(([^()|]+)\)|\(([^()|]+)|([^()|]+)\)")


def read_conll2012(lines: Lines) -> Iterator[Document]:
    """Each part is a document, its tokens joined by spaces."""
    for line in lines:
        if line.lstrip().startswith(BEGIN):
            yield _part(lines, line.strip().removeprefix(BEGIN).strip())
        elif line.strip() and not line.startswith("#"):
            raise lines.error(f"expected a line that starts with {BEGIN!r}.")


def _part(lines: Lines, identifier: str) -> Document:
    conversation = Conversation()
    mentions: dict[tuple[int, int], Mention] = {}
    opened: defaultdict[str, list[int]] = defaultdict(list)
    for line in lines:
        if line.lstrip().startswith("#end document"):
            break
        if not (cells := line.split()):
            continue
        if len(cells) <= _SPEAKER_COLUMN + 1:
            raise lines.error(f"expected 11 columns or more, not {len(cells)}. Is #end missing?")
        speakers = [name.replace("_", " ").strip() for name in cells[_SPEAKER_COLUMN].split(",")]
        start = conversation.add(cells[_WORD_COLUMN], [] if speakers == ["-"] else speakers)
        for whole, opening, closing in _BRACKET.findall(cells[-1]):
            if entity := whole or opening:
                opened[entity].append(start)
            if entity := whole or closing:
                if not opened[entity]:
                    raise lines.error(f"a mention of {entity} closes, but none is open.")
                span = (opened[entity].pop(), start + len(cells[_WORD_COLUMN]))
                mention = mentions.setdefault(span, Mention(*span, "", PERSON))
                mention.entities.append(Entity(entity, entity))
    else:
        raise lines.error("the file ends without '#end document'. It may have been cut short.")
    if unclosed := [entity for entity, starts in opened.items() if starts]:
        raise lines.error(f"a mention of {unclosed[0]} was opened and never closed.")
    return conversation.document(identifier, list(mentions.values()))
