"""GUM (Zeldes 2017): CoNLL-U with syntax, speakers, addressees and chains."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from enum import Enum
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from benchmarks.people_data.marks import BEFORE_A_NAME, mark, read_archive
from mentionary import Document, Entity, Mention, Turn
from mentionary.dialogue import english
from mentionary.dialogue.cast import vote_on_speakers
from mentionary.dialogue.english import plain
from mentionary.dialogue.people.tagger import Category, Role, Tag
from mentionary.training.dialogue.people.annotated import NOBODY, PRONOUN, Annotated

_ROLES = {
    **dict.fromkeys(["nsubj", "nsubj:pass", "nsubj:outer", "expl", "dislocated"], Role.SUBJECT),
    **dict.fromkeys(["obj", "iobj"], Role.OBJECT),
    **dict.fromkeys(["obl", "obl:agent", "nmod"], Role.OBLIQUE),
    **dict.fromkeys(["amod", "compound", "nummod", "nmod:desc"], Role.MODIFIER),
    "nmod:poss": Role.POSSESSOR,
    "vocative": Role.VOCATIVE,
    "appos": Role.PREDICATE,
}
_BRACKET = re.compile(r"\((\d+)-(\w+)[^()]*(\))?|(\d+)\)")  # opens, its type, closes; or closes
_WORDS_FROM_HEAD = 5  # to the edge of a name


class _Token(NamedTuple):
    start: int
    end: int
    form: str
    tag: str
    is_plural: bool
    head: int  # an index in the document, or -1
    relation: str
    speaker: str
    addressee: str
    brackets: str  # the entities that open and close here


def read_gum(data: Path) -> Iterator[Annotated]:
    """GUM's documents, with every label. An id reads "GUM_genre_title"."""
    for name, content in read_archive(data / "coreference/gum.tar.xz", r"\.conllu$").items():
        text, tokens = _read_conllu(content)
        turns = []
        for speaker, group in groupby(tokens, lambda token: token.speaker):
            spoken = list(group)
            turns.append(Turn(spoken[0].start, spoken[-1].end, [speaker] if speaker else []))
        marks = list(_Marker(text, tokens).marks())
        document = Document(text, id=Path(name).stem, turns=turns, mentions=marks)
        chains = _chains_of_speakers(document, tokens)
        speakers = [chains.get(plain("".join(turn.speakers)), "") for turn in turns]
        document = replace(document, mentions=_with_generic_you(marks, set(speakers)))
        yield Annotated(document, complete=frozenset([*Tag, *Role]), speakers=speakers)


def _chains_of_speakers(document: Document, tokens: list[_Token]) -> dict[str, str]:
    """The chain of each speaker label: that of its "I", or else of the "you" said to it."""
    chains = {m.start: m.entities[0].id for m in document.mentions if m.entities}
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for token in tokens:
        if token.addressee and token.start in chains and plain(token.form) in english.SECOND:
            votes[plain(token.addressee)][chains[token.start]] += 1
    addressed = {label: counts.most_common(1)[0][0] for label, counts in votes.items()}
    return addressed | vote_on_speakers([document])


def _with_generic_you(marks: list[Mention], speakers: set[str]) -> list[Mention]:
    """GUM has a generic "you" as a person. It is nobody if its chain has no speaker or name."""
    known = speakers | {m.entities[0].id for m in marks if m.type == str(Tag.NAME)}
    generic = set()
    for mention in marks:
        is_you = plain(mention.text) in english.SECOND
        if is_you and mention.entities and mention.entities[0].id not in known:
            generic.add(mention.start)
    return [_as_nobody(mention) if mention.start in generic else mention for mention in marks]


def _as_nobody(mention: Mention) -> Mention:
    if mention.type == str(Category.PERSON):
        return replace(mention, type=str(Category.NONE))
    chains = [f"{NOBODY} {entity.id}" for entity in mention.entities]
    return replace(mention, entities=[Entity(chain, chain) for chain in chains])


def _read_conllu(content: str) -> tuple[str, list[_Token]]:
    """The text of a document, and its tokens."""
    text = ""
    tokens: list[_Token] = []
    for sentence in content.strip().split("\n\n"):
        speaker = _person_noted(sentence, "speaker")
        addressee = _person_noted(sentence, "addressee")
        if tokens and (speaker != tokens[-1].speaker or "# newpar" in sentence):
            text = text.rstrip() + ("\n" if speaker else "\n\n")
        before_sentence = len(tokens) - 1
        joined_until = 0  # the last token of a word such as "don't"
        is_spaced = True
        for line in sentence.splitlines():
            if line.startswith("#"):
                continue
            number, form, _, tag, _, features, head, relation, _, misc = line.split("\t")
            if "-" in number:
                joined_until = int(number.split("-")[1])
                is_spaced = "SpaceAfter=No" not in misc
            elif number.isdecimal():
                token = _Token(
                    start=len(text),
                    end=len(text) + len(form),
                    form=form,
                    tag=tag,
                    is_plural="Number=Plur" in features,
                    head=before_sentence + int(head) if int(head) else -1,
                    relation=relation,
                    speaker=speaker,
                    addressee=addressee,
                    brackets="".join(re.findall(r"(?:^|\|)Entity=([^|]*)", misc)),
                )
                tokens.append(token)
                text += form
                if int(number) > joined_until:
                    is_spaced = "SpaceAfter=No" not in misc
                if is_spaced and int(number) >= joined_until:
                    text += " "
    return text, tokens


