"""Letting the abbreviations that a document defines follow their long forms."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from mentionary.document import Mention
from mentionary.text.abbreviations import find_definitions
from mentionary.text.overlaps import keep_longest
from mentionary.text.words import Words, positions_in, word_forms


def apply_abbreviations(mentions: Sequence[Mention], words: Words) -> list[Mention]:
    """Where a long form ends in a mention, make each use of its short form one of that type.

    Where the long form is no mention, the model's guesses about the short form are withdrawn.

    Args:
        mentions: The mentions found so far in a document.
        words: Its words.

    Returns:
        The mentions with those of the short forms, in the order of the text.
    """
    definitions = find_definitions(words.text)
    if not definitions:
        return list(mentions)
    mention_ending_at = {mention.end: mention for mention in mentions}
    long_mentions = {}
    withdrawn = set()
    for short_form, definition in definitions.items():
        singular = short_form.removesuffix("s") if short_form[:-1].isupper() else short_form
        for form in (singular, singular + "s"):
            if definition.end in mention_ending_at:
                long_mentions[form] = mention_ending_at[definition.end]
            else:
                withdrawn.add(form)

    kept = []
    for mention in mentions:
        if mention.source != "model" or mention.text not in withdrawn:
            kept.append(mention)
    if not long_mentions:
        return kept
    return keep_longest([*_uses(long_mentions, words), *kept])


def _uses(long_mentions: Mapping[str, Mention], words: Words) -> Iterator[Mention]:
    """A mention wherever a short form is written as whole words.

    Args:
        long_mentions: For each short form, the mention of its long form.
        words: The document's words.
    """
    by_first_word = defaultdict(list)
    for short_form in long_mentions:
        forms = word_forms(short_form)
        by_first_word[forms[0]].append((short_form, len(forms)))
    for start in positions_in(words.forms, by_first_word):
        for short_form, width in by_first_word[words.forms[start]]:
            stop = start + width
            if stop <= len(words) and words.surface(start, stop) == short_form:
                long = long_mentions[short_form]
                offset, end = words.offsets(start, stop)
                yield Mention(offset, end, short_form, long.type, long.score, "abbreviation")
