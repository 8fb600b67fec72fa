"""Verifying a link: aligning a mention's words with a name's, and explaining what differs."""

from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

from mentionary.lexicon.coordination import CONJUNCTIONS
from mentionary.link.frequencies import Language
from mentionary.link.name_encoder import content_words
from mentionary.link.word_relations import Reason, Relation, WordRelations

_AFTER_HEAD = frozenset("after at by due during for from in of on to with without , (".split())
_NEGATING_MODIFIERS = frozenset("anti ex former no non not post pre pseudo".split())
_NEGATIONS = frozenset(["not", "'t", "cannot", "never", "wont", "cant", "doesnt"])
_FUNCTION_WORD_ZIPF = 6.4  # in any language, about its 40 commonest words are this frequent


class Phrase(NamedTuple):
    """The words of a mention.

    Attributes:
        words: Its distinct content words, normalised.
        head: The word that says what kind of thing it is: "oil" in "engine oil for trucks".
        negated: The words that follow a "not". The "stay" of "will not stay open" is no modifier.
    """

    words: Sequence[str]
    head: str
    negated: Collection[str]

    @classmethod
    def parse(cls, key: str, language: Language) -> "Phrase":
        """Find the head of a mention.

        Args:
            key: The mention's `name_key`.
            language: Tells the function words, and at which end a phrase has its head.
        """
        all_words = key.split(" ")
        words = content_words(key)
        possible_heads = []
        for place, word in enumerate(all_words):
            if place and _follows_head(word, language):
                break
            if word in words and not is_code(word):
                possible_heads.append(word)
        head = (possible_heads or words)[0 if language.has_head_first else -1]
        negated = [word for previous, word in pairwise(all_words) if previous in _NEGATIONS]
        return cls(words, head, negated)

    def could_be_explained(self, relations: WordRelations) -> bool:
        """False if the mention's own words show that no `Alignment` of it is explained.

        Every word that pairs up with no listed word must be one that may be added to a name.
        """
        unpaired = [word for word in self.words if not relations.has_partner(word)]
        return _may_be_added(unpaired, self, relations)


class Alignment(NamedTuple):
    """How the words of a mention and of a listed name pair up.

    Attributes:
        pairs: For each paired word of the mention, the name's word and why they go together.
        extra: The mention's words that are unpaired, and in no other name of the entry.
        missing: The name's words that are unpaired.
    """

    pairs: dict[str, tuple[str, Relation]]
    extra: list[str]
    missing: list[str]

    @classmethod
    def of(
        cls,
        phrase: Phrase,
        name_words: Sequence[str],
        entry_words: Collection[str],
        relations: WordRelations,
    ) -> "Alignment":
        """Pair the words greedily, in any order, by the strongest relation first.

        Args:
            phrase: The mention.
            name_words: The content words of a listed name.
            entry_words: The words of all the names of its entry.
            relations: Says which words may stand for which.
        """
        options = []
        for word in phrase.words:
            partners = relations.partners(word)
            for name_word in name_words:
                if name_word in partners:
                    options.append((word, name_word, partners[name_word]))
        if len(options) > 1:
            options.sort(key=lambda option: -option[2].weight)

        pairs = {}
        missing = list(name_words)
        for word, name_word, relation in options:
            if word not in pairs and name_word in missing:
                pairs[word] = name_word, relation
                missing.remove(name_word)
        extra = [word for word in phrase.words if word not in pairs and word not in entry_words]
        return cls(pairs, extra, missing)

    @property
    def is_misspelling(self) -> bool:
        """Whether nothing differs but by typos."""
        reasons = {relation.reason for _, relation in self.pairs.values()}
        return not self.extra and not self.missing and reasons <= {Reason.SAME, Reason.TYPO}

    @property
    def only_omits(self) -> bool:
        """Whether the mention is a part of the name."""
        return bool(self.pairs and self.missing) and not self.extra

    def narrows(self, relations: WordRelations) -> bool:
        """Whether an extra word says something, as the optional "acute" does and "syndrome" not."""
        return not all(map(relations.is_empty, self.extra))

    def is_explained(self, phrase: Phrase, relations: WordRelations) -> bool:
        """Whether the mention is the name, or a kind of it, for all that differs.

        It may add plain modifiers, but no head ("engine oil" is no engine) and no negation. It
        may leave optional words out, but put none in their place ("hepatitis C" for "hepatitis B").
        """
        if not self.pairs:
            return False
        rules = relations.rules
        modifiers = _modifiers(self.extra, relations)
        least_optionality = rules.empty_word if modifiers else rules.optional_word
        for word in self.missing:
            if relations.attested.optionality(word) < least_optionality:
                return False

        if not _NEGATING_MODIFIERS.isdisjoint(modifiers):
            for previous, word in pairwise(phrase.words):
                if previous in _NEGATING_MODIFIERS and word in self.pairs:
                    return False
        return _may_be_added(self.extra, phrase, relations)


def is_code(word: str) -> bool:
    """Whether a `word` is a number or a letter or two, which tell the members of a series apart."""
    return len(word) < 3 or not word.isalpha() or word == "iii"


def _follows_head(word: str, language: Language) -> bool:
    """Whether a word ends the part of a phrase that holds its head, as a preposition does."""
    if word in _AFTER_HEAD:
        return True
    is_function_word = len(word) > 1 and language.general.log(word) >= _FUNCTION_WORD_ZIPF
    return is_function_word and word not in CONJUNCTIONS


def _modifiers(extra: Sequence[str], relations: WordRelations) -> list[str]:
    """The extra words that the lexicon's synonyms do not show to be optional."""
    return [word for word in extra if not relations.is_optional(word)]


def _may_be_added(extra: Sequence[str], phrase: Phrase, relations: WordRelations) -> bool:
    """Whether a mention is still a kind of a name with these words: no head, and nothing rare."""
    if any(word in phrase.negated for word in extra):
        return False
    frequencies = relations.language.general
    for word in _modifiers(extra, relations):
        is_rare = not frequencies.reaches(word, relations.rules.rarest_modifier)
        if word == phrase.head or (is_rare and not is_code(word)):
            return False
    return True
