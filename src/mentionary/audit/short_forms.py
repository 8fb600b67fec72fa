"""The parts of listed names that a text uses by themselves: "Disney" for "Walt Disney Company"."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from mentionary.document import Mention
from mentionary.lexicon import Entry
from mentionary.lexicon.firms import other_names
from mentionary.lexicon.fitting import is_bare_word
from mentionary.lexicon.index import KeyIndex
from mentionary.lexicon.matching import Matcher
from mentionary.lexicon.proper_names import ProperNames, has_only_common_words
from mentionary.text.edges import cuts_a_word
from mentionary.text.folding import fold_word, fold_words
from mentionary.text.normalisation import name_key
from mentionary.text.overlaps import keep_longest
from mentionary.text.snippets import Snippet, snippet
from mentionary.text.words import Words, split_words

_MOST_ENTRIES = 10_000  # in a larger vocabulary, few parts of a name belong to one entry alone
_MOST_WORDS = 4
_LEAST_USES = 2
_MOST_LOWER_CASE_SHARE = 0.2  # a part that is more often in lower case is a plain word, not a name


class ShortForm(NamedTuple):
    """A part of one entry's name, which lookup does not find.

    Attributes:
        text: The part's commonest spelling in the text.
        uses: How often the text has it outside the listed name.
        entry: The only entry whose name has it.
        is_proper: Whether the entry's name is a proper name, which makes the match likelier.
        example: Its first use, in context.
    """

    text: str
    uses: int
    entry: Entry
    is_proper: bool
    example: Snippet


@dataclass
class _Part:
    """The first or last words of an entry's name, and their uses so far."""

    entry: Entry
    is_proper: bool
    is_opening: bool
    spellings: Counter[str] = field(default_factory=Counter)
    example: Snippet | None = None


class _Use(NamedTuple):
    """Where a text has a part of a name. `part` is None where it has a whole listed name."""

    start: int
    end: int
    part: _Part | None


class ShortForms:
    """Counts the first words of each entry's name in texts, and a proper name's last words too.

    Args:
        matcher: The lexicon. One of over 10,000 entries has no short forms.
    """

    def __init__(self, matcher: Matcher) -> None:
        self._matcher = matcher
        by_wording: defaultdict[str, list[_Part]] = defaultdict(list)
        if len(matcher.lexicon) <= _MOST_ENTRIES:
            proper_names = ProperNames(matcher.lexicon)
            for entry in matcher.lexicon:
                for wording, part in _parts(entry, proper_names).items():
                    by_wording[wording].append(part)
        unshared = {wording: parts[0] for wording, parts in by_wording.items() if len(parts) == 1}
        self._parts = list(unshared.values())
        self._index = KeyIndex(list(unshared), range(len(unshared)))

    def add(self, text: str) -> None:
        """Count the uses of each part in one `text`, except within a longer part or listed name."""
        if not self._parts:
            return
        words = split_words(text)
        uses = list(self._uses(words))
        if not uses:
            return
        listed = [_Use(match.start, match.end, None) for match in self._matcher.find(words)]
        for start, end, part in keep_longest([*listed, *uses]):
            if part is None:
                continue
            spelling = " ".join(text[start:end].split())
            part.spellings[spelling] += 1
            if part.example is None:
                part.example = snippet(text, Mention(start, end, text[start:end], ""))

    def ranked(self) -> list[ShortForm]:
        """The short forms that are used at least twice, the commonest first."""
        forms = []
        for part in self._parts:
            form = self._short_form(part)
            if form is not None:
                forms.append(form)
        return sorted(forms, key=lambda form: (-form.uses, form.text))

    def _uses(self, words: Words) -> Iterator[_Use]:
        # Folding turns some punctuation into nothing, and the index reads the words that are left.
        folded = []
        word_indices = []
        for index, form in enumerate(words.forms):
            folded_form = fold_word(form)
            if folded_form:
                folded.append(folded_form)
                word_indices.append(index)
        for first, last, key in self._index.runs(folded):
            start, end = words.offsets(word_indices[first], word_indices[last] + 1)
            if not cuts_a_word(words.text, start, end):
                part_number = self._index.numbers(key)[0]
                yield _Use(start, end, self._parts[part_number])

    def _short_form(self, part: _Part) -> ShortForm | None:
        """The short form that a part is, or None if it is rare, a plain word, or ruled out."""
        spellings = part.spellings.copy()
        if part.is_proper:
            for spelling in filter(str.islower, part.spellings):
                del spellings[spelling]
        if spellings.total() < _LEAST_USES or part.example is None:
            return None

        text = max(spellings, key=lambda spelling: (spellings[spelling], spelling))
        if part.is_proper and has_only_common_words(text):
            lower_case_share = 1 - spellings.total() / part.spellings.total()
            if not part.is_opening or lower_case_share > _MOST_LOWER_CASE_SHARE:
                return None  # such as the "Motor" of "Ford Motor"
        mention = Mention(0, len(text), text, part.entry.type)
        if self._matcher.refusing(text) or self._matcher.blocks(mention):
            return None
        return ShortForm(text, spellings.total(), part.entry, part.is_proper, part.example)


def _parts(entry: Entry, proper_names: ProperNames) -> dict[str, _Part]:
    """The parts of an entry's name by their folded words, less any legal form and article."""
    if not entry.name or entry.name in entry.blocked:
        return {}
    is_firm = proper_names.is_firm(entry.name, entry.type)
    is_proper = proper_names.is_proper(entry.name, entry)
    shortest_name = min([entry.name, *other_names(entry.name, is_firm=is_firm)], key=len)
    words = [fold_words(name_key(word)) for word in shortest_name.split()]

    parts = {}
    for size in range(1, min(len(words) - 1, _MOST_WORDS) + 1):
        ending = words[-size:]
        if is_proper and _can_stand_alone(ending):
            parts[" ".join(ending)] = _Part(entry, is_proper, is_opening=False)
        opening = words[:size]
        if _can_stand_alone(opening):
            parts[" ".join(opening)] = _Part(entry, is_proper, is_opening=True)
    return parts


def _can_stand_alone(words: Sequence[str]) -> bool:
    """Whether some words neither start nor end with a single letter or a function word."""
    edges = [words[0].strip(), words[-1].strip()]
    return all(len(word) > 1 and not is_bare_word(word) for word in edges)
