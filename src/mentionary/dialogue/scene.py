"""A conversation with each mention placed: its turn, its form, and who it could name."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

from mentionary.dialogue.cast import Cast
from mentionary.dialogue.english import POSSESSIVE, TITLES, Kind, kind_of, plain, stated_gender
from mentionary.dialogue.identity.ids import conversation_key
from mentionary.dialogue.names import Fit, Name
from mentionary.dialogue.quotation_marks import quotations
from mentionary.document import Document, Mention
from mentionary.lexicon import Entry, Lexicon
from mentionary.text.sentences import split_sentences
from mentionary.text.words import Words, split_words

_BEFORE_AN_ADDRESS = frozenset(
    "hey hi hello bye goodbye thanks oh ok okay so well yes yeah no sorry look listen morning "
    "welcome please and but now right".split()
)
_LONGEST_SHORT_TITLE = 4  # letters, as in "Prof.". After a longer one, a full stop ends a sentence


@dataclass(frozen=True, slots=True)
class Reference:
    """A mention in its place in a conversation.

    Attributes:
        mention: The mention itself.
        start: The index of its first word.
        stop: The index after its last word.
        turn: The number of its turn.
        sentence: The number of its sentence.
        word: Its text, without case.
        kind: Whether it is a name, a noun, or a pronoun of some person.
        gender: What its word or title states: 1 for masculine, -1 for feminine, or 0.
        is_address: True in "Thanks, Ines", and not in "Ines left".
        is_quoted: Whether it stands in direct speech.
        fits: Everyone who could be called this.
    """

    mention: Mention
    start: int
    stop: int
    turn: int
    sentence: int
    word: str
    kind: Kind
    gender: int
    is_address: bool
    is_quoted: bool
    fits: Mapping[Entry, Fit]


class Scene:
    """A document's mentions as `references`, in the order of the text.

    Args:
        document: A conversation or prose, with its mentions of people.
        lexicon: The listed people. It may be empty.
        known_speakers: The id of each label, without case, where that is known already.

    Attributes:
        words: The document's words.
        forms: Each word without case.
        cast: Everyone who is listed, speaks or is named.
        sentences: The words of each sentence.
        turns: The words of each turn. Text outside any turn is a turn without a speaker.
        quotations: The words of each quotation, with its marks.
        speakers: Who speaks each turn.
        order: For each reference, the index of its mention in the document.
    """

    def __init__(
        self, document: Document, lexicon: Lexicon, known_speakers: Mapping[str, str]
    ) -> None:
        self.words = split_words(document.text)
        self.forms = list(map(plain, self.words.forms))
        self.turns, labels = split_turns(document, self.words)
        self.sentences = split_sentences(self.words, document.turns)
        self.quotations = self._find_quotations()

        mentions = document.mentions if len(self.words) else []
        spans = [(mention.start, mention.end) for mention in mentions]
        self.order = sorted(range(len(mentions)), key=spans.__getitem__)
        ordered = [mentions[index] for index in self.order]
        names = [mention for mention in ordered if self._kind(mention) == Kind.NAME]
        self.cast = self._gather_cast(document, lexicon, known_speakers, labels, names)

        self.speakers: list[list[Entry]] = []
        for turn, turn_labels in zip(self.turns, labels, strict=True):
            offset = self.words.starts[turn.start]
            people = [self.cast.speaker(label, offset) for label in turn_labels]
            self.speakers.append(list(dict.fromkeys(people)))
        self._fits: dict[str, dict[Entry, Fit]] = {}  # by the name as written
        self.references = [self._place(mention) for mention in ordered]

    def form(self, index: int, turn: int) -> str:
        """The word at an `index`, without case, or "" if it is outside the `turn` of a number."""
        return self.forms[index] if index in self.turns[turn] else ""

    def quotation_at(self, index: int) -> range | None:
        """The words of the quotation that holds the word at an `index`, or None."""
        number = number_at(self.quotations, index)
        if number >= 0 and index in self.quotations[number]:
            return self.quotations[number]
        return None

    def _kind(self, mention: Mention) -> Kind:
        return kind_of(mention.text)

    def _gather_cast(
        self,
        document: Document,
        lexicon: Lexicon,
        known_speakers: Mapping[str, str],
        labels: Sequence[list[str]],
        names: Sequence[Mention],
    ) -> Cast:
        """The cast, given each turn's speaker labels and the mentions that are names."""
        all_labels = chain.from_iterable(labels)
        cast = Cast(lexicon, all_labels, known_speakers, conversation_key(document))
        written = {self._with_title(mention) for mention in names}
        for name in sorted(written, key=lambda name: (-len(name), name)):
            cast.meet(name)  # longer names first, so that shorter ones join them
        return cast

    def _place(self, mention: Mention) -> Reference:
        start, stop = self._word_span(mention)
        kind = self._kind(mention)
        written = "" if kind.is_pronoun else self._with_title(mention)
        name = Name.parse(written)
        if written not in self._fits:
            self._fits[written] = self.cast.fits(name)
        fits = self._fits[written]
        if kind == Kind.NOUN:
            fits = {entry: fit for entry, fit in fits.items() if fit != Fit.NICKNAME}
        return Reference(
            mention,
            start,
            stop,
            turn=number_at(self.turns, start),
            sentence=number_at(self.sentences, start),
            word=plain(mention.text),
            kind=kind,
            gender=TITLES.get(name.title) or stated_gender(self.forms[stop - 1]),
            is_address=not kind.is_pronoun and self._is_set_off(start, stop),
            is_quoted=self.quotation_at(start) is not None,
            fits=fits,
        )

    def _is_set_off(self, start: int, stop: int) -> bool:
        """Whether some words stand apart from their sentence, as a form of address does."""
        turn = number_at(self.turns, start)
        before = self.form(self._title_start(start) - 1, turn)
        after = self.form(stop, turn)
        is_open_before = not before[-1:].isalnum() or before in _BEFORE_AN_ADDRESS
        is_open_after = not after[-1:].isalnum() and after != "'"
        return is_open_before and is_open_after and before not in POSSESSIVE

    def _word_span(self, mention: Mention) -> tuple[int, int]:
        """The start and stop of a mention's words. Even one of white space gets a word."""
        start, stop = self.words.covering(mention.start, mention.end)
        start = min(start, len(self.words) - 1)
        return start, max(stop, start + 1)

    def _title_start(self, start: int) -> int:
        """Where the title before a name begins, as in "Dr. Adler", or else the name itself."""
        has_full_stop = start > 0 and self.forms[start - 1] == "."
        title = start - 2 if has_full_stop else start - 1
        if title < 0 or self.forms[title] not in TITLES:
            return start
        ends_sentence = has_full_stop and len(self.forms[title]) > _LONGEST_SHORT_TITLE
        return start if ends_sentence else title

    def _with_title(self, mention: Mention) -> str:
        """A mention as written, with the title before it if there is one."""
        start, stop = self._word_span(mention)
        return self.words.surface(self._title_start(start), stop)

    def _find_quotations(self) -> list[range]:
        found = []
        for turn in self.turns:
            offsets = self.words.offsets(turn.start, turn.stop)
            for start, end in quotations(self.words.text, *offsets):
                found.append(range(*self.words.covering(start, end)))
        return found


def number_at(runs: Sequence[range], index: int) -> int:
    """The number of the last of some ordered `runs` of words to start at or before an `index`."""
    return bisect_right(runs, index, key=lambda run: run.start) - 1


def split_turns(document: Document, words: Words) -> tuple[list[range], list[list[str]]]:
    """Cut a document's words into turns.

    Args:
        document: The text, with its turns if it has any.
        words: The words of its text.

    Returns:
        Ranges that together cover the words, and the speaker labels of each. Text outside any
        turn has a range with no labels.
    """
    labels_from: dict[int, list[str]] = {0: []}  # by the index of a range's first word
    for turn in document.turns:
        labels_from[bisect_left(words.starts, turn.start)] = turn.speakers
        labels_from.setdefault(bisect_left(words.starts, turn.end), [])
    starts = sorted(start for start in labels_from if start < len(words))
    ranges = [range(start, stop) for start, stop in pairwise([*starts, len(words)])]
    return ranges, [labels_from[start] for start in starts]
