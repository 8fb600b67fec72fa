"""CoNLL BIO: a token and its tag on each line, and a blank line after each sentence."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import BinaryIO, NamedTuple

from mentionary.document import Document, Mention
from mentionary.formats.base.lines import Block, Lines
from mentionary.formats.documents.annotations import Span
from mentionary.text.overlaps import keep_longest
from mentionary.text.sentences import split_sentences
from mentionary.text.words import split_words

_TAG = re.compile(r"O|(?P<prefix>[BIESLU])-(?P<type>.+)")
_CONTINUES_MENTION = ("I", "E", "L")  # inside, end, last
_LEAVES_MENTION_OPEN = ("B", "I")  # beginning, inside


class _Token(NamedTuple):
    """A token, and the prefix and the type of its tag. Both are empty outside a mention."""

    text: str
    prefix: str
    type: str


def read_bio(lines: Lines) -> Iterator[Document]:
    """Read each sentence as a labelled document, its tokens joined by spaces.

    Args:
        lines: The file. Its tags stand in the last column, in BIO, IOB1, BIOES or BILOU.

    Raises:
        MentionaryError: If a line has no tag.
    """
    for block in lines.blocks():
        first_line, _ = block[0]
        with lines.record():
            tokens = list(_read_tokens(block, lines))
            if tokens:
                yield _sentence(tokens, f"{lines.name}:{first_line}")


def write_bio(documents: Iterable[Document], file: BinaryIO) -> None:
    """Write a token and its BIO tag on each line. Of mentions that overlap, the longer is written.

    Args:
        documents: The documents. One that was read from CoNLL keeps its tokens.
        file: Where to write.
    """
    for document in documents:
        tokens, sentence_starts = _tokenise(document)
        if not tokens:
            continue
        rows = []
        for (start, end), tag in zip(tokens, _bio_tags(tokens, document.mentions), strict=True):
            if start in sentence_starts and not tag.startswith("I"):  # a mention stays whole
                rows.append("\n")
            rows.append(f"{document.text[start:end]}\t{tag}\n")
        rows.append("\n")
        file.write("".join(rows).encode(errors="replace"))


def _tokenise(document: Document) -> tuple[list[Span], set[int]]:
    """The spans of the tokens, and the offsets at which a further sentence starts."""
    if document.meta.get("tokenised") is True:
        return [token.span() for token in re.finditer(r"\S+", document.text)], set()

    starts = {mention.start for mention in document.mentions}
    ends = {mention.end for mention in document.mentions}
    mention_edges = sorted(starts | ends)
    words = split_words(document.text)
    tokens: list[Span] = []
    for start, end in zip(words.starts, words.ends, strict=True):
        # A mention that starts or ends inside a word cuts it.
        first_cut = bisect_right(mention_edges, start)
        cuts = mention_edges[first_cut : bisect_left(mention_edges, end)]
        tokens += pairwise([start, *cuts, end])

    sentences = split_sentences(words, document.turns)
    return tokens, {words.starts[sentence.start] for sentence in sentences[1:]}


def _bio_tags(tokens: list[Span], mentions: list[Mention]) -> list[str]:
    starts = [start for start, _ in tokens]
    ends = [end for _, end in tokens]
    tags = ["O"] * len(tokens)
    for mention in keep_longest(mentions):
        first = bisect_right(ends, mention.start)
        stop = bisect_left(starts, mention.end)
        if first >= stop or tags[first] != "O":  # two mentions may share a token of CoNLL input
            continue
        entity_type = "_".join(mention.type.split())
        tags[first] = f"B-{entity_type}"
        for index in range(first + 1, stop):
            tags[index] = f"I-{entity_type}"
    return tags


def _read_tokens(block: Block, lines: Lines) -> Iterator[_Token]:
    for number, line in block:
        row = line.strip()
        delimiter = "\t" if "\t" in row else None  # with tabs, a token may hold a space
        cells = [cell.strip() for cell in row.split(delimiter)]
        tag = _TAG.fullmatch(cells[-1]) if len(cells) > 1 else None
        is_comment = tag is None and line.startswith("# ")
        if is_comment or cells[0] == "-DOCSTART-":
            continue
        if tag is None:
            problem = f"expected a token and then O, B-Type or I-Type, not {row!r:.60}."
            raise lines.error(problem, number)
        yield _Token(cells[0], tag["prefix"] or "", tag["type"] or "")


def _sentence(tokens: list[_Token], document_id: str) -> Document:
    spans: list[tuple[int, int, str]] = []
    open_type = ""  # of the mention that the next token may continue
    start = 0
    for token in tokens:
        end = start + len(token.text)
        if token.type == open_type and token.prefix in _CONTINUES_MENTION:
            mention_start, _, _ = spans.pop()
            spans.append((mention_start, end, token.type))
        elif token.type:
            spans.append((start, end, token.type))
        open_type = token.type if token.prefix in _LEAVES_MENTION_OPEN else ""
        start = end + 1

    text = " ".join(token.text for token in tokens)
    mentions = [Mention(start, end, text[start:end], kind) for start, end, kind in spans]
    meta = {"tokenised": True}
    return Document(text, id=document_id, mentions=mentions, labelled=True, meta=meta)
