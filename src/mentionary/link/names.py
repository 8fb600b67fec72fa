"""Linking prose by name."""

from dataclasses import replace

from mentionary.component import Linker
from mentionary.document import Document, Entity, Mention
from mentionary.lexicon.matching import Matcher
from mentionary.text.abbreviations import find_definitions


class NameLinker(Linker):
    """Links a mention to the entry that has its name, or the name that it abbreviates.

    Where several entries fit, they share the score. The best fitting is the entity, and the
    others are candidates.
    """

    kind = "names"

    def link(self, document: Document, matcher: Matcher, threshold: float | None) -> list[Mention]:
        long_forms = {
            short.removesuffix("s"): document.text[definition.start : definition.end]
            for short, definition in find_definitions(document.text).items()
        }
        linked = []
        for mention in document.mentions:
            long_form = long_forms.get(mention.text.removesuffix("s"))
            entries = matcher.entries_named(long_form) if long_form else []
            entries = entries or matcher.entries_named(mention.text)
            if mention.type in matcher.lexicon.types:
                entries = [entry for entry in entries if entry.type == mention.type]
            ranked = [Entity(entry.id, entry.name, round(1 / len(entries), 4)) for entry in entries]
            chosen = 1 if ranked and ranked[0].score >= (threshold or 0) else 0
            linked.append(replace(mention, entities=ranked[:chosen], candidates=ranked[chosen:]))
        return linked
