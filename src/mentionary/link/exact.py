"""Linking prose by exact name."""

from typing import NamedTuple, Self

from mentionary.component import Linker, LinkOptions
from mentionary.document import Document, Entity, MatchKind, Mention
from mentionary.lexicon import Entry
from mentionary.lexicon.coordination import coordinated_names
from mentionary.lexicon.matching import Matcher
from mentionary.link.expansion import Spellings

Ranking = list[Entity]  # for one name, the best first


class Links(NamedTuple):
    entities: list[Entity]
    candidates: list[Entity]

    @classmethod
    def choose(cls, rankings: list[Ranking], threshold: float, candidates: int | None) -> Self:
        """The best of each ranking, if it reaches the threshold. The others are runners-up."""
        chosen = {own[0].id: own[0] for own in rankings if own and own[0].score >= threshold}
        others = {e.id: e for own in rankings for e in own if e.id not in chosen}.values()
        return cls([*chosen.values()], sorted(others, key=lambda e: -e.score)[:candidates])

    def on(self, m: Mention) -> Mention:
        entities, candidates = self.entities.copy(), self.candidates.copy()
        return Mention(m.start, m.end, m.text, m.type, m.score, m.source, entities, candidates)


class ExactLinker(Linker):
    """Links a mention to the entry that has its name, or the names that it abbreviates or joins.

    Where several entries fit a name, they share the score.
    """

    kind = "names"

    def link(self, document: Document, matcher: Matcher, options: LinkOptions) -> list[Mention]:
        spellings = Spellings(document)

        def links(text: str, type: str) -> Links:
            named = listed_entries([*spellings(text), text], type, matcher)
            is_exact = matcher.entries_named(text) and not matcher.is_reworded(text)
            match: MatchKind = "exact" if is_exact else "variant"
            rankings = [
                [Entity(e.id, e.name, round(1 / len(es), 4), match) for e in es] for es in named
            ]
            return Links.choose(rankings, options.threshold or 0, options.candidates)

        known = {name: links(*name) for name in {(m.text, m.type) for m in document.mentions}}
        return [known[m.text, m.type].on(m) for m in document.mentions]


def listed_entries(spellings: list[str], type: str, matcher: Matcher) -> list[list[Entry]]:
    """The entries of the first spelling that is listed, or else of each name that it joins."""
    for name in spellings:
        if entries := of_type(matcher.entries_named(name), type, matcher):
            return [entries]
    joined = map(matcher.entries_named, coordinated_names(spellings[0], type, matcher))
    return list(filter(None, (of_type(entries, type, matcher) for entries in joined)))


def of_type(entries: list[Entry], type: str, matcher: Matcher) -> list[Entry]:
    """A type that the lexicon lacks, as given mentions may have, rules nothing out."""
    return [e for e in entries if e.type == type] if type in matcher.lexicon.types else entries
