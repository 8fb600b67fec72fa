"""The mentions of people that need no tagger: pronouns, and the names of a known cast."""

from collections.abc import Iterator, Sequence

from mentionary.dialogue.cast import Cast
from mentionary.dialogue.english import Kind, kind_of, plain
from mentionary.dialogue.names import Fit, Name
from mentionary.document import Document, Mention
from mentionary.find.lookup import listed_mentions
from mentionary.lexicon.matching import Matcher
from mentionary.text.words import Words

_PERSONAL_FITS = (Fit.WHOLE, Fit.FIRST_NAME, Fit.NICKNAME)


def listed_names(
    document: Document, matcher: Matcher, words: Words, found: Sequence[Mention]
) -> Iterator[Mention]:
    """Find a cast's names and synonyms, where written as listed: "mom", but not "will" for Will.

    Args:
        document: The text.
        matcher: The cast.
        words: The document's words.
        found: The mentions that a tagger found. A one-word name counts only where one starts.
    """
    found_starts = {mention.start for mention in found}
    certain = [match for match in matcher.find(words) if match.certain]
    for mention in listed_mentions(document, certain):
        entries = matcher.entries_named(mention.text)
        is_as_listed = any(mention.text in entry.names for entry in entries)
        is_lone_name = kind_of(mention.text) == Kind.NAME and mention.text.isalpha()
        if mention.start in found_starts or (is_as_listed and not is_lone_name):
            yield mention


def is_known_name(form: str, cast: Cast) -> bool:
    """Whether a word's `form` has a capital, and is a first name or nickname in the `cast`."""
    if not (form.istitle() and kind_of(form) == Kind.NAME):
        return False
    fits = cast.fits(Name.parse(form))
    return any(fit in _PERSONAL_FITS for fit in fits.values())


def is_personal_pronoun(words: Words, index: int, turn: range) -> bool:
    """Whether a word is a personal pronoun, and not "the US", "a mine" or the 's of "it's".

    Args:
        words: A document's words.
        index: The word to judge.
        turn: The words of its turn.
    """
    form = words.forms[index]
    if not kind_of(form).is_pronoun or form == "US":
        return False
    before = plain(words.forms[index - 1]) if index > turn.start else ""
    if plain(form) == "'s":
        return before == "let"
    return plain(form) != "mine" or before not in ("a", "the")
