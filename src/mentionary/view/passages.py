"""A document's text with its mentions marked, and for a conversation laid out by turn."""

from bisect import bisect_left
from collections.abc import Iterator

from mentionary.document import PERSON, Document, Mention, Turn
from mentionary.text.overlaps import keep_longest
from mentionary.view.marks import Palette, key, person_mark, typed_mark
from mentionary.view.markup import Html, element, joined
from mentionary.view.roles import Roles


class MarkedText:
    """Mentions that cannot be drawn in place, over another or across turns, follow the text."""

    def __init__(self, document: Document, types: Palette, people: Palette) -> None:
        self.document = document
        self.roles = Roles(document) if document.turns else None
        self._types, self._people = types, people
        self._mentions = keep_longest(document.mentions)
        self._drawn: set[int] = set()

    def html(self) -> Html:
        if self.roles:
            body = element("div", "turns", *self._turns(self.roles))
        else:
            body = self._passage(0, len(self.document.text))
        others = [self._mark(m) for m in self.document.mentions if id(m) not in self._drawn]
        return joined([body, element("p", "others", "Overlapping: ", *others) if others else ""])

    def _turns(self, roles: Roles) -> Iterator[Html]:
        for turn in _covering_turns(self.document):
            speakers = []
            for label in turn.speakers:
                own = roles.speakers[label].id
                speakers.append(element("b", self._people(own), label, data_keys=key(own)))
            time = "" if turn.start_time is None else element("time", "", clock(turn.start_time))
            who = element("div", "who", *speakers, time)
            yield element("div", "turn", who, self._passage(turn.start, turn.end))

    def _passage(self, start: int, end: int) -> Html:
        text, parts = self.document.text, []
        first, stop = (
            bisect_left(self._mentions, at, key=lambda m: m.start) for at in (start, end)
        )
        for mention in self._mentions[first:stop]:
            if mention.end <= end:
                parts += [text[start : mention.start], self._mark(mention)]
                self._drawn.add(id(mention))
                start = mention.end
        return element("p", "passage", *parts, text[start:end].rstrip(), dir="auto")

    def _mark(self, mention: Mention) -> Html:
        if self.roles and mention.type == PERSON:
            return person_mark(mention, self._people)
        return typed_mark(mention, self._types)


def clock(seconds: float) -> str:
    """A time as in "0:09" or "1:02:03"."""
    minutes, second = divmod(int(seconds), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"


def _covering_turns(document: Document) -> Iterator[Turn]:
    """Turns that hold all the text, once. What lies between two is a turn without a speaker."""
    offset = 0
    for turn in document.turns:
        if document.text[offset : turn.start].strip():
            yield Turn(offset, turn.start, [])
        start, offset = max(offset, turn.start), max(offset, turn.end)
        yield Turn(start, offset, turn.speakers, turn.start_time)
    if document.text[offset:].strip():
        yield Turn(offset, len(document.text), [])
