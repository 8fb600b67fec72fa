"""LitBank (Bamman, Lewke and Mansoor 2020): excerpts of novels, with chains."""

import re
from collections import Counter
from collections.abc import Iterator
from enum import Enum
from pathlib import Path

from benchmarks.people_data.marks import BEFORE_A_NAME, mark, read_archive, untokenised
from mentionary import Document
from mentionary.dialogue import english
from mentionary.dialogue.english import plain
from mentionary.dialogue.people.tagger import Category, Tag
from mentionary.dialogue.people.things.scene import IT
from mentionary.training.dialogue.people.annotated import PRONOUN, Annotated

Span = tuple[int, int]
_CATEGORIES = {
    **dict.fromkeys(["FAC", "GPE", "LOC"], Category.PLACE),
    "ORG": Category.ORGANIZATION,
    "VEH": Category.OBJECT,
}
_COMPLETE = frozenset([Tag.NAME, Tag.NAME_REST, Tag.PERSON])
_SINGULAR = {*english.FIRST_SINGULAR, *english.SECOND, *english.THIRD_SINGULAR}
# LitBank marks whole phrases and has no syntax, so heads are found by these words.
_AFTER_A_HEAD = frozenset(
    "of in on at to with from for by who whom whose that which , -- ( ; named called like as "
    "about near under over without he she i you they we".split()
)
_PLURAL_HEADS = frozenset(
    "men women people children family folk crowd party gentlemen all both others those these two "
    "three few many some none police crew army company couple mankind household society".split()
)
_NOT_NOUNS = frozenset("one anyone someone somebody nobody everybody anybody everyone who".split())


def read_litbank(data: Path) -> Iterator[Annotated]:
    """LitBank's excerpts, with a label on the head of each mention."""
    files = read_archive(data / "coreference/litbank.tar.xz", r"coref/tsv/.*\.(txt|ann)$")
    for name, content in files.items():
        if name.endswith(".txt"):
            annotations = files[name.removesuffix(".txt") + ".ann"]
            document = _read_excerpt(Path(name).stem, content, annotations)
            yield Annotated(untokenised(document), complete=_COMPLETE)


def _read_excerpt(identifier: str, content: str, annotations: str) -> Document:
    words_by_line = []
    for line in re.finditer(r"[^\n]+", content):
        words = re.compile("[^ ]+").finditer(content, line.start(), line.end())
        words_by_line.append([word.span() for word in words])
    text = content.replace("\n", " ")
    rows = [row.split("\t") for row in annotations.splitlines()]
    chains = _chains(rows)

    # Where mentions share a head, the shortest counts. One that spans two lines is left out.
    mentions = [row for row in rows if row[0] == "MENTION" and row[2] == row[4]]
    mentions.sort(key=lambda row: len(row[6]))
    tags = {}
    categories = {}
    for _, key, line, first, _, last, _, kind, form in mentions:
        spans = words_by_line[int(line)][int(first) : int(last) + 1]
        head = _head(text, spans, kind == "PER", form)
        if head is None:
            continue
        start, end, label = head
        tags.setdefault(start, mark(text, start, end, label, chains.get(key, key)))
        if kind in _CATEGORIES:
            categories.setdefault(start, mark(text, start, end, _CATEGORIES[kind]))
    return Document(text, id=identifier, mentions=[*tags.values(), *categories.values()])


def _chains(rows: list[list[str]]) -> dict[str, str]:
    """The chain of each mention. A predicate or an apposition joins the larger of two chains."""
    chains = {row[1]: row[2] for row in rows if row[0] == "COREF"}
    for row in rows:
        if row[0] in ("COP", "APPOS"):
            sizes = Counter(chains.values())
            small, large = sorted(row[1:], key=lambda mention: sizes[chains.get(mention)])
            chains[small] = chains.get(large, large)
    return chains


def _head(
    text: str, spans: list[Span], is_person: bool, form: str
) -> tuple[int, int, Enum | str] | None:
    """The offsets and the label of a phrase's pronoun, name or head noun, if it has one."""
    words = [text[start:end] for start, end in spans]
    if form == "PRON":
        is_singular = len(words) == 1 and plain(words[0]) in (_SINGULAR if is_person else IT)
        return (*spans[0], PRONOUN) if is_singular else None
    stop = _end_of_head(words)
    if not words or "and" in words[:stop]:
        return None
    while stop > 2 and re.search(r"(\w{3}ing|\w{3}ed|self|ly)$", words[stop - 1]):
        stop -= 1
    head = plain(words[stop - 1])
    start, end = spans[stop - 1]
    is_plural = head in _PLURAL_HEADS or bool(re.search(r"[^su]s$|[^o]men$", head))
    is_name = words[stop - 1][0].isupper() and head not in {*BEFORE_A_NAME, *english.RELATIONS}
    if is_name and (form == "PROP" or not is_plural) and not (is_person and words[0] == "the"):
        first = stop - 1
        while first and words[first - 1][0].isupper():
            if plain(words[first - 1]).rstrip(".") in {*BEFORE_A_NAME, *english.POSSESSIVE, "a"}:
                break
            first -= 1
        return spans[first][0], end, Tag.NAME if is_person else Tag.THING_NAME
    if head in _NOT_NOUNS or head in _SINGULAR or not head.replace("-", "").isalpha():
        return None
    singular, plural = (Tag.PERSON, Tag.PEOPLE) if is_person else (Tag.THING, Tag.THINGS)
    after_hyphen = text.rfind("-", start, end - 1) + 1  # the "maid" of "house-maid"
    return max(after_hyphen, start), end, plural if is_plural else singular


def _end_of_head(words: list[str]) -> int:
    """Where the words after a phrase's head begin. A comma after one word is within the phrase."""
    for at, word in enumerate(words):
        earliest = 2 if word == "," else 1
        if at >= earliest and word in _AFTER_A_HEAD:
            return at
    return len(words)
