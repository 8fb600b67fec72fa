"""Linking prose by name."""

from dataclasses import replace

from mentionary.component import Linker
from mentionary.document import Document, Entity, Mention
from mentionary.find.coordination import coordinated_names
from mentionary.lexicon import Entry
from mentionary.lexicon.matching import Matcher
from mentionary.text.abbreviations import find_definitions


class NameLinker(Linker):
    """Links a mention to the entry that has its name, or the names that it abbreviates or joins.

    Where several entries fit a name, they share the score. The best fitting is the entity, and
    the others are candidates.
    """

    kind = "names"

    def link(self, document: Document, matcher: Matcher, threshold: float | None) -> list[Mention]:
        long_forms = {
            short.removesuffix("s"): document.text[definition.start : definition.end]
            for short, definition in find_definitions(document.text).items()
        }
        linked = []
        for mention in document.mentions:
            entities, candidates = [], []
            for own in _entries(mention, long_forms.get(mention.text.removesuffix("s")), matcher):
                ranked = _ranked(own, mention.type, matcher)
                chosen = 1 if ranked and ranked[0].score >= (threshold or 0) else 0
                entities += ranked[:chosen]
                candidates += ranked[chosen:]
            distinct = list({entity.id: entity for entity in entities}.values())
            linked.append(replace(mention, entities=distinct, candidates=candidates))
        return linked


def _entries(mention: Mention, long_form: str | None, matcher: Matcher) -> list[list[Entry]]:
    """The fitting entries of each name that a mention stands for."""
    for name in filter(None, (long_form, mention.text)):
        if entries := matcher.entries_named(name):
            return [entries]
    names = coordinated_names(long_form or mention.text, mention.type, matcher)
    return list(map(matcher.entries_named, names))


def _ranked(entries: list[Entry], type: str, matcher: Matcher) -> list[Entity]:
    if type in matcher.lexicon.types:
        entries = [entry for entry in entries if entry.type == type]
    return [Entity(entry.id, entry.name, round(1 / len(entries), 4)) for entry in entries]
