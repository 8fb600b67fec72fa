"""The classifier's inputs: the sentences that put a mention in doubt, as tokens."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mentionary.assertion.cues import CLAUSE, LONG_LIST, Cue, CueKind, concerns, find_cues
from mentionary.document import Turn
from mentionary.find.token_table import shipped_table, shipped_tokenizer
from mentionary.text.sentences import split_sentences
from mentionary.text.words import Words

_BLOCK_WORDS = 60  # a longer sentence is read a block at a time, with the cues' reach around it


@dataclass(frozen=True, slots=True)
class AssertionPassage:
    """What the classifier reads in one pass: a sentence, or a stretch of a very long one.

    Attributes:
        tokens: The token ids, special ones included.
        cues: The `CueKind` of each token's word.
        mentions: The first and last token of each mention to judge, by the mention's number.
    """

    tokens: list[int]
    cues: list[CueKind]
    mentions: dict[int, tuple[int, int]]


def doubtful_passages(
    words: Words, spans: Mapping[int, tuple[int, int]], turns: Sequence[Turn] = ()
) -> Iterator[AssertionPassage]:
    """Tokenise the sentences in which a cue may concern a mention.

    Args:
        words: The text's words.
        spans: The start and end offset of each mention, by any number that tells them apart.
        turns: The text's turns, if it is a conversation.

    Yields:
        Passages. Each mention that a cue reaches is in exactly one, and other mentions are in none.
    """
    cues = find_cues(words.forms)
    if not cues:
        return
    sentences = split_sentences(words, turns)
    sentence_starts = [sentence.start for sentence in sentences]
    cue_starts = [cue.words.start for cue in cues]

    def cues_in(context: range) -> list[Cue]:
        first = bisect_left(cue_starts, context.start)
        stop = bisect_left(cue_starts, context.stop)
        return cues[first:stop]

    # The word indices of each doubtful mention, grouped by the words to read for it.
    by_context: defaultdict[range, dict[int, range]] = defaultdict(dict)
    for number, span in spans.items():
        mention = range(*words.covering(*span))
        if not mention:  # a given span of white space
            continue
        sentence = sentences[bisect_right(sentence_starts, mention.start) - 1]
        context = _context(mention, sentence)
        if any(concerns(cue, mention) for cue in cues_in(context)):
            by_context[context][number] = mention
    for context, mentions in by_context.items():
        yield tokenise(words, context, cues_in(context), mentions)


def tokenise(
    words: Words, context: range, cues: Sequence[Cue], mentions: Mapping[int, range]
) -> AssertionPassage:
    """Turn a stretch of words into a passage.

    Notes and forms often end a statement with the line and no stop. So a line break is read as a
    separator token, unless a lower-case word follows, as in wrapped prose.

    Args:
        words: The text's words.
        context: The indices of the words to read.
        cues: The cues within the context.
        mentions: The word indices of each mention, by its number. Each starts within the context.
    """
    kinds: dict[int, CueKind] = {}  # by word
    for cue in cues:
        kinds |= dict.fromkeys(cue.words, cue.kind)

    tokenizer = shipped_tokenizer()
    tokens = list(tokenizer.prefix)
    token_cues = [CueKind.NONE] * len(tokens)
    firsts = {}  # each word's first token
    lasts = {}
    for index in context:
        form = words.forms[index]
        starts_a_line = index > context.start and "\n" in words.gap_before(index)
        if starts_a_line and not form.islower():
            tokens += tokenizer.separator
            token_cues += [CueKind.NONE] * len(tokenizer.separator)
        pieces = tokenizer.of(form.replace("’", "'"))
        firsts[index] = len(tokens)
        tokens += pieces
        token_cues += [kinds.get(index, CueKind.NONE)] * len(pieces)
        lasts[index] = len(tokens) - 1
    tokens += tokenizer.suffix
    token_cues += [CueKind.NONE] * len(tokenizer.suffix)

    edges = {}
    for number, mention in mentions.items():
        last_word = min(mention[-1], context[-1])
        edges[number] = firsts[mention.start], lasts[last_word]
    return AssertionPassage(tokens, token_cues, edges)


def classifier_inputs(passages: Sequence[AssertionPassage]) -> dict[str, NDArray[Any]]:
    """Stack passages into the arrays that the classifier takes. Shorter ones are padded.

    Args:
        passages: At least one.

    Returns:
        `vectors` (passages, length, dimension) and `cues` (passages, length). `firsts` and `lasts`,
        each (mentions,), which index a mention's first and last token among all the tokens.
    """
    length = max(len(passage.tokens) for passage in passages)
    tokens = np.zeros((len(passages), length), np.int64)
    cues = np.zeros_like(tokens)
    firsts = []
    lasts = []
    for row, passage in enumerate(passages):
        tokens[row, : len(passage.tokens)] = passage.tokens
        cues[row, : len(passage.cues)] = passage.cues
        for first, last in passage.mentions.values():
            firsts.append(row * length + first)
            lasts.append(row * length + last)
    return {
        "vectors": shipped_table()[tokens],
        "cues": cues,
        "firsts": np.array(firsts, np.int64),
        "lasts": np.array(lasts, np.int64),
    }


def _context(mention: range, sentence: range) -> range:
    """The words to read for a mention: its sentence, or a block of a very long one.

    Blocks are counted from the sentence's start, so they do not depend on other mentions.
    """
    if len(sentence) <= _BLOCK_WORDS + LONG_LIST:
        return sentence
    block_start = mention.start - (mention.start - sentence.start) % _BLOCK_WORDS
    start = max(sentence.start, block_start - LONG_LIST)
    stop = min(sentence.stop, block_start + _BLOCK_WORDS + CLAUSE)
    return range(start, stop)
