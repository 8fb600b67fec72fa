"""GUM, LitBank, GAP and SemEval as `Annotated` documents."""

import csv
import io
import re
import tarfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from enum import Enum
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from benchmarks.labelled_meetings import THING, read_meetings
from benchmarks.people_data.name_swapping import rewrite
from mentionary import Document, Entity, Lexicon, Mention, Turn
from mentionary.dialogue import english
from mentionary.dialogue.cast import vote_on_speakers
from mentionary.dialogue.english import Kind, kind_of, plain
from mentionary.dialogue.people.tagger import Category, Role, Tag
from mentionary.dialogue.people.things import IT
from mentionary.dialogue.scene import Scene
from mentionary.training.dialogue.people.annotated import PRONOUN, Annotated

_SPACE_OF_TOKENISING = r" (?=[,.?!:;]|n['’]t\b|['’](?:s|m|re|ll|ve|d)\b)"
_UNLABELLED_YOU = re.compile(r"(?<!of )(?<![Tt]hank )\b[Yy]our?\b(?! (?:guys|two|both|all)\b)")
_BEFORE_A_NAME = {*english.TITLES, *english.HONORIFICS, "the", "old", "young", "little", "poor"}
_SINGULAR = {*english.FIRST_SINGULAR, *english.SECOND, *english.THIRD_SINGULAR}
_ROLES = {
    **dict.fromkeys(["nsubj", "nsubj:pass", "nsubj:outer", "expl", "dislocated"], Role.SUBJECT),
    **dict.fromkeys(["obj", "iobj"], Role.OBJECT),
    **dict.fromkeys(["obl", "obl:agent", "nmod"], Role.OBLIQUE),
    **dict.fromkeys(["amod", "compound", "nummod", "nmod:desc"], Role.MODIFIER),
    "nmod:poss": Role.POSSESSOR,
    "vocative": Role.VOCATIVE,
    "appos": Role.PREDICATE,
}
_AFTER_A_HEAD = frozenset(
    "of in on at to with from for by who whom whose that which whom , -- ( ; named called like as "
    "about near under over without he she i you they we".split()
)
_PLURAL_HEADS = frozenset(
    "men women people children family folk crowd party gentlemen all both others those these two "
    "three few many some none police crew army company couple mankind household society".split()
)
_SLOT_CATEGORIES = {
    "Firm": Category.ORGANIZATION,
    "Product": Category.OBJECT,
    "Place": Category.PLACE,
    "System": Category.OBJECT,
    "Drug": Category.SUBSTANCE,
    "Event": Category.EVENT,
    "Work": Category.ABSTRACT,
}
_LITBANK_CATEGORIES = {
    **dict.fromkeys(["FAC", "GPE", "LOC"], Category.PLACE),
    "ORG": Category.ORGANIZATION,
    "VEH": Category.OBJECT,
}
_NO_NOUNS = frozenset("one anyone someone somebody nobody everybody anybody everyone who".split())


def mark(text: str, start: int, end: int, label: Enum | str, chain: str = "") -> Mention:
    """A label on a span, and the coreference chain that the span belongs to, if any."""
    entities = [Entity(chain, chain)] if chain else []
    return Mention(start, end, text[start:end], str(label), entities=entities)


def _members(archive: Path, pattern: str) -> dict[str, str]:
    with tarfile.open(archive) as files:
        found = {
            member.name: files.extractfile(member).read().decode()
            for member in files
            if re.search(pattern, member.name)
        }
    return dict(sorted(found.items()))


class _Token(NamedTuple):
    start: int
    end: int
    tag: str
    is_plural: bool
    head: int  # an index in the document, or -1
    relation: str
    speaker: str
    addressee: str
    brackets: str  # the entities that open and close here


def read_gum(data: Path) -> Iterator[Annotated]:
    """GUM's documents, with every label. Each chain of things that has a name is called by it."""
    for name, content in _members(data / "coreference/gum.tar.xz", r"\.conllu$").items():
        text, tokens = _read_conllu(content)
        turns = []
        for speaker, spoken in groupby(tokens, lambda token: token.speaker):
            first, *_, last = list(spoken) * 2
            turns.append(Turn(first.start, last.end, [speaker] if speaker else []))
        marks = list(_gum_marks(text, tokens))
        document = Document(text, id=Path(name).stem, turns=turns, mentions=marks)
        chains = {m.start: m.entities[0].id for m in marks if m.entities}
        addressed: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for token in tokens:
            if token.start in chains and plain(text[token.start : token.end]) in english.SECOND:
                addressed[plain(token.addressee)][chains[token.start]] += 1
        speakers = {label: votes.most_common(1)[0][0] for label, votes in addressed.items()}
        speakers |= vote_on_speakers([document])
        by_turn = [speakers.get(plain(t.speakers[0]), "") if t.speakers else "" for t in turns]
        document = replace(document, mentions=_with_generic_you(marks, set(by_turn)))
        yield Annotated(document, complete=frozenset([*Tag, *Role]), speakers=by_turn)


