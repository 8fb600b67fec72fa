"""CoNLL-2012, as SemEval-2018 Task 4 uses it: the last column holds entity ids."""

import re
from collections import defaultdict
from collections.abc import Iterator

from mentionary.document import PERSON, Document, Entity, Mention
from mentionary.formats.base.lines import Lines
from mentionary.formats.conversation.turns import Conversation

BEGIN = "#begin document"
_WORD_COLUMN, _SPEAKER_COLUMN = 3, 9
_BRACKET = re.compile(r"\(([^()|]+)\)|\(([^()|]+)|([^()|]+)\)")


def read_conll2012(lines: Lines) -> Iterator[Document]:
    """Each part is a document, its tokens joined by spaces."""
    for block in lines.blocks(lambda line: line.lstrip().startswith(BEGIN)):
        rows, first = iter(block), block[0][1].strip()
        with lines.record():
            if first.startswith(BEGIN):
                yield _part(rows, lines)
            if stray := [number for number, line in rows if not line.startswith("#")]:
                raise lines.error(f"expected a line that starts with {BEGIN!r}.", stray[0])


def _part(rows: Iterator[tuple[int, str]], lines: Lines) -> Document:
    number, line = next(rows)
    identifier = line.strip().removeprefix(BEGIN).strip()
    conversation = Conversation()
    mentions: dict[tuple[int, int], Mention] = {}
    opened: defaultdict[str, list[int]] = defaultdict(list)
    for number, line in rows:
        if line.lstrip().startswith("#end document"):
            break
        if len(cells := line.split()) <= _SPEAKER_COLUMN + 1:
            raise lines.error(f"expected 11 columns or more, not {len(cells)}.", number)
        speakers = [name.replace("_", " ").strip() for name in cells[_SPEAKER_COLUMN].split(",")]
        start = conversation.add(cells[_WORD_COLUMN], [] if speakers == ["-"] else speakers)
        for whole, opening, closing in _BRACKET.findall(cells[-1]):
            if entity := whole or opening:
                opened[entity].append(start)
            if entity := whole or closing:
                if not opened[entity]:
                    raise lines.error(f"a mention of {entity} closes, but none is open.", number)
                span = (opened[entity].pop(), start + len(cells[_WORD_COLUMN]))
                mention = mentions.setdefault(span, Mention(*span, "", PERSON))
                mention.entities.append(Entity(entity, entity))
    else:
        raise lines.error("the part ends without '#end document'. Was it cut short?", number)
    if unclosed := [entity for entity, starts in opened.items() if starts]:
        raise lines.error(f"a mention of {unclosed[0]} was opened and never closed.", number)
    return conversation.document(identifier, list(mentions.values()))
