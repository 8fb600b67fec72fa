"""CoNLL BIO: a token and its tag on each line, and a blank line after each sentence."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import BinaryIO

from mentionary.document import Document, Mention
from mentionary.formats.base.lines import Block, Lines
from mentionary.text.overlaps import keep_longest
from mentionary.text.sentences import split_sentences
from mentionary.text.words import split_words

_TAG = re.compile(r"O|([BIESLU])-(.+)")


def read_bio(lines: Lines) -> Iterator[Document]:
    """Read each sentence as a labelled document, its tokens joined by spaces.

    The tags stand in the last column, in BIO, IOB1, BIOES or BILOU.

    Raises:
        MentionaryError: A line has no tag.
    """
    for block in lines.blocks():
        with lines.record():
            if tokens := list(_tokens(block, lines)):
                yield _sentence(tokens, f"{lines.name}:{block[0][0]}")


def write_bio(documents: Iterable[Document], file: BinaryIO) -> None:
    """Write a token and its BIO tag on each line.

    Of mentions that overlap, the longer is written. Text read from CoNLL keeps its tokens.
    """
    for document in documents:
        tokens, breaks = _split(document)
        starts, ends = [start for start, _ in tokens], [end for _, end in tokens]
        tags = ["O"] * len(tokens)
        for mention in keep_longest(document.mentions):
            covered = range(bisect_right(ends, mention.start), bisect_left(starts, mention.end))
            for index in covered if covered and tags[covered[0]] == "O" else ():
                tags[index] = f"{'BI'[index > covered[0]]}-{'_'.join(mention.type.split())}"
        rows = [
            "\n" * (start in breaks and tag[0] != "I") + f"{document.text[start:end]}\t{tag}\n"
            for (start, end), tag in zip(tokens, tags, strict=True)
        ]
        file.write("".join([*rows, "\n"] if rows else []).encode(errors="replace"))


def _split(document: Document) -> tuple[list[tuple[int, int]], set[int]]:
    """The spans of the tokens, and the offsets at which a further sentence starts."""
    if document.meta.get("tokenised") is True:
        return [token.span() for token in re.finditer(r"\S+", document.text)], set()
    words = split_words(document.text)
    edges = sorted({edge for mention in document.mentions for edge in (mention.start, mention.end)})
    tokens = [
        token
        for start, end in zip(words.starts, words.ends, strict=True)
        for token in pairwise(
            [start, *edges[bisect_right(edges, start) : bisect_left(edges, end)], end]
        )
    ]
    sentences = split_sentences(words, document.turns)
    return tokens, {words.starts[sentence.start] for sentence in sentences[1:]}


def _tokens(block: Block, lines: Lines) -> Iterator[tuple[str, str, str]]:
    """Each token with its tag's prefix and type, which are empty outside a mention."""
    for number, row in block:
        cells = [cell.strip() for cell in row.strip().split("\t" if "\t" in row.strip() else None)]
        tag = _TAG.fullmatch(cells[-1]) if len(cells) > 1 else None
        if cells[0] == "-DOCSTART-" or (tag is None and row.startswith("# ")):
            continue
        if tag is None:
            raise lines.error(
                f"expected a token and then O, B-Type or I-Type, not {row.strip()!r:.60}.", number
            )
        yield cells[0], tag[1] or "", tag[2] or ""


def _sentence(tokens: list[tuple[str, str, str]], identifier: str) -> Document:
    text = " ".join(token for token, _, _ in tokens)
    spans: list[tuple[int, int, str]] = []
    offset, open_type = 0, ""
    for token, prefix, name in tokens:
        if name:
            continues = name == open_type and prefix in "IEL"
            spans.append((spans.pop()[0] if continues else offset, offset + len(token), name))
        open_type = name if prefix in ("B", "I") else ""
        offset += len(token) + 1
    mentions = [Mention(start, end, text[start:end], name) for start, end, name in spans]
    return Document(text, id=identifier, mentions=mentions, labelled=True, meta={"tokenised": True})
