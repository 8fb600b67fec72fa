"""Linking prose by exact name."""

from dataclasses import replace

from mentionary.component import Linker, LinkOptions
from mentionary.document import Document, Entity, Mention
from mentionary.find.coordination import coordinated_names
from mentionary.lexicon import Entry
from mentionary.lexicon.matching import Matcher
from mentionary.link.readings import Spellings

Ranking = list[Entity]  # for one name, the best first


class NameLinker(Linker):
    """Links a mention to the entry that has its name, or the names that it abbreviates or joins.

    Where several entries fit a name, they share the score.
    """

    kind = "names"

    def link(self, document: Document, matcher: Matcher, options: LinkOptions) -> list[Mention]:
        spellings = Spellings(document)
        linked = []
        for mention in document.mentions:
            named = listed_entries([*spellings(mention), mention.text], mention.type, matcher)
            rankings = [
                [Entity(e.id, e.name, round(1 / len(own), 4)) for e in own] for own in named
            ]
            linked.append(with_links(mention, rankings, options.threshold or 0, options.candidates))
        return linked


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


def with_links(
    mention: Mention, rankings: list[Ranking], threshold: float, candidates: int | None
) -> Mention:
    """The best of each ranking is an entity if it reaches the threshold. Others are runners-up."""
    chosen = {own[0].id: own[0] for own in rankings if own and own[0].score >= threshold}
    others = {e.id: e for own in rankings for e in own if e.id not in chosen}.values()
    runners_up = sorted(others, key=lambda entity: -entity.score)[:candidates]
    return replace(mention, entities=list(chosen.values()), candidates=runners_up)