def _person_noted(sentence: str, key: str) -> str:
    """A sentence's speaker or addressee, with spaces put into "RuthAdler"."""
    note = re.search(rf"^# {key} = (.*)", sentence, re.MULTILINE)
    return re.sub(r"(?<=\w)(?<!Mc)(?=[A-Z])", " ", note[1]) if note else ""


class _Marker:
    """Turns one document's tokens into the tagger's labels, with chains."""

    def __init__(self, text: str, tokens: list[_Token]) -> None:
        self._text = text
        self._tokens = tokens
        self._predicates = {token.head for token in tokens if token.relation == "cop"}
        self._with_article = {t.head for t in tokens if t.relation in ("det", "nmod:poss")}

    def marks(self) -> Iterator[Mention]:
        entities = self._entities()
        tagged: set[int] = set()
        for head, (chain, kind) in entities.items():
            token = self._tokens[head]
            first = last = head
            is_person = kind == "person"
            is_common = is_person and (token.is_plural or head in self._with_article)
            if token.tag == "PROPN" and not is_common:
                first, last = self._name_span(head, is_person)
                is_title = first == last and plain(token.form) in BEFORE_A_NAME
                person_tag = Tag.PERSON if is_title else Tag.NAME
                yield self._on(first, last, person_tag if is_person else Tag.THING_NAME, chain)
                tagged.update(range(first, last + 1))
            elif token.tag in ("NOUN", "PROPN"):
                singular, plural = (
                    (Tag.PERSON, Tag.PEOPLE) if is_person else (Tag.THING, Tag.THINGS)
                )
                yield self._on(head, head, plural if token.is_plural else singular, chain)
                tagged.add(head)
            elif token.tag in ("PRON", "NUM"):
                is_several = token.is_plural and plain(token.form) in english.SECOND
                yield self._on(head, head, PRONOUN, "" if is_several else chain)
            if token.relation != "expl":
                yield self._on(first, last, Category.__members__.get(kind.upper(), Category.LIFE))

        for index, token in enumerate(self._tokens):
            yield self._on(index, index, self._role(index))
            word = plain(token.form)
            if token.relation == "expl" or (word == "it" and index not in entities):
                yield self._on(index, index, Category.NONE)
            is_title = token.relation == "nmod:desc" or word.rstrip(".") in BEFORE_A_NAME
            if token.tag == "PROPN" and index not in tagged and not is_title:
                yield self._on(index, index, Tag.THING_NAME)

    def _entities(self) -> dict[int, tuple[str, str]]:
        """The chain and type of the narrowest mention that each token is the head of."""
        tokens = self._tokens
        opened = defaultdict(list)
        heads: dict[int, tuple[str, str]] = {}
        for index, token in enumerate(tokens):
            for opening, kind, closes_at_once, closing in _BRACKET.findall(token.brackets):
                chain = opening or closing
                if opening:
                    opened[chain].append((index, kind))
                if closes_at_once or closing:
                    first, kind = opened[chain].pop()
                    span = range(first, index + 1)
                    roots = [at for at in span if tokens[at].head not in span]
                    head = next((at for at in roots if tokens[at].tag != "PUNCT"), first)
                    heads.setdefault(head, (chain, kind))
        return heads

    def _name_span(self, head: int, is_person: bool) -> tuple[int, int]:
        """The first and the last token of the name around a head. A person's has no title."""
        tokens = self._tokens
        joiners = ("flat",) if is_person else ("flat", "compound", "amod", "nummod", "dep")
        parts = [head]
        for at in range(len(tokens))[max(head - _WORDS_FROM_HEAD, 0) : head + _WORDS_FROM_HEAD + 1]:
            is_joined = tokens[at].head == head and tokens[at].relation in joiners
            if is_joined and not tokens[at].form.islower():
                parts.append(at)
        first, last = min(parts), max(parts)
        if is_person:
            while first < last and plain(tokens[first].form).rstrip(".") in BEFORE_A_NAME:
                first += 1
            return first, last
        while first > 0:  # take in the modifiers of modifiers: "New York Times"
            before = tokens[first - 1]
            is_joined = first <= before.head < last and before.relation in joiners
            if not (is_joined and before.form[0].isupper()):
                break
            first -= 1
        return first, last

    def _role(self, index: int) -> Role:
        token = self._tokens[index]
        if token.relation in ("conj", "flat"):
            return self._role(token.head)
        role = _ROLES.get(token.relation, Role.OTHER)
        if index in self._predicates:
            role = Role.PREDICATE
        is_nominal = token.tag in ("NOUN", "PROPN", "PRON")
        return role if is_nominal or role == Role.MODIFIER else Role.OTHER

    def _on(self, first: int, last: int, label: Enum | str, chain: str = "") -> Mention:
        return mark(self._text, self._tokens[first].start, self._tokens[last].end, label, chain)
