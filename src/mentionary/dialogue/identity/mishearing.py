"""Names that were spelt by ear: "Kerstin" for a speaker Kirsten, "Ledgerley" for Ledgerly."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from mentionary.dialogue.english import plain
from mentionary.dialogue.identity.labels import is_role
from mentionary.dialogue.identity.sounds import consonants, pronunciation, skeleton
from mentionary.dialogue.names import Name
from mentionary.document import Document, Entity, Mention
from mentionary.formats.conversation.first_names import is_first_name
from mentionary.lexicon import Entry, Lexicon
from mentionary.text.languages import is_english_word
from mentionary.text.typos import is_one_edit
from mentionary.text.words import Words, split_words

# The fewest letters of a name whose vowels may be misheard. In a shorter one they are all that
# tells two names apart, as in "Tim" and "Tom". Where its bearer answers to it, one fewer will do.
_SHORTEST = 6
_SHORTEST_ADDRESS = 5
# In a longer list, such as a medical vocabulary, nearly any new word sounds like some entry.
_MAX_ENTRIES = 20_000
_SCORE = 0.8  # of a thing's misheard name. It is not fitted: no labelled corpus has such names


class SoundIndex:
    """People by the sound of their names.

    Args:
        people: The first people. One who is known only by a role is left out.
    """

    def __init__(self, people: Iterable[Entry]) -> None:
        self._by_skeleton: defaultdict[str, list[tuple[Name, Entry]]] = defaultdict(list)
        for person in people:
            self.add(person)

    def add(self, person: Entry) -> None:
        """Index a `person` under the first and the last word of their name."""
        name = Name.parse(person.name)
        if not is_role(person.name) and not name.owner:
            for word in {name.words[0], name.words[-1]}:
                self._by_skeleton[skeleton(word)].append((name, person))

    def alike(self, said: Name) -> set[Entry]:
        """The people whose name sounds like the one that is `said`."""
        people = set()
        for word in {said.words[0], said.words[-1]}:
            for known, person in self._by_skeleton.get(skeleton(word), ()):
                if _is_misheard(said, known):
                    people.add(person)
        return people


@lru_cache(maxsize=2)
def listed_sounds(lexicon: Lexicon) -> SoundIndex:
    """The people of a `lexicon` by sound, or nobody if it is too long for a sound to tell."""
    return SoundIndex(lexicon if len(lexicon) <= _MAX_ENTRIES else ())


def is_misheard_address(said: Name, known: Name) -> bool:
    """Whether a word that is `said` to someone who answers to it is of their `known` name."""
    if len(said.words) != 1 or not known.words:
        return False
    return _is_near(said.words[0], known.words[-1] if said.title else known.words[0])


def _is_misheard(said: Name, known: Name) -> bool:
    if len(said.words) == 1:
        candidates = [known.words[-1]] if said.title else [known.words[0], known.words[-1]]
        return any(_sounds_alike(said.words[0], word) for word in candidates)
    if len(known.words) == 1:
        return _sounds_alike(said.words[0], known.words[0])
    # In a full name, a word that is right vouches for one that is only near.
    first_names = said.words[0], known.words[0]
    surnames = said.words[-1], known.words[-1]
    if first_names[0] == first_names[1]:
        return _is_near(*surnames)
    if surnames[0] == surnames[1]:
        # Relatives share a surname, so a letter's difference, as from Maria to Marta, is too much.
        return _sounds_alike(*first_names) or _differ_in_a_syllable(*first_names)
    return _sounds_alike(*first_names) and _sounds_alike(*surnames)


def _sounds_alike(one: str, other: str) -> bool:
    """Whether two words are homophones, or are long and differ only in their inner vowels."""
    if not (one + other).isalpha() or not pronunciation(one):
        return False
    is_long = min(len(one), len(other)) >= _SHORTEST
    is_homophone = pronunciation(one) == pronunciation(other)
    return is_homophone or (is_long and skeleton(one) == skeleton(other))


def _differ_in_a_syllable(one: str, other: str) -> bool:
    """Whether two long words are alike but for a swallowed vowel: "Margret" and "Margaret"."""
    if min(len(one), len(other)) < _SHORTEST or not (one + other).isalpha():
        return False
    return consonants(one) == consonants(other) != ""


def _is_near(one: str, other: str) -> bool:
    """Whether two words sound alike, or are not short and differ in a letter or in their vowels."""
    if _sounds_alike(one, other) or _differ_in_a_syllable(one, other):
        return True
    if max(len(one), len(other)) < _SHORTEST_ADDRESS or not (one + other).isascii():
        return False
    return (one + other).isalpha() and (skeleton(one) == skeleton(other) or is_one_edit(one, other))


def misheard_things(
    document: Document, found: Sequence[Mention], things: Lexicon
) -> Iterator[Mention]:
    """Find the words of a conversation that are a listed thing's name as misheard.

    Args:
        document: A conversation. Prose was not written down by ear, and has none.
        found: The mentions that were found already, whose words are passed over.
        things: The listed things.
    """
    labels = {label for turn in document.turns for label in turn.speakers}
    if not labels:
        return
    index = _thing_sounds(things)
    speakers = SoundIndex(Entry(label, "") for label in labels)
    words = split_words(document.text)
    taken: set[int] = set()
    for mention in found:
        taken.update(range(*words.covering(mention.start, mention.end)))
    for start in range(len(words)):
        for stop in (start + 2, start + 1):
            if not _may_be_misheard(words, start, stop) or not taken.isdisjoint(range(start, stop)):
                continue
            text = words.surface(start, stop)
            entry = index.entry_for(text)
            if entry and not speakers.alike(Name.parse(text)):
                taken.update(range(start, stop))
                yield Mention(*words.offsets(start, stop), text, entry.type, _SCORE, "model")


def with_misheard_links(
    document: Document, mentions: list[Mention], things: Lexicon, threshold: float | None
) -> list[Mention]:
    """A conversation's mentions, with a link for each unlinked one that is a name as misheard.

    Args:
        document: A conversation.
        mentions: Its mentions of things, as another linker left them.
        things: The listed things.
        threshold: The least score of a link, or None for any.
    """
    has_speakers = any(turn.speakers for turn in document.turns)
    if not has_speakers or (threshold or 0) > _SCORE:
        return mentions
    linked = []
    for mention in mentions:
        entry = None if mention.entities else _thing_sounds(things).entry_for(mention.text)
        if entry and entry.type == mention.type:
            entity = Entity(entry.id, entry.name, _SCORE, "variant")
            others = [other for other in mention.candidates if other.id != entry.id]
            mention = replace(mention, entities=[entity], candidates=others)
        linked.append(mention)
    return linked


def _may_be_misheard(words: Words, start: int, stop: int) -> bool:
    """Whether some words may be a name: one word, or two with capitals, and no part of a URL."""
    if stop > len(words) or not all(form.isalpha() for form in words.forms[start:stop]):
        return False
    begin, end = words.offsets(start, stop)
    before, after = words.text[begin - 1 : begin], words.text[end : end + 1]
    if before in ("/", "@", ".", "_") or after in ("/", "@", "_"):
        return False
    if stop - start == 1:
        return True
    return words.gap_before(start + 1) == " " and words.text[begin:end].istitle()


class _ThingSounds:
    """The proper names of listed things, by sound."""

    def __init__(self, things: Iterable[Entry]) -> None:
        self._by_sound: defaultdict[str, set[Entry]] = defaultdict(set)
        self._by_skeleton: defaultdict[str, set[Entry]] = defaultdict(set)
        self._settled: set[str] = set()  # names on which the list itself has ruled
        for entry in things:
            self._settled.update(map(plain, [*entry.names, *entry.blocked, *entry.never]))
            for name in entry.names:
                letters = name.replace(" ", "")
                is_proper = not name.islower() and not name.isupper()
                if is_proper and letters.isalpha() and len(letters) >= _SHORTEST:
                    self._by_sound[pronunciation(name)].add(entry)
                    self._by_skeleton[skeleton(name)].add(entry)
        self._long_sounds: defaultdict[str, list[str]] = defaultdict(list)  # by their first letter
        for sound in self._by_sound:
            if len(sound) > _SHORTEST:
                self._long_sounds[sound[0]].append(sound)

    def entry_for(self, text: str) -> Entry | None:
        """The one entry whose name a text is as misheard, or None."""
        if not text.isascii() or not text.replace(" ", "").isalpha():
            return None
        entries = self._sounding_like(text)
        if len(entries) != 1 or plain(text) in self._settled:
            return None
        first_word, *others = text.split()
        if is_first_name(first_word) or (not others and is_english_word(text)):
            return None
        [entry] = entries
        return entry

    def _sounding_like(self, text: str) -> set[Entry]:
        sound = pronunciation(text)
        # Two real words are no sign of mishearing, so they must sound just the same.
        if sound in self._by_sound or " " in text:
            return self._by_sound.get(sound, set())
        entries = set(self._by_skeleton.get(skeleton(text), ()))
        if text[0].isupper():  # a long name may also lose a sound, or have one wrong
            candidates = self._long_sounds.get(sound[:1], [])
            near = process.extract(sound, candidates, scorer=OSA.distance, score_cutoff=1)
            for near_sound, _, _ in near:
                entries |= self._by_sound[near_sound]
        return entries


@lru_cache(maxsize=2)
def _thing_sounds(things: Lexicon) -> _ThingSounds:
    return _ThingSounds(things if len(things) <= _MAX_ENTRIES else ())
