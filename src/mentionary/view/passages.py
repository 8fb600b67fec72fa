"""A document's text with its mentions marked, and for a conversation laid out by turn."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from mentionary.document import PERSON, Document, Mention, Turn
from mentionary.formats.documents.cells import Sentences
from mentionary.text.overlaps import keep_longest
from mentionary.view.marks import Palette, entity_hash, person_mark, typed_mark
from mentionary.view.markup import Html, element, joined, shown_text
from mentionary.view.roles import Roles

_BLOCK_CHARACTERS = 4000  # a browser skips the blocks of a long text that are out of sight


class MarkedText:
    """A document as HTML. Mentions that lie over another or cross a turn follow the text.

    Args:
        document: A document, tagged or not.
        types: The colours of types.
        people: The colours of the people in a conversation, by id.

    Attributes:
        roles: Who speaks and who is spoken of, if the document is a conversation.
    """

    def __init__(self, document: Document, types: Palette, people: Palette) -> None:
        self.document = document
        has_speakers = any(turn.speakers for turn in document.turns)
        self.roles = Roles(document) if has_speakers else None
        self._has_people = bool(document.turns) or _has_references(document)
        self._types = types
        self._people = people
        self._mentions = keep_longest(document.mentions)
        self._starts = [mention.start for mention in self._mentions]
        self._sentences = Sentences(document)
        self._drawn: set[int] = set()  # the identities of the mentions that a passage has marked

    def html(self) -> Html:
        """All of the text, with each mention marked once."""
        if self.document.turns:
            turns = [self._turn(turn) for turn in _covering_turns(self.document)]
            body = element("div", "turns", *turns)
        else:
            body = joined(self._blocks())
        left_over = [
            mention for mention in self.document.mentions if id(mention) not in self._drawn
        ]
        if not left_over:
            return body
        marks = [self._mark(mention) for mention in left_over]
        return joined([body, element("p", "others", "Overlapping: ", *marks)])

    def passage(self, start: int, end: int) -> Html:
        """The text from `start` to `end`, with the mentions that lie wholly within it."""
        text = self.document.text
        first = bisect_left(self._starts, start)
        stop = bisect_left(self._starts, end)
        parts = []
        offset = start
        for mention in self._mentions[first:stop]:
            if mention.end <= end:
                parts.append(shown_text(text[offset : mention.start]))
                parts.append(self._mark(mention))
                self._drawn.add(id(mention))
                offset = mention.end
        parts.append(shown_text(text[offset:end].rstrip()))
        return element("p", "passage", *parts, dir="auto", data_start=str(start))

    def _blocks(self) -> Iterator[Html]:
        """Prose, cut at the ends of lines that are not blank and that no mention crosses."""
        text = self.document.text
        start = 0
        line_end = text.find("\n", _BLOCK_CHARACTERS)
        while line_end >= 0:
            if text[line_end - 1] != "\n" and not self._is_in_mention(line_end):
                yield self.passage(start, line_end)
                start = line_end + 1
            line_end = text.find("\n", max(line_end + 1, start + _BLOCK_CHARACTERS))
        yield self.passage(start, len(text))

    def _is_in_mention(self, offset: int) -> bool:
        previous = bisect_right(self._starts, offset) - 1
        return previous >= 0 and self._mentions[previous].end > offset

    def _turn(self, turn: Turn) -> Html:
        entries = self.roles.speakers if self.roles else {}
        heading = []
        for label in turn.speakers:
            person_id = entries[label].id
            colour = self._people(person_id)
            heading.append(element("b", colour, label, data_keys=entity_hash(person_id)))
        if turn.start_time is not None:
            heading.append(element("time", "", clock(turn.start_time)))
        who = element("div", "who", *heading)
        return element("div", "turn", who, self.passage(turn.start, turn.end))

    def _mark(self, mention: Mention) -> Html:
        sentence = self._sentences.number_at(mention.start)
        if self._has_people and mention.type == PERSON:
            return person_mark(mention, self._people, sentence)
        return typed_mark(mention, self._types, sentence)


def clock(seconds: float) -> str:
    """A time in `seconds`, written as in "0:09" or "1:02:03"."""
    minutes, second = divmod(int(seconds), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"


def _has_references(document: Document) -> bool:
    for mention in document.mentions:
        if any(entity.match == "reference" for entity in mention.entities):
            return True
    return False


def _covering_turns(document: Document) -> Iterator[Turn]:
    """Turns that hold all the text, once. What lies between two is a turn without a speaker."""
    offset = 0
    for turn in document.turns:
        if document.text[offset : turn.start].strip():
            yield Turn(offset, turn.start, [])
        start = max(offset, turn.start)
        offset = max(offset, turn.end)
        yield Turn(start, offset, turn.speakers, turn.start_time)
    if document.text[offset:].strip():
        yield Turn(offset, len(document.text), [])