def _with_generic_you(marks: list[Mention], speakers: set[str]) -> list[Mention]:
    """GUM has a generic "you" as a person. It is nobody if its chain has no speaker or name."""
    known = speakers | {m.entities[0].id for m in marks if m.type == str(Tag.NAME)}
    generic = {
        m.start
        for m in marks
        if plain(m.text) in english.SECOND and m.entities and m.entities[0].id not in known
    }

    def as_nobody(mention: Mention) -> Mention:
        if mention.type == str(Category.PERSON):
            return replace(mention, type=str(Category.NONE))
        chains = [f"nobody {entity.id}" for entity in mention.entities]
        return replace(mention, entities=[Entity(chain, chain) for chain in chains])

    return [as_nobody(m) if m.start in generic else m for m in marks]


def _read_conllu(content: str) -> tuple[str, list[_Token]]:
    text, tokens = "", []
    for sentence in content.strip().split("\n\n"):
        notes = dict(re.findall(r"^# (speaker|addressee) = (.*)", sentence, re.MULTILINE))
        speaker, addressee = (
            re.sub(r"(?<=\w)(?<!Mc)(?=[A-Z])", " ", notes.get(key, ""))
            for key in ("speaker", "addressee")
        )
        if tokens and (speaker != tokens[-1].speaker or "# newpar" in sentence):
            text = text.rstrip() + ("\n" if speaker else "\n\n")
        base, joined_until, is_spaced = len(tokens) - 1, 0, True
        for row in (line.split("\t") for line in sentence.splitlines() if line[0] != "#"):
            if "-" in row[0]:
                joined_until, is_spaced = int(row[0].split("-")[1]), "SpaceAfter=No" not in row[9]
            elif row[0].isdecimal():
                brackets = "".join(re.findall(r"(?:^|\|)Entity=([^|]*)", row[9]))
                head = base + int(row[6]) if int(row[6]) else -1
                span = len(text), len(text := text + row[1])
                facts = row[3], "Number=Plur" in row[5], head, row[7], speaker, addressee
                tokens.append(_Token(*span, *facts, brackets))
                if int(row[0]) > joined_until:
                    is_spaced = "SpaceAfter=No" not in row[9]
                text += " " * (is_spaced and int(row[0]) >= joined_until)
    return text, tokens


def _gum_entities(tokens: list[_Token]) -> dict[int, tuple[str, str]]:
    """The chain and type of the narrowest mention that each token is the head of."""
    opened, heads = defaultdict(list), {}
    for index, token in enumerate(tokens):
        for chain, kind, closes, closed in re.findall(
            r"\((\d+)-(\w+)[^()]*(\))?|(\d+)\)", token.brackets
        ):
            if chain:
                opened[chain].append((index, kind))
            if closes or closed:
                first, kind = opened[chain or closed].pop()
                span = range(first, index + 1)
                roots = (at for at in span if tokens[at].head not in span)
                head = next((at for at in roots if tokens[at].tag != "PUNCT"), first)
                heads.setdefault(head, (chain or closed, kind))
    return heads


