"""The singular things in a document, listed or not. Each competes for the next "it"."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from mentionary.dialogue.english import THIRD_PLURAL, plain
from mentionary.dialogue.people.discourse import Determiner, noun_phrase
from mentionary.dialogue.people.tagger import Tag, TaggerOutput
from mentionary.document import Document
from mentionary.lexicon import Entry, Lexicon
from mentionary.text.sentences import split_sentences

IT = ("it", "its", "itself")
_REFERRING = (Determiner.DEFINITE, Determiner.DEMONSTRATIVE, Determiner.POSSESSIVE)
# The tagger's least probabilities, with which the stored networks were trained.
_LEAST_FOR_A_NAME = 0.5
_LEAST_FOR_A_NOUN = 0.35


class ThingPhrase(NamedTuple):
    """A mention of a thing, listed or not.

    Attributes:
        start, stop: The words of a name, or the head of any other phrase.
        entry: The entry that it names, if any.
        first: Its first word if it could refer back, as "it" and "the device" can, or else None.
    """

    start: int
    stop: int
    entry: Entry | None = None
    first: int | None = None


class ThingScene:
    """A document's singular things.

    Args:
        document: A text whose mentions are the things named in it, linked.
        lexicon: The entries that they are linked to.
        reading: What the tagger made of the text.

    Attributes:
        reading: What the tagger made of the text.
        forms: Its words, without case.
        phrases: Every singular thing, in order.
    """

    def __init__(self, document: Document, lexicon: Lexicon, reading: TaggerOutput) -> None:
        self.reading = reading
        self.forms = list(map(plain, reading.words.forms))
        sentences = split_sentences(reading.words, document.turns)
        self._sentence_starts = [sentence.start for sentence in sentences]

        names: dict[int, ThingPhrase] = {}
        for mention in document.mentions:
            start, stop = reading.words.covering(mention.start, mention.end)
            if start < stop and len(mention.entities) == 1:
                names[start] = ThingPhrase(start, stop, lexicon.get(mention.entities[0].id))
        in_names: set[int] = set()
        for name in names.values():
            in_names.update(range(name.start, name.stop))
        phrases = [*names.values(), *self._unlisted(in_names)]
        self.phrases = sorted(phrases, key=lambda phrase: phrase.start)

    def head(self, phrase: ThingPhrase) -> str:
        """A phrase's last word, without case."""
        return self.forms[phrase.stop - 1]

    def follows_a_possessive(self, start: int, stop: int) -> bool:
        """Whether the words from `start` to `stop` are a noun phrase after "my" or "Ruth's"."""
        first, determiner = noun_phrase(self.reading, stop - 1)
        is_noun = self.forms[stop - 1] not in (*IT, *THIRD_PLURAL)
        return is_noun and determiner == Determiner.POSSESSIVE and first == start

    def sentence_of(self, word: int) -> int:
        """The number of the sentence that holds the word at an index."""
        return bisect_right(self._sentence_starts, word)

    def turn_of(self, word: int) -> int:
        """The number of the turn that holds the word at an index."""
        return bisect_left(self.reading.turns, word + 1, key=lambda turn: turn.stop)

    def _unlisted(self, in_names: set[int]) -> Iterator[ThingPhrase]:
        """Each "it", singular noun and name of a thing, apart from the words `in_names`."""
        reading = self.reading
        is_name = reading.chance(Tag.THING_NAME) > _LEAST_FOR_A_NAME
        is_noun = reading.chance(Tag.THING) > _LEAST_FOR_A_NOUN
        for at, word in enumerate(self.forms):
            if at in in_names:
                continue
            is_this_one = word == "one" and self.forms[at - 1] in ("this", "that")
            if word in IT and reading.words.forms[at] != "IT":
                yield ThingPhrase(at, at + 1, first=at)
            elif is_noun[at] or is_this_one:
                yield self._description(at, in_names)
            elif is_name[at] and not is_name[at + 1 : at + 2].any():
                yield ThingPhrase(at, at + 1)

    def _description(self, head: int, in_names: set[int]) -> ThingPhrase:
        """The phrase of a noun. "a device" and "the PulseCam cable" cannot refer back."""
        first, determiner = noun_phrase(self.reading, head)
        if determiner not in _REFERRING or not in_names.isdisjoint(range(first, head)):
            return ThingPhrase(head, head + 1)
        if determiner != Determiner.POSSESSIVE:  # "my" is a mention of its own
            first -= 1
        return ThingPhrase(head, head + 1, first=first)
