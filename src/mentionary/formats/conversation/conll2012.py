"""CoNLL-2012, whose last column holds chains: OntoNotes, and SemEval-2018 Task 4."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from mentionary.document import PERSON, Document, Entity, Mention
from mentionary.formats.base.lines import Lines
from mentionary.formats.conversation.turns import Conversation
from mentionary.formats.documents.annotations import check_coverage

BEGIN = "#begin document"
_UNTYPED = "Entity"  # the type of a chain of which the file does not say what it is
# Columns, from 0. The predicates' arguments follow the named entities, and the chains come last.
_WORD = 3
_LEMMA = 6
_SPEAKER = 9
_NAMED_ENTITY = 10
# A chain's mention is one token, "(7)", or opens, "(7", or closes, "7)".
_BRACKET = re.compile(r"\(([^()|]++)\)|\(([^()|]++)|(?<![^()|])([^()|]++)\)")
_EMPTY = ("-", "_", "*")
_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}",
            "/.": ".", "/?": "?", "/-": "-"}  # fmt: skip
_PERSONAL = frozenset("i me my mine myself you your yours he him his she her hers".split())
_IMPERSONAL = frozenset("it its itself this that".split())


_Spans = dict[tuple[int, int], list[str]]  # the chains of each mention, by its first and last token


class _Token(NamedTuple):
    """A row of the file: its word, that word's offsets in the text, and all its cells."""

    start: int
    end: int
    word: str
    cells: list[str]


def read_conll2012(lines: Lines) -> Iterator[Document]:
    """Read each part as a document, its tokens joined by spaces and its chains' ids as entities.

    A part has turns only if it has speakers. A chain's type is that of its named entities, or
    else Person if its pronouns say so. SemEval's chains are all people.

    Args:
        lines: The file.

    Raises:
        MentionaryError: A row is too short, a bracket is unmatched, or a part is cut short.
    """
    for block in lines.blocks(lambda line: line.lstrip().startswith(BEGIN)):
        first_number, first_line = block[0]
        rows = iter(block)
        with lines.record(first_number):
            if first_line.strip().startswith(BEGIN):
                yield _part(rows, lines)
            for number, line in rows:  # what is left, after the part's end
                if not line.startswith("#"):
                    raise lines.error(f"expected a line that starts with {BEGIN!r}.", number)


def _part(rows: Iterator[tuple[int, str]], lines: Lines) -> Document:
    """Read numbered rows from "#begin document" to "#end document"."""
    number, line = next(rows)
    identifier = line.strip().removeprefix(BEGIN).strip()
    conversation = Conversation()
    tokens: list[_Token] = []
    spans: _Spans = defaultdict(list)
    opened: defaultdict[str, list[int]] = defaultdict(list)  # first tokens, by chain
    for number, line in rows:
        if line.lstrip().startswith("#end document"):
            break
        cells = line.split()
        if len(cells) <= _SPEAKER + 1:
            raise lines.error(f"expected 11 columns or more, not {len(cells)}.", number)
        word = _ESCAPES.get(cells[_WORD], cells[_WORD])
        start = conversation.add(word, _speakers(cells[_SPEAKER]), continues=True)
        position = len(tokens)
        tokens.append(_Token(start, start + len(word), word, cells))
        for whole, opening, closing in _BRACKET.findall(cells[-1]):
            if whole:
                spans[position, position].append(whole)
            elif opening:
                opened[opening].append(position)
            elif opened[closing]:
                spans[opened[closing].pop(), position].append(closing)
            else:
                raise lines.error(f"a mention of {closing} closes, but none is open.", number)
    else:
        raise lines.error("the part ends without '#end document'. Was it cut short?", number)
    for chain, first_tokens in opened.items():
        if first_tokens:
            raise lines.error(f"a mention of {chain} was opened and never closed.", number)

    document = conversation.document(identifier, _mentions(spans, tokens))
    has_speakers = any(turn.speakers for turn in document.turns)
    return document if has_speakers else replace(document, turns=[])


def _speakers(cell: str) -> list[str]:
    if cell in _EMPTY:
        return []
    names = [name.strip() for name in cell.replace("_", " ").split(",")]
    return [name for name in names if name]


def _mentions(spans: _Spans, tokens: Sequence[_Token]) -> list[Mention]:
    """A mention for each span, whose text the conversation fills in."""
    check_coverage(sum(tokens[last].end - tokens[first].start for first, last in spans))
    types = _types(spans, tokens)
    mentions = []
    for (first, last), chains in spans.items():
        entities = [Entity(chain, chain) for chain in chains]
        start, end = tokens[first].start, tokens[last].end
        mentions.append(Mention(start, end, "", types[chains[0]], entities=entities))
    return mentions


def _types(spans: _Spans, tokens: Sequence[_Token]) -> dict[str, str]:
    """The type of each chain."""
    all_chains = set[str]().union(*spans.values())
    # SemEval, unlike OntoNotes, gives every word a speaker and a lemma, and has only people.
    is_spoken = all(token.cells[_SPEAKER] not in _EMPTY for token in tokens)
    words = [token for token in tokens if token.word.isalpha()]
    if is_spoken and all(token.cells[_LEMMA] not in _EMPTY for token in words):
        return dict.fromkeys(all_chains, PERSON)

    named_entities = _named_entities(tokens)
    by_name: dict[str, str] = {}
    by_pronoun: dict[str, str] = {}
    for (first, last), chains in spans.items():
        word = tokens[first].word.lower() if first == last else ""
        name_start, name_type = named_entities.get(last, (-1, ""))
        for chain in chains:
            if first <= name_start <= first + 1:  # a name, perhaps after "the" or a title
                by_name.setdefault(chain, PERSON if name_type == "PERSON" else name_type)
            elif word in _PERSONAL:
                by_pronoun.setdefault(chain, PERSON)
            elif word in _IMPERSONAL:
                by_pronoun.setdefault(chain, _UNTYPED)
    known = by_pronoun | by_name
    has_predicates = any(len(token.cells) > _NAMED_ENTITY + 2 for token in tokens)
    has_only_people = is_spoken and not has_predicates and set(known.values()) <= {PERSON}
    return dict.fromkeys(all_chains, PERSON if has_only_people else _UNTYPED) | known


def _named_entities(tokens: Sequence[_Token]) -> dict[int, tuple[int, str]]:
    """The first token and the type of each name in the column of named entities, by last token."""
    named_entities = {}
    first = 0
    name_type = ""
    for position, token in enumerate(tokens):
        cell = token.cells[_NAMED_ENTITY] if len(token.cells) > _NAMED_ENTITY + 1 else ""
        if cell.startswith("("):
            first = position
            name_type = cell.strip("()*")
        if cell.endswith(")") and name_type:
            named_entities[position] = first, name_type
    return named_entities
