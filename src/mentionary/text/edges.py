"""A word's edges. A name neither starts nor ends inside something that is written as one word."""

import re
from functools import lru_cache

import regex

_REACH = 500  # characters on either side, within which a word's edge is sought
_CHUNK = rf"[^\s\p{{Han}}\p{{Hiragana}}\p{{Katakana}}\p{{Thai}}]{{0,{_REACH}}}"  # with no space
_CHUNK_BEFORE = regex.compile(f"(?r){_CHUNK}")
_CHUNK_AFTER = regex.compile(_CHUNK)
_HOST = r"[a-z0-9-]++(?:\.[a-z0-9-]++)"
_WORD_WITH_MARKS = regex.compile(
    rf"""
      (?<![\w.+-]) (?:
          (?i: [a-z]{{2,10}}:// | www\. | {_HOST}*\.[a-z]{{2,6}}/(?=\w) (?<!\.js/|\.net/) )
          [^<>"|]*[\w/=]                                    # a URL
        | [\w.+-]++ @ (?i:{_HOST})++                        # an e-mail address
        | {_HOST}*\.(?:com|org|net|edu|gov|io|info|example|co\.[a-z]{{2}}|de|fr|eu|uk)\b
      )
    | \p{{Sc}} \d[\w.,]*\w | \p{{Sc}}\d | (?<![\w.,])\d[\d.,]*+[%\p{{Sc}}]  # an amount
    | \b\w*\d (?:\.\d++|,\d{{3}}\b)++ \w*+                  # a longer number
    | \b\w++ [+\#]++ (?!\w)                                 # a name with signs: C++, C#, S2+
    | \b\w{{1,2}} \u00ad*&\w++ | \b\w++ \u00ad*&\w{{1,2}}\b # R&D, AT&T
    | \b\p{{Lu}} (?:\.\p{{Lu}}\b)++                         # U.S.A
    | (?<![\w-]) (?:\p{{L}}++-){{1,4}}? (?i:of|the|in|on|to|by|for|at|a|an|and)
      (?:-\p{{L}}++)++                                      # state-of-the-art
    """,
    regex.VERBOSE,
)
_HYPHENATED_LETTER = re.compile(r"(?<=\w-)\w|\w-\w")
# Most spans have such edges, and then there is nothing to work out. A span that ends plainly but
# inside a word, as in "state-of-the|-art", starts inside that word too.
_PLAIN_START = re.compile(r"(?<!\S)|(?<=\s\()")
_PLAIN_END = re.compile(r"[.,;:)!?]*(?!\S)|-[a-z]+\s")


def cuts_a_word(text: str, start: int, end: int) -> bool:
    """Whether a span starts or ends inside a number, an amount, an address, an idiom or the like.

    Args:
        text: The whole text.
        start, end: The span's character offsets.
    """
    if text[start - 1 : start] == " " and text[end : end + 1] == " ":
        return False
    is_one_letter = end - start == 1 and text[start].isascii()
    if is_one_letter and _HYPHENATED_LETTER.match(text, start):
        return True  # the letter of "C-suite"
    if not _PLAIN_START.match(text, start) and _is_inside_a_word(text, start):
        return True
    return not _PLAIN_END.match(text, end) and _is_inside_a_word(text, end)


def _is_inside_a_word(text: str, offset: int) -> bool:
    before = _CHUNK_BEFORE.match(text, 0, offset)
    after = _CHUNK_AFTER.match(text, offset)
    if not (before and after):
        return False
    place = len(before[0])
    return any(start < place < end for start, end in _words_with_marks(before[0] + after[0]))


@lru_cache(maxsize=5_000)
def _words_with_marks(chunk: str) -> list[tuple[int, int]]:
    """The spans of the words that hold punctuation, in a run of characters with no space."""
    return [word.span() for word in _WORD_WITH_MARKS.finditer(chunk)]
