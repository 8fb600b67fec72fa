"""CoNLL BIO: a token and its tag on each line, and a blank line after each sentence."""

import re
from collections.abc import Iterator
from itertools import groupby

from mentionary.document import Document, Mention
from mentionary.formats.lines import Lines

_TAG = re.compile(r"O|([BIESLU])-(.+)")


def read_bio(lines: Lines) -> Iterator[Document]:
    """Each sentence is a document, its tokens joined by spaces. IOB1, BIOES and BILOU read too."""
    for is_blank, rows in groupby(lines, lambda line: not line.strip()):
        first_line = lines.number
        if not is_blank and (tokens := list(_tokens(rows, lines))):
            yield _sentence(tokens, f"{lines.name}:{first_line}")


def _tokens(rows: Iterator[str], lines: Lines) -> Iterator[tuple[str, str, str]]:
    """Each token with its tag's prefix and type, which are empty outside a mention."""
    for row in rows:
        cells = [cell.strip() for cell in row.strip().split("\t" if "\t" in row.strip() else None)]
        tag = _TAG.fullmatch(cells[-1]) if len(cells) > 1 else None
        if cells[0] == "-DOCSTART-" or (tag is None and row.startswith("# ")):
            continue
        if tag is None:
            raise lines.error(
                f"expected a token and then O, B-Type or I-Type, not {row.strip()!r:.60}."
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
    return Document(text, id=identifier, mentions=mentions, labelled=True)
