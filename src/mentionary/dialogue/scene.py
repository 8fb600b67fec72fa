"""A conversation with each mention placed: its turn, its form, and who it could name."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

from mentionary.dialogue.cast import Cast
from mentionary.dialogue.english import (
    POSSESSIVE,
    QUOTATION,
    TITLES,
    Kind,
    kind_of,
    plain,
    stated_gender,
)
from mentionary.dialogue.names import Fit, Name
from mentionary.document import Document, Mention
from mentionary.lexicon import Entry, Lexicon
from mentionary.text.sentences import split_sentences
from mentionary.text.words import Words, split_words

_BEFORE_AN_ADDRESS = frozenset(
    "hey hi hello bye goodbye thanks oh ok okay so well yes yeah no sorry look listen morning "
    "welcome please and but now right".split()
)


@dataclass(frozen=True, slots=True)
class Reference:
    """A mention in its place in a conversation.

    Attributes:
        mention: The mention itself.
        start, stop: The range of its words.
        turn, sentence: The numbers of those that it stands in.
        word: Its text, without case.
        kind: Whether it is a name, a noun, or a pronoun of some person.
        gender: What its word or title states: 1 for masculine, -1 for feminine, or 0.
        is_address: True in "Thanks, Ines", and not in "Ines left".
        is_quoted: Whether it stands within quotation marks.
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

    Attributes:
        words, forms: The document's words, and each without case.
        cast: Everyone who is listed, speaks or is named.
        sentences: The words of each sentence.
        turns: The words of each turn. Text outside any turn is a turn without a speaker.
        speakers: Who speaks each turn.
        order: For each reference, the index of its mention in the document.
    """

    def __init__(
        self, document: Document, lexicon: Lexicon, known_speakers: Mapping[str, str]
    ) -> None:
        """Place a document's mentions. `known_speakers` maps labels without case to entry ids."""
        self.words = split_words(document.text)
        self.forms = list(map(plain, self.words.forms))
        self.turns, labels = split_turns(document, self.words)
        self.sentences = split_sentences(self.words, document.turns)
        self._quoted = self._quoted_words()
        mentions = document.mentions if len(self.words) else []
        self.order = sorted(
            range(len(mentions)), key=lambda i: (mentions[i].start, mentions[i].end)
        )
        names = [mention for mention in mentions if self._kind(mention) == Kind.NAME]
        self.cast = self._gather_cast(lexicon, labels, known_speakers, names)
        self.speakers = [
            list(dict.fromkeys(map(self.cast.speakers.__getitem__, n))) for n in labels
        ]
        self._fits: dict[str, dict[Entry, Fit]] = {}
        self.references = [self._place(mentions[index]) for index in self.order]

    def form(self, index: int, turn: int) -> str:
        """The word at an index, without case, or nothing if it is outside the turn."""
        return self.forms[index] if index in self.turns[turn] else ""

    def _kind(self, mention: Mention) -> Kind:
        return kind_of(mention.text)

    def _gather_cast(
        self,
        lexicon: Lexicon,
        labels: Sequence[list[str]],
        known_speakers: Mapping[str, str],
        names: Sequence[Mention],
    ) -> Cast:
        cast = Cast(lexicon, chain.from_iterable(labels), known_speakers)
        for name in sorted(set(map(self._with_title, names)), key=lambda name: (-len(name), name)):
            cast.meet(name)
        return cast

    def _place(self, mention: Mention) -> Reference:
        start, stop = self._word_span(mention)
        turn = bisect_right(self.turns, start, key=lambda run: run.start) - 1
        kind = self._kind(mention)
        written = self._with_title(mention) if not kind.is_pronoun else ""
        if written not in self._fits:
            self._fits[written] = self.cast.fits(Name.parse(written))
        fits = self._fits[written]
        if kind == Kind.NOUN:
            fits = {entry: fit for entry, fit in fits.items() if fit != Fit.NICKNAME}
        before = self.form(self._title_start(start) - 1, turn)
        after = self.form(stop, turn)
        return Reference(
            mention,
            start,
            stop,
            turn,
            sentence=bisect_right(self.sentences, start, key=lambda run: run.start) - 1,
            word=plain(mention.text),
            kind=kind,
            gender=TITLES.get(Name.parse(written).title) or stated_gender(self.forms[stop - 1]),
            is_address=bool(written)
            and not (after[-1:].isalnum() or after == "'")
            and (not before[-1:].isalnum() or before in _BEFORE_AN_ADDRESS)
            and before not in POSSESSIVE,
            is_quoted=start in self._quoted,
            fits=fits,
        )

    def _word_span(self, mention: Mention) -> tuple[int, int]:
        start = min(bisect_right(self.words.ends, mention.start), len(self.words) - 1)
        return start, max(bisect_left(self.words.starts, mention.end), start + 1)

    def _title_start(self, start: int) -> int:
        """Where the title before a name begins, as in "Dr. Adler", or else the name itself."""
        title = start - 2 if self.forms[max(start - 1, 0)] == "." else start - 1
        is_title = title >= 0 and self.forms[title] in TITLES
        return title if is_title and (title == start - 1 or len(self.forms[title]) <= 4) else start

    def _with_title(self, mention: Mention) -> str:
        start, stop = self._word_span(mention)
        return self.words.surface(self._title_start(start), stop)

    def _quoted_words(self) -> set[int]:
        starts = self.words.starts
        return {
            index
            for turn in self.turns
            for quote in QUOTATION.finditer(
                self.words.text, *self.words.offsets(turn.start, turn.stop)
            )
            for index in range(bisect_left(starts, quote.start()), bisect_left(starts, quote.end()))
        }


def split_turns(document: Document, words: Words) -> tuple[list[range], list[list[str]]]:
    """Ranges that cover the words, one a turn, and the speaker labels of each."""
    labels: dict[int, list[str]] = {0: []}
    for turn in document.turns:
        labels[bisect_left(words.starts, turn.start)] = turn.speakers
        labels.setdefault(bisect_left(words.starts, turn.end), [])
    starts = sorted(start for start in labels if start < len(words))
    return [range(*edges) for edges in pairwise([*starts, len(words)])], [labels[s] for s in starts]
