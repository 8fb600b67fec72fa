"""Holding a model's spans to the edges of words, as lookup's matches are."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import regex

from mentionary.document import Document, Mention
from mentionary.text.edges import cuts_a_word
from mentionary.text.folding import without_note_signs
from mentionary.text.overlaps import keep_longest

_HAN = regex.compile(r"\p{Han}")
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_NOUN = "n"  # how the tags of jieba's nouns start


class _ChineseWord(NamedTuple):
    start: int
    end: int
    is_noun: bool


def at_word_edges(proposed: Iterable[Mention], text: str) -> Iterator[Mention]:
    """Drop the spans that cut a number, an address or the like, and trim a footnote's sign.

    Args:
        proposed: A model's scored spans.
        text: The document's text.
    """
    for mention in proposed:
        if cuts_a_word(text, mention.start, mention.end):
            continue
        length = len(without_note_signs(mention.text).rstrip())
        if length == len(mention.text):
            yield mention
        elif length:
            yield replace(mention, end=mention.start + length, text=mention.text[:length])


def in_chinese_words(document: Document) -> Document:
    """Widen a model's Chinese mentions to whole words, since to a model each character is a word.

    A mention that stays a single character is kept only if it is a noun.

    Args:
        document: A tagged document. One that is not in Chinese is returned as it is.
    """
    text = document.text
    if text.isascii() or not _HAN.search(text) or _KANA.search(text):
        return document
    word_at = _word_of_each_character(text)
    mentions = []
    for mention in document.mentions:
        if mention.source != "model" or not _HAN.search(mention.text):
            mentions.append(mention)
            continue
        first_word = word_at[mention.start]
        start, end = first_word.start, word_at[mention.end - 1].end
        if end - start > 1 or first_word.is_noun:
            links = mention.entities if text[start:end] == mention.text else []
            whole = replace(mention, start=start, end=end, text=text[start:end], entities=links)
            mentions.append(whole)
    return replace(document, mentions=keep_longest(mentions))


def _word_of_each_character(text: str) -> list[_ChineseWord]:
    import rjieba  # it takes a moment to load its dictionary

    valid_text = text.encode(errors="replace").decode()  # it refuses half an emoji
    word_at: list[_ChineseWord] = []
    for word, tag in rjieba.tag(valid_text):
        start = len(word_at)
        word_at += [_ChineseWord(start, start + len(word), tag.startswith(_NOUN))] * len(word)
    return word_at
