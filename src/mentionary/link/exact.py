"""Linking prose by listed names alone."""

from typing import NamedTuple, Self

from mentionary.component import Linker, LinkOptions
from mentionary.document import Document, Entity, MatchKind, Mention
from mentionary.lexicon import Entry
from mentionary.lexicon.coordination import coordinated_names
from mentionary.lexicon.matching import Matcher
from mentionary.link.expansion import LongForms

Ranking = list[Entity]  # the entries that one name may mean, the best first


class Links(NamedTuple):
    """What a linker decided about a mention: its entities, and the runners-up."""

    entities: list[Entity]
    candidates: list[Entity]

    @classmethod
    def choose(cls, rankings: list[Ranking], threshold: float, candidates: int | None) -> Self:
        """Take the best of each ranking, if it reaches the threshold.

        Args:
            rankings: One for each name that the mention holds.
            threshold: The least score of a link.
            candidates: How many of the others to keep as runners-up. None keeps all. One that
                ties with the link is always kept, since that is how a record shows a shared name.
        """
        chosen: dict[str, Entity] = {}
        for ranking in rankings:
            if ranking and ranking[0].score >= threshold:
                chosen[ranking[0].id] = ranking[0]
        others: dict[str, Entity] = {}
        for ranking in rankings:
            for entity in ranking:
                if entity.id not in chosen:
                    others[entity.id] = entity

        links = list(chosen.values())
        if not others:  # as for nearly all listed names
            return cls(links, [])
        runners_up = sorted(others.values(), key=lambda entity: -entity.score)
        if candidates is not None:
            runners_up = runners_up[: max(candidates, len(_tied(links, runners_up)))]
        return cls(links, runners_up)

    def on(self, mention: Mention, type: str | None = None) -> Mention:
        """A copy of a mention with these links.

        Args:
            mention: The mention. Its assertion is left for a later stage to judge.
            type: A new type for it, which only a mention that a finder made takes.
        """
        if not type or mention.source == "given":
            type = mention.type
        return Mention(
            mention.start,
            mention.end,
            mention.text,
            type,
            mention.score,
            mention.source,
            self.entities.copy(),
            self.candidates.copy(),
        )


class Listed(NamedTuple):
    """What the lexicon itself says about a mention.

    Attributes:
        parts: For each name that the mention holds, the entries that list it, the best first.
        match: "exact" if the mention is written as that name.
        is_ambiguous_short_form: Whether it is a short form of several entries, which links to none.
    """

    parts: list[list[Entry]]
    match: MatchKind
    is_ambiguous_short_form: bool = False

    @property
    def type(self) -> str | None:
        """The type of the entries, which is not the mention's where a forced name overrules it."""
        return self.parts[0][0].type if self.parts else None

    def even_rankings(self) -> list[Ranking]:
        """A ranking for each part, in which its entries share the score evenly."""
        rankings = []
        for entries in self.parts:
            score = round(1 / len(entries), 4)
            rankings.append([Entity(entry.id, entry.name, score, self.match) for entry in entries])
        return rankings

    def candidates_only(self) -> Links:
        """No link, with the entries that an ambiguous short form may mean as its candidates."""
        [ranking] = self.even_rankings()
        return Links([], ranking)


class ExactLinker(Linker):
    """Links a mention to the entry that has its name, or the names that it abbreviates or joins.

    Where several entries fit a name, they share the score.
    """

    kind = "names"

    def link(self, document: Document, matcher: Matcher, options: LinkOptions) -> list[Mention]:
        if not document.mentions:
            return []
        spellings_of = LongForms(document)
        decided: dict[tuple[str, str], tuple[Links, str | None]] = {}
        linked = []
        for mention in document.mentions:
            name = mention.text, mention.type
            if name not in decided:
                spellings = spellings_of(mention.text)
                if mention.text not in spellings:
                    spellings = [*spellings, mention.text]
                listed = listed_entries(mention.text, spellings, mention.type, matcher, document)
                decided[name] = _shared_evenly(listed, options), listed.type
            links, listed_type = decided[name]
            linked.append(links.on(mention, listed_type))
        return linked


def sharing_entities(mention: Mention) -> list[Entity]:
    """The entries that share the name of a `mention`, where nothing told which of them is meant.

    Returns:
        Its link, and then the candidates of the same score. Empty if there is no such candidate.
    """
    tied = _tied(mention.entities, mention.candidates)
    return mention.entities + tied if tied else []


def listed_entries(
    text: str, spellings: list[str], type: str, matcher: Matcher, document: Document
) -> Listed:
    """Look a mention up: as a forced name, then by its spellings, then as coordinated names.

    Args:
        text: The mention as written.
        spellings: What it may stand for, with abbreviations spelled out, the likeliest first.
        type: The mention's type, to which all but a forced name keep.
        matcher: The lexicon. An entry is left out if it says `never` to any of these names.
        document: Where it stands. In its language, the mention may be a form of a listed name.
    """
    written = matcher.named(text, document.text)
    if written and written.forced:
        forced = matcher.allowed(written.entries, text)
        if forced:
            return Listed([matcher.of_type(forced, type) or forced], "exact")
    if written and len(written.entries) == 1 and spellings == [text]:  # as nearly all are
        [entry] = written.entries
        if entry.type == type and not entry.never:
            return Listed([written.entries], "variant" if written.is_variant else "exact")

    def entries_of(name: str) -> list[Entry]:
        named = matcher.named(name, document.text)
        if named is None:
            return []
        return matcher.allowed(matcher.of_type(named.entries, type), name, text)

    for spelling in spellings:
        entries = entries_of(spelling)
        if not entries:
            continue
        if written is None:
            return Listed([entries], "variant")
        is_as_listed = not written.is_variant and entries[0] in written.entries
        is_ambiguous = written.is_short_form and spelling == text and len(entries) > 1
        return Listed([entries], "exact" if is_as_listed else "variant", is_ambiguous)

    parts = [entries_of(name) for name in coordinated_names(spellings[0], type, matcher)]
    return Listed([entries for entries in parts if entries], "variant")


def _shared_evenly(listed: Listed, options: LinkOptions) -> Links:
    if listed.is_ambiguous_short_form:
        return listed.candidates_only()
    if len(listed.parts) == 1 and len(listed.parts[0]) == 1:  # sure, whatever the threshold
        [[entry]] = listed.parts
        return Links([Entity(entry.id, entry.name, 1.0, listed.match)], [])
    return Links.choose(listed.even_rankings(), options.threshold or 0, options.candidates)


def _tied(links: list[Entity], candidates: list[Entity]) -> list[Entity]:
    """The candidates that score as much as a mention's one link, unless that is a pronoun's."""
    if len(links) != 1 or links[0].match == "reference":
        return []
    return [candidate for candidate in candidates if candidate.score == links[0].score]
