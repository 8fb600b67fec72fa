"""A conversation as the resolver of people sees it: a `Scene`, informed by the tagger."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
from rapidfuzz import fuzz, process

from mentionary.dialogue import english
from mentionary.dialogue.english import Kind, kind_of, plain
from mentionary.dialogue.identity.clues import name_clues, speaker_names
from mentionary.dialogue.identity.growing_cast import GrowingCast
from mentionary.dialogue.identity.ids import conversation_key
from mentionary.dialogue.names import Fit, Name
from mentionary.dialogue.people.tagger import Gazetteer, Gender, Role, Tag, TaggerOutput
from mentionary.dialogue.quotations import verb_of_saying
from mentionary.dialogue.scene import Reference, Scene, number_at
from mentionary.document import Document, Mention
from mentionary.formats.conversation.first_names import formal_names
from mentionary.lexicon import Entry, Lexicon
from mentionary.utils.vectors import Floats

_NICKNAMED = re.compile(r"""\b([A-Z][a-z]+) ["“'‘(]([A-Z][a-z]+)["”'’)] ([A-Z][\w-]+)""")
_QUOTATIVE = re.compile(r"(?:\bgoes|(?<!it )(?:\bwas|\bis|'s|'m) (?:just |all )?like) ,$")

# The stored network was trained on features that were computed with these values.
_GUESSED_GENDER_WEIGHT = 0.7  # of the tagger's guess, where a stated gender counts 1
_LEAST_TAG_SCORE = 0.2  # below it the tagger saw no mention, so the span was given
_WORDS_FROM_VERB = 40  # to a pronoun in the speech that the verb opens
_WORDS_FROM_QUOTER = 25  # to the verb of saying
_WORDS_FROM_SUBJECT = 2  # to the "like" of "she was just like,"
_WORDS_FROM_QUOTATION = 3  # to the quoter after it, as in: ," said Dr Lind
_REFERENCES_BACK = 30  # among which a quoter is looked for
_DISTANCE_PENALTY = 1 / 50  # for each word between a quoter and the verb


class PeopleScene(Scene):
    """A scene whose names, forms of address and genders come from the tagger's reading.

    Args:
        document: A conversation or prose, with its mentions of people.
        lexicon: The listed people. It may be empty.
        reading: What the tagger made of the document.
        gazetteer: Common first names, with their genders.

    Attributes:
        states: (references, size), the tagger's state at each one's last word.
        quoters: For a reference in direct speech, the index of the one who is quoted, or None.
        named_speakers: For a name that the conversation itself ties to someone, by the index of
            its reference, that person.
    """

    cast: GrowingCast

    def __init__(
        self, document: Document, lexicon: Lexicon, reading: TaggerOutput, gazetteer: Gazetteer
    ) -> None:
        self.reading = reading
        self._gazetteer = gazetteer
        self._bearers: dict[int, Entry] = {}  # who each name with a clue is, by its offset
        placed_names = speaker_names(document, gazetteer.first_names)
        self._name_spans = {(mention.start, mention.end) for mention in placed_names}
        super().__init__(document, lexicon, {})
        last_words = [reference.stop - 1 for reference in self.references]
        self.states = reading.states[last_words].astype(np.float32)
        self.quoters: dict[int, int | None] = {}
        self.named_speakers: dict[int, Entry] = {}
        for index, reference in enumerate(self.references):
            if reference.kind in (Kind.FIRST, Kind.SECOND):
                self._note_quoter(index)
            elif reference.kind == Kind.NAME:
                self._note_bearer(index)

    def gender_of(self, reference: Reference) -> float:
        """From 1 to -1: what a `reference` states, what its name suggests, or else a guess."""
        if reference.gender or reference.kind.is_pronoun:
            return reference.gender
        known = [self.cast.gender(person) for person in reference.fits]
        if reference.kind == Kind.NAME and any(known):
            return sum(known) / len(known)
        masculine = self.reading.of(reference.start, Gender.MASCULINE)
        return _GUESSED_GENDER_WEIGHT * (2 * masculine - 1)

    def gender_of_person(self, person: Entry) -> float:
        """A `person`'s gender, from 1 for masculine to -1 for feminine."""
        return self.cast.gender(person)

    def similarity(self, references: Sequence[Reference], people: Sequence[Entry]) -> Floats:
        """(references, people): how alike each name or noun is spelt to a person's first name."""
        said = ["" if reference.kind.is_pronoun else reference.word for reference in references]
        first_names = [plain(person.name).partition(" ")[0] for person in people]
        percentages = process.cdist(said, first_names, scorer=fuzz.QRatio)
        return np.asarray(percentages / 100, np.float32)

    def _kind(self, mention: Mention) -> Kind:
        kind = kind_of(english.CHAT_PRONOUNS.get(mention.text, mention.text))
        if kind.is_pronoun:
            return kind
        if (mention.start, mention.end) in self._name_spans:
            return Kind.NAME
        last_word = self._word_span(mention)[1] - 1
        as_name = self.reading.of(last_word, Tag.NAME, Tag.NAME_REST)
        as_noun = self.reading.of(last_word, Tag.PERSON)
        if max(as_name, as_noun) < _LEAST_TAG_SCORE or english.stated_gender(mention.text):
            return kind
        return Kind.NAME if as_name >= as_noun else Kind.NOUN

    def _place(self, mention: Mention) -> Reference:
        reference = super()._place(mention)
        is_address = self._is_vocative(reference.stop) and not reference.kind.is_pronoun
        word = english.CHAT_PRONOUNS.get(reference.word, reference.word)
        return replace(reference, word=word, is_address=is_address)

    def _is_vocative(self, stop: int) -> bool:
        """Whether the name or noun that ends before the word at `stop` calls someone."""
        turn = number_at(self.turns, stop - 1)
        verb, subject = self.form(stop, turn), self.form(stop + 1, turn)
        is_asked = verb in english.REQUESTS and subject in ("you", "u")  # "Ines could you…"
        return is_asked or self.reading.of(stop - 1, Role.VOCATIVE) > 0.5

    def _gather_cast(
        self,
        document: Document,
        lexicon: Lexicon,
        known_speakers: Mapping[str, str],
        labels: Sequence[list[str]],
        names: Sequence[Mention],
    ) -> GrowingCast:
        all_labels = chain.from_iterable(labels)
        first_names = self._gazetteer.first_names
        cast = GrowingCast(lexicon, all_labels, conversation_key(document), first_names)

        unquoted = []
        vocatives = set()
        for mention in names:
            start, stop = self._word_span(mention)
            if not self.quotation_at(start):
                unquoted.append(mention)
            if self._is_vocative(stop) and self._is_set_off(start, stop):
                vocatives.add(mention.start)
        for clue in name_clues(document, unquoted, vocatives):
            bearer = cast.learn(clue, self._with_title(clue.mention))
            if bearer:
                self._bearers[clue.mention.start] = bearer
        for first, nickname, last in _NICKNAMED.findall(document.text):
            cast.add_nickname(f"{first} {last}", nickname)  # as in: Walter "Buzz" Henning

        spans_by_name = defaultdict(list)
        for mention in names:
            spans_by_name[self._with_title(mention)].append(self._word_span(mention))
        for written in _fullest_first(spans_by_name):
            spans = spans_by_name[written]
            cast.recognise(written, *self._speakers_around(cast, labels, spans))
            cast.meet(written, [start for start, _ in spans])
        return cast

    def _speakers_around(
        self, cast: GrowingCast, labels: Sequence[list[str]], spans: Sequence[tuple[int, int]]
    ) -> tuple[set[Entry], set[Entry]]:
        """Who speaks next to a turn in which one of some names calls someone, and who says them."""
        neighbours: set[Entry] = set()
        sayers: set[Entry] = set()
        for start, stop in spans:
            turn = number_at(self.turns, start)
            offset = self.words.starts[start]
            sayers.update(cast.speaker(label, offset) for label in labels[turn])
            if self._is_vocative(stop) or self._is_set_off(start, stop):
                nearby = chain.from_iterable(labels[max(turn - 1, 0) : turn + 2])
                neighbours.update(cast.speaker(label, offset) for label in nearby)
        return neighbours, sayers

    def _note_bearer(self, index: int) -> None:
        """Settle who a name is, if it has a clue or fits only someone who is known by one."""
        reference = self.references[index]
        bearer = self._bearers.get(reference.mention.start)
        if bearer:
            bearer = self.cast.current(bearer)
        elif len(reference.fits) == 1:
            [person] = reference.fits
            is_same_name = reference.fits[person] <= Fit.FIRST_NAME
            bearer = person if is_same_name and self.cast.is_known_by_clue(person) else None
        if bearer:
            self.named_speakers[index] = bearer
            self.references[index] = replace(reference, fits={bearer: Fit.WHOLE})

    def _note_quoter(self, index: int) -> None:
        """Mark an "I" or a "you" that stands in direct speech, and note who is quoted."""
        reference = self.references[index]
        verb = self._verb_of_saying(index)
        if verb is not None:
            self.references[index] = replace(reference, is_quoted=True)
            self.quoters[index] = self._subject_of(verb, index)
        elif reference.is_quoted:
            quoter = self._quoter_after(index)
            if quoter is not None:
                self.quoters[index] = quoter

    def _verb_of_saying(self, index: int) -> int | None:
        """As `verb_of_saying`, with "she goes," and "he was just like," where a person does so."""
        reference = self.references[index]
        verb = verb_of_saying(self, reference)
        sentence = self.sentences[reference.sentence]
        earliest = max(sentence.start, reference.start - _WORDS_FROM_VERB)
        since = range(earliest if verb is None else verb, reference.start)
        if not reference.is_quoted and any(self.quotation_at(word) for word in since):
            return None  # the speech had quotation marks, and they have closed
        if verb is None:
            backwards = range(reference.start - 2, earliest, -1)
            quotatives = [word for word in backwards if self._is_quotative(word)]
        elif self.forms[verb] == "like":
            quotatives = [verb]
        else:
            return verb
        earlier = self.references[max(index - _REFERENCES_BACK, 0) : index]
        for word in quotatives:
            if any(0 <= word - subject.stop <= _WORDS_FROM_SUBJECT for subject in earlier):
                return word
        return None

    def _is_quotative(self, word: int) -> bool:
        """Whether the word at an index is the "goes" or "like" before a comma and some speech."""
        if self.forms[word] not in ("goes", "like"):
            return False
        return bool(_QUOTATIVE.search(" ".join(self.forms[max(word - 2, 0) : word + 2])))

    def _subject_of(self, verb: int, index: int) -> int | None:
        """The likeliest subject of a verb of saying, among the references before an index."""
        sentence = self.sentences[number_at(self.sentences, verb)]
        earliest = max(sentence.start, verb - _WORDS_FROM_QUOTER)
        scores = {}
        for candidate in range(max(index - _REFERENCES_BACK, 0), index):
            reference = self.references[candidate]
            if earliest <= reference.start < verb:
                as_subject = self.reading.of(reference.start, Role.SUBJECT)
                scores[candidate] = as_subject - _DISTANCE_PENALTY * (verb - reference.stop)
        return max(scores, key=scores.__getitem__, default=None)

    def _quoter_after(self, index: int) -> int | None:
        """The reference that follows the quotation around the one at an index, after a verb."""
        quotation = self.quotation_at(self.references[index].start)
        assert quotation  # only speech in marks is quoted with no verb before it
        for candidate in range(index + 1, len(self.references)):
            distance = self.references[candidate].start - quotation.stop
            if distance > 0:
                return candidate if distance <= _WORDS_FROM_QUOTATION else None
        return None


def _fullest_first(spans_by_name: Mapping[str, Sequence[object]]) -> list[str]:
    """Names in the order in which to meet them, so that the shorter and rarer join the others."""
    names = {written: Name.parse(written) for written in spans_by_name}
    first_words = {name.words[0] for name in names.values() if name.words}

    def rank(written: str) -> tuple[int, bool, bool, int, str]:
        name = names[written]
        first_word = "".join(name.words[:1])
        formal = first_words & formal_names(first_word)
        is_nickname = any(len(other) > len(first_word) for other in formal)
        return -len(name.words), not name.title, is_nickname, -len(spans_by_name[written]), written

    return sorted(names, key=rank)