def _gum_marks(text: str, tokens: list[_Token]) -> Iterator[Mention]:
    entities = _gum_entities(tokens)
    forms = [text[token.start : token.end] for token in tokens]
    predicates = {token.head for token in tokens if token.relation == "cop"}
    with_article = {token.head for token in tokens if token.relation in ("det", "nmod:poss")}
    in_names = set()

    def role(index: int) -> Role:
        token = tokens[index]
        if token.relation in ("conj", "flat"):
            return role(token.head)
        found = Role.PREDICATE if index in predicates else _ROLES.get(token.relation, Role.OTHER)
        is_nominal = token.tag in ("NOUN", "PROPN", "PRON")
        return found if is_nominal or found == Role.MODIFIER else Role.OTHER

    def on(first: int, last: int, label: Enum | str, chain: str = "") -> Mention:
        return mark(text, tokens[first].start, tokens[last].end, label, chain)

    for head, (chain, kind) in entities.items():
        token, word = tokens[head], plain(forms[head])
        first = last = head
        is_person = kind == "person"
        if token.tag == "PROPN" and not (is_person and (token.is_plural or head in with_article)):
            joiners = ("flat",) if is_person else ("flat", "compound", "amod", "nummod", "dep")
            parts = [
                at
                for at in range(max(head - 5, 0), min(head + 6, len(tokens)))
                if at == head
                or (tokens[at].head == head and tokens[at].relation in joiners
                    and not forms[at].islower())
            ]  # fmt: skip
            first, last = parts[0], parts[-1]
            while not is_person and first and first <= tokens[first - 1].head < last:
                if not forms[first - 1][0].isupper() or tokens[first - 1].relation not in joiners:
                    break
                first -= 1
            while is_person and first < last and plain(forms[first]).rstrip(".") in _BEFORE_A_NAME:
                first += 1
            is_title = first == last and word in _BEFORE_A_NAME
            tag = Tag.THING_NAME if not is_person else Tag.PERSON if is_title else Tag.NAME
            yield on(first, last, tag, chain)
            in_names.update(range(first, last + 1))
        elif token.tag in ("NOUN", "PROPN"):
            tags = (Tag.PERSON, Tag.PEOPLE) if is_person else (Tag.THING, Tag.THINGS)
            yield on(head, head, tags[token.is_plural], chain)
            in_names.add(head)
        elif token.tag in ("PRON", "NUM"):
            is_several = token.is_plural and word in english.SECOND
            yield on(head, head, PRONOUN, "" if is_several else chain)
        if token.relation != "expl":
            yield on(first, last, Category.__members__.get(kind.upper(), Category.LIFE))
    for index, token in enumerate(tokens):
        yield on(index, index, role(index))
        word = plain(forms[index])
        if token.relation == "expl" or (word == "it" and index not in entities):
            yield on(index, index, Category.NONE)
        is_title = token.relation == "nmod:desc" or word.rstrip(".") in _BEFORE_A_NAME
        if token.tag == "PROPN" and index not in in_names and not is_title:
            yield on(index, index, Tag.THING_NAME)


def read_litbank(data: Path) -> Iterator[Annotated]:
    """LitBank's excerpts. It marks whole phrases and has no syntax, so heads are found by rule."""
    files = _members(data / "coreference/litbank.tar.xz", r"coref/tsv/.*\.(txt|ann)$")
    for name in (name for name in files if name.endswith(".txt")):
        content = files[name]
        lines = re.finditer(r"[^\n]+", content)
        spans = [
            [
                (line.start() + w.start(), line.start() + w.end())
                for w in re.finditer("[^ ]+", line[0])
            ]
            for line in lines
        ]
        text = content.replace("\n", " ")
        rows = [row.split("\t") for row in files[name[:-3] + "ann"].splitlines()]
        chains = {row[1]: row[2] for row in rows if row[0] == "COREF"}
        for _, one, other in (row for row in rows if row[0] in ("COP", "APPOS")):
            sizes = Counter(chains.values())
            small, large = sorted((one, other), key=lambda m: sizes[chains.get(m)])
            chains[small] = chains.get(large, large)
        marks, categories = {}, {}
        mentions = [row for row in rows if row[0] == "MENTION" and row[2] == row[4]]
        for _, key, line, first, _, last, _, kind, form in sorted(
            mentions, key=lambda r: len(r[6])
        ):
            words = spans[int(line)][int(first) : int(last) + 1]
            if found := _litbank_head(text, words, kind == "PER", form):
                marks.setdefault(found[0], mark(text, *found, chains.get(key, key)))
                if category := _LITBANK_CATEGORIES.get(kind):
                    categories.setdefault(found[0], mark(text, *found[:2], category))
        mentions = [*marks.values(), *categories.values()]
        document = Document(text, id=Path(name).stem, mentions=mentions)
        complete = frozenset([Tag.NAME, Tag.NAME_REST, Tag.PERSON])
        yield Annotated(rewrite(document, _SPACE_OF_TOKENISING, lambda _: ""), complete=complete)


def _litbank_head(
    text: str, spans: list[tuple[int, int]], is_person: bool, form: str
) -> tuple[int, int, Enum | str] | None:
    words = [text[start:end] for start, end in spans]
    if form == "PRON":
        is_singular = len(words) == 1 and plain(words[0]) in (_SINGULAR if is_person else IT)
        return (*spans[0], PRONOUN) if is_singular else None
    ends = (at for at, word in enumerate(words) if at > (word == ",") and word in _AFTER_A_HEAD)
    stop = next(ends, len(words))
    if not words or "and" in words[:stop]:
        return None
    while stop > 2 and re.search(r"(\w{3}ing|\w{3}ed|self|ly)$", words[stop - 1]):
        stop -= 1
    head = plain(words[stop - 1])
    is_plural = head in _PLURAL_HEADS or bool(re.search(r"[^su]s$|[^o]men$", head))
    is_name = words[stop - 1][0].isupper() and head not in {*_BEFORE_A_NAME, *english.RELATIONS}
    if is_name and (form == "PROP" or not is_plural) and not (is_person and words[0] == "the"):
        first = stop - 1
        while first and words[first - 1][0].isupper():
            if plain(words[first - 1]).rstrip(".") in {*_BEFORE_A_NAME, *english.POSSESSIVE, "a"}:
                break
            first -= 1
        return spans[first][0], spans[stop - 1][1], Tag.NAME if is_person else Tag.THING_NAME
    if head in _NO_NOUNS or not head.replace("-", "").isalpha() or head in _SINGULAR:
        return None
    tags = (Tag.PERSON, Tag.PEOPLE) if is_person else (Tag.THING, Tag.THINGS)
    start, end = spans[stop - 1]
    return max(text.rfind("-", start, end - 1) + 1, start), end, tags[is_plural]


