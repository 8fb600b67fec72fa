"""The evidence that a mention means an entry, as the features that its score is computed from."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from math import log
from typing import NamedTuple

from mentionary.lexicon import Entry
from mentionary.lexicon.matching import Matcher
from mentionary.link.alignment import Alignment, Phrase, is_code
from mentionary.link.name_encoder import NameEncoder, content_words
from mentionary.link.name_index import NameIndex
from mentionary.link.settings import Features
from mentionary.link.word_relations import Reason, WordRelations
from mentionary.text.normalisation import name_key

_CACHED = 5_000  # words, and entries
_MOST_NAMES = 100  # of one entry, that are compared and counted
_PLAIN_WORD_ZIPF = 4.0  # a modifier this frequent is not rare at all


class EntryNames(NamedTuple):
    """All the names of one entry.

    Attributes:
        keys: Their distinct keys, with that of the main name first.
        word_uses: How many of them have each word.
        main_words: The content words of the main name.
    """

    keys: Sequence[str]
    word_uses: Counter[str]
    main_words: Sequence[str]


@lru_cache(maxsize=_CACHED)
def entry_names(entry: Entry) -> EntryNames:
    """Normalise and count the names of an `entry`."""
    keys = list(dict.fromkeys(map(name_key, entry.names[:_MOST_NAMES])))
    word_uses = Counter(chain.from_iterable(map(content_words, keys)))
    return EntryNames(keys, word_uses, content_words(keys[0]))


class ListedName(NamedTuple):
    """One name of one entry, with all about it that does not depend on a mention.

    Attributes:
        key: The name, normalised.
        entry: The entry.
        words: The name's content words.
        idf: The sum of their inverse document frequencies.
        all_names: The entry's names.
    """

    key: str
    entry: Entry
    words: Sequence[str]
    idf: float
    all_names: EntryNames

    @classmethod
    def of(cls, key: str, entry: Entry, index: NameIndex) -> "ListedName":
        """The name of an `entry` that has a `key`, weighted by the `index` of its lexicon."""
        words = content_words(key)
        return cls(key, entry, words, sum(map(index.idf, words)), entry_names(entry))


class _UnpairedWord(NamedTuple):
    """What counts about a word where it is extra or missing.

    Attributes:
        necessity: 1 less how optional it is.
        rarity: In the language, from 0 to 1.
        idf: Its inverse document frequency among the names.
        is_code: Whether it is a number or a letter or two.
        entries: The entries that have this word alone as a name.
    """

    necessity: float
    rarity: float
    idf: float
    is_code: bool
    entries: list[Entry]


class FeatureExtractor:
    """Measures alignments.

    Args:
        relations: Of the words of a lexicon.
        encoder: Gives names their vectors.
        matcher: That lexicon.
    """

    def __init__(self, relations: WordRelations, encoder: NameEncoder, matcher: Matcher) -> None:
        self._relations = relations
        self._encoder = encoder
        self._matcher = matcher
        self._unpaired = lru_cache(maxsize=_CACHED)(self._measure_word)

    def __call__(self, phrase: Phrase, name: ListedName, alignment: Alignment) -> Features:
        """The features of a mention's `phrase`, a listed `name`, and their `alignment`."""
        # These are plain loops, since they run for each retrieved name over a word or two.
        pairs, extra, missing = alignment
        word_uses = name.all_names.word_uses
        name_count = len(name.all_names.keys)

        mended_words = list(phrase.words)
        doubt = paired_uses = distinctive = in_main_name = 0.0
        for word, (name_word, relation) in pairs.items():
            if relation.reason is not Reason.SWAP:
                mended_words[phrase.words.index(word)] = name_word
            doubt += 1 - relation.weight
            paired_uses += word_uses[name_word]
            entry_share = word_uses[name_word] / self._relations.index.uses(name_word)
            distinctive = max(distinctive, entry_share)
            in_main_name += name_word in name.all_names.main_words

        extra_necessity = extra_rarity = 0.0
        has_extra_code = has_extra_name = False
        for extra_word in map(self._unpaired, extra):
            extra_necessity += extra_word.necessity
            extra_rarity = max(extra_rarity, extra_word.rarity)
            has_extra_code |= extra_word.is_code
            for entry in extra_word.entries:
                has_extra_name |= entry.type == name.entry.type and entry is not name.entry

        missing_necessity = missing_idf = missing_uses = 0.0
        has_missing_code = False
        for word in missing:
            missing_word = self._unpaired(word)
            missing_necessity += missing_word.necessity
            missing_idf += missing_word.idf
            missing_uses += word_uses.get(word, 0)
            has_missing_code |= missing_word.is_code

        return Features(
            bias=1,
            cosine=self._encoder.cosine(mended_words, name.words),
            doubt=doubt,
            length=log(len(phrase.words)),
            code=all(map(is_code, phrase.words)),
            has_extra=bool(extra),
            extra=extra_necessity,
            extra_rarity=extra_rarity,
            extra_code=has_extra_code,
            extra_listed=has_extra_name,
            has_missing=bool(missing),
            missing=missing_necessity,
            missing_share=missing_idf / (name.idf or 1),
            missing_usual=missing_uses / name_count,
            missing_code=has_missing_code,
            replaced=bool(extra and missing),
            unpaired=not pairs,
            usual=paired_uses / name_count / len(phrase.words),
            distinctive=distinctive,
            main_name=in_main_name / len(name.all_names.main_words),
        )

    def _measure_word(self, word: str) -> _UnpairedWord:
        frequencies = self._relations.language.general
        rarity = 0.0
        if not frequencies.is_empty:
            rarity = max(1 - frequencies.log(word) / _PLAIN_WORD_ZIPF, 0)
        return _UnpairedWord(
            necessity=1 - self._relations.attested.optionality(word),
            rarity=rarity,
            idf=self._relations.index.idf(word),
            is_code=is_code(word),
            entries=self._matcher.entries_keyed(word),
        )
