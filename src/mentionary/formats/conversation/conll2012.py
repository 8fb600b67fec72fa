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
_WORD, _LEMMA, _SPEAKER, _NAMED_ENTITY = 3, 6, 9, 10  # columns
_BRACKET = re.compile(r"\(([^()|]++)\)|\(([^()|]++)|(?<![^()|])([^()|]++)\)")
_EMPTY = ("-", "_", "*")
_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}",
            "/.": ".", "/?": "?", "/-": "-"}  # fmt: skip
_PERSONAL = frozenset("i me my mine myself you your yours he him his she her hers".split())
_IMPERSONAL = frozenset("it its itself this that".split())


class _Token(NamedTuple):
    start: int
    end: int
    word: str
    cells: list[str]


def read_conll2012(lines: Lines) -> Iterator[Document]:
    """Read each part as a document, its tokens joined by spaces and its chains' ids as entities.

    A part has turns only if it has speakers. A chain's type is that of its named entities, or
    else Person if its pronouns say so. SemEval's chains are all people.

    Raises:
        MentionaryError: A row is too short, a bracket is unmatched, or a part is cut short.
    """
    for block in lines.blocks(lambda line: line.lstrip().startswith(BEGIN)):
        rows, first = iter(block), block[0][1].strip()
        with lines.record(block[0][0]):
            if first.startswith(BEGIN):
                yield _part(rows, lines)
            if stray := [number for number, line in rows if not line.startswith("#")]:
                raise lines.error(f"expected a line that starts with {BEGIN!r}.", stray[0])


def _part(rows: Iterator[tuple[int, str]], lines: Lines) -> Document:
    number, line = next(rows)
    identifier = line.strip().removeprefix(BEGIN).strip()
    conversation, tokens = Conversation(), list[_Token]()
    spans: defaultdict[tuple[int, int], list[str]] = defaultdict(list)
    opened: defaultdict[str, list[int]] = defaultdict(list)
    for number, line in rows:
        if line.lstrip().startswith("#end document"):
            break
        if len(cells := line.split()) <= _SPEAKER + 1:
            raise lines.error(f"expected 11 columns or more, not {len(cells)}.", number)
        word = _ESCAPES.get(cells[_WORD], cells[_WORD])
        start = conversation.add(word, _speakers(cells[_SPEAKER]), continues=True)
        for whole, opening, closing in _BRACKET.findall(cells[-1]):
            if chain := whole or opening:
                opened[chain].append(len(tokens))
            if chain := whole or closing:
                if not opened[chain]:
                    raise lines.error(f"a mention of {chain} closes, but none is open.", number)
                spans[opened[chain].pop(), len(tokens)].append(chain)
        tokens.append(_Token(start, start + len(word), word, cells))
    else:
        raise lines.error("the part ends without '#end document'. Was it cut short?", number)
    if unclosed := [chain for chain, starts in opened.items() if starts]:
        raise lines.error(f"a mention of {unclosed[0]} was opened and never closed.", number)
    check_coverage(sum(tokens[last].end - tokens[first].start for first, last in spans))
    types = _types(spans, tokens)
    mentions = []
    for (first, last), chains in spans.items():
        span, entities = (tokens[first].start, tokens[last].end), [Entity(c, c) for c in chains]
        mentions.append(Mention(*span, "", types[chains[0]], entities=entities))
    document = conversation.document(identifier, mentions)
    return document if any(t.speakers for t in document.turns) else replace(document, turns=[])


def _speakers(cell: str) -> list[str]:
    names = [] if cell in _EMPTY else cell.replace("_", " ").split(",")
    return list(filter(None, map(str.strip, names)))


def _types(spans: dict[tuple[int, int], list[str]], tokens: Sequence[_Token]) -> dict[str, str]:
    """The type of each chain. SemEval, unlike OntoNotes, gives every word a speaker and a lemma."""
    chains = [chain for ids in spans.values() for chain in ids]
    is_spoken = all(token.cells[_SPEAKER] not in _EMPTY for token in tokens)
    lemmas = sum(token.cells[_LEMMA] not in _EMPTY or not token.word.isalpha() for token in tokens)
    if is_spoken and lemmas == len(tokens):
        return dict.fromkeys(chains, PERSON)
    named, by_name, by_pronoun = _named_entities(tokens), dict[str, str](), dict[str, str]()
    for (first, last), ids in spans.items():
        word = tokens[first].word.lower() if first == last else ""
        start, name = named.get(last, (-1, ""))
        for chain in ids:
            if first <= start <= first + 1:  # a name, perhaps after "the" or a title
                by_name.setdefault(chain, PERSON if name == "PERSON" else name)
            elif word in _PERSONAL or word in _IMPERSONAL:
                by_pronoun.setdefault(chain, PERSON if word in _PERSONAL else _UNTYPED)
    known = by_pronoun | by_name
    has_predicates = any(len(token.cells) > _NAMED_ENTITY + 2 for token in tokens)
    is_cast = is_spoken and not has_predicates and set(known.values()) <= {PERSON}
    return {chain: known.get(chain, PERSON if is_cast else _UNTYPED) for chain in chains}


def _named_entities(tokens: Sequence[_Token]) -> dict[int, tuple[int, str]]:
    """The first token and the type of each name in the column of named entities, by last token."""
    named, first, name = {}, 0, ""
    for position, token in enumerate(tokens):
        cell = token.cells[_NAMED_ENTITY] if len(token.cells) > _NAMED_ENTITY + 1 else ""
        if cell.startswith("("):
            first, name = position, cell.strip("()*")
        if cell.endswith(")") and name:
            named[position] = first, name
    return named