def read_gap(data: Path, split: str) -> Iterator[Annotated]:
    """A split of GAP. The two names have the chains "A" and "B", and the pronoun one or "C"."""
    [content] = _members(data / "coreference/gap.tar.xz", f"gap-{split}.tsv").values()
    for row in csv.DictReader(io.StringIO(content), delimiter="\t", quoting=csv.QUOTE_NONE):
        text = row["Text"]
        meant = next((name for name in "AB" if row[f"{name}-coref"] == "TRUE"), "C")
        marks = []
        for key, label, chain in (
            ("A", Tag.NAME, "A"),
            ("B", Tag.NAME, "B"),
            ("Pronoun", PRONOUN, meant),
        ):
            start = int(row[f"{key}-offset"])
            marks.append(mark(text, start, start + len(row[key]), label, chain))
        yield Annotated(Document(text, id=row["ID"], mentions=marks))


def from_linked(document: Document, cast: Lexicon, *, lists_every_you: bool) -> Annotated:
    """A conversation whose mentions are linked to a cast, as SemEval's and the meetings' are.

    Args:
        document: The conversation. Marks in it that are not mentions of people are kept.
        cast: Its people, whose names are the speaker labels.
        lists_every_you: Without it, a singular "you" that has no label is taken to be generic.
    """
    document = rewrite(document, _SPACE_OF_TOKENISING, lambda _: "")
    text = document.text
    people = [m for m in document.mentions if m.type == "Person" and m.text[0].isalpha()]
    marks = [m for m in document.mentions if m.type != "Person"]
    starts = {mention.start for mention in people}
    for you in () if lists_every_you else _UNLABELLED_YOU.finditer(text):
        if you.start() not in starts:
            people.append(Mention(*you.span(), you[0], "Person"))
    for reference in Scene(replace(document, mentions=people), cast, {}).references:
        start, end, entities = (
            reference.mention.start,
            reference.mention.end,
            reference.mention.entities,
        )
        kind = kind_of(reference.mention.text)
        chain = entities[0].id if len(entities) == 1 else "" if entities else f"nobody {start}"
        if kind == Kind.NOUN:
            start = max(text.rfind(" ", start, end) + 1, start)
        label = PRONOUN if kind.is_pronoun else Tag.NAME if kind == Kind.NAME else Tag.PERSON
        marks.append(mark(text, start, end, label, chain))
        nobody = Category.ORGANIZATION if reference.word in english.FIRST_PLURAL else Category.NONE
        is_nobody = kind.is_pronoun and not entities
        marks.append(mark(text, start, end, nobody if is_nobody else Category.PERSON))
        is_listed = text.endswith((" and ", " or "), 0, start)  # as in "Ines and Tomas."
        if reference.is_address and not is_listed:
            marks.append(mark(text, start, end, Role.VOCATIVE))
    ids = {entry.name: entry.id for entry in cast}
    speakers = [ids.get(t.speakers[0], "") if len(t.speakers) == 1 else "" for t in document.turns]
    complete = frozenset([Tag.NAME, Tag.NAME_REST, Tag.PERSON, Role.VOCATIVE])
    return Annotated(replace(document, mentions=marks), complete, speakers, cast)


def read_written() -> Iterator[Annotated]:
    """The model-labelled conversations, with their slots for the names of things still open."""
    for document, cast in read_meetings("train"):
        marks = []
        for m in document.mentions:
            chain = m.entities[0].id if m.entities else ""
            if m.type != THING:
                marks.append(m)
            elif category := _SLOT_CATEGORIES.get(chain[:-1]):
                is_pronoun = plain(m.text) in ("it", "its", "one")
                is_name = not (m.text.islower() or m.text.startswith("Kind"))
                tag = PRONOUN if is_pronoun else Tag.THING_NAME if is_name else Tag.THING
                marks.append(mark(document.text, m.start, m.end, tag, chain))
                marks.append(mark(document.text, m.start, m.end, category))
        yield from_linked(replace(document, mentions=marks), cast, lists_every_you=True)
