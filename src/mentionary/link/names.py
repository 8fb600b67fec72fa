"""Linking prose by name."""

from dataclasses import replace

from mentionary.component import Linker
from mentionary.document import Document, Entity, Mention
from mentionary.find.coordination import coordinated_names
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
            for name in _names(mention, long_forms.get(mention.text.removesuffix("s")), matcher):
                ranked = _ranked(name, mention.type, matcher)
                chosen = 1 if ranked and ranked[0].score >= (threshold or 0) else 0
                entities += ranked[:chosen]
                candidates += ranked[chosen:]
            distinct = list({entity.id: entity for entity in entities}.values())
            linked.append(replace(mention, entities=distinct, candidates=candidates))
        return linked


def _names(mention: Mention, long_form: str | None, matcher: Matcher) -> list[str]:
    for name in filter(None, (long_form, mention.text)):
        if matcher.entries_named(name):
            return [name]
    return coordinated_names(long_form or mention.text, mention.type, matcher)


def _ranked(name: str, type: str, matcher: Matcher) -> list[Entity]:
    entries = matcher.entries_named(name)
    if type in matcher.lexicon.types:
        entries = [entry for entry in entries if entry.type == type]
    return [Entity(entry.id, entry.name, round(1 / len(entries), 4)) for entry in entries]
