"""How often each entity is mentioned."""

from collections import Counter
from typing import NamedTuple

from mentionary.dialogue.english import Kind, kind_of
from mentionary.document import PERSON, Document
from mentionary.utils.progress import counted
from mentionary.view.marks import Palette, keys
from mentionary.view.markup import Html, element


class _Row(NamedTuple):
    name: str
    type: str
    id: str | None
    is_person: bool


class Counts:
    """A row for each entity, and for each name that has none. It keeps nothing else."""

    def __init__(self) -> None:
        self._rows: dict[str, _Row] = {}
        self._counts: Counter[str] = Counter()
        self._documents = self._mentions = 0

    def add(self, document: Document) -> None:
        self._documents += 1
        self._mentions += len(document.mentions)
        for mention in document.mentions:
            is_person = bool(document.turns) and mention.type == PERSON
            if is_person and not mention.entities and kind_of(mention.text) != Kind.NAME:
                continue  # an unlinked "you" is nobody in particular
            rows = [_Row(e.name, mention.type, e.id, is_person) for e in mention.entities]
            rows = rows or [_Row(mention.text, mention.type, None, is_person)]
            for key, row in zip(keys(mention), rows, strict=True):
                self._rows.setdefault(key, row)
                self._counts[key] += 1

    def html(self, types: Palette, people: Palette) -> Html:
        total = f"{counted(self._mentions, 'mention')} in {counted(self._documents, 'document')}"
        ranked = sorted(
            self._rows, key=lambda key: (-self._counts[key], self._rows[key].name.casefold())
        )
        rows = (self._row(key, types, people) for key in ranked)
        table = element("table", "", element("caption", "", total), *rows)
        return element("aside", "counts", element("h2", "", "Entities"), table, id="counts")

    def _row(self, key: str, types: Palette, people: Palette) -> Html:
        name, type, own, is_person = self._rows[key]
        note = f"new {type}" if own is None else type if own == name else f"{type} · {own}"
        colour = types(type) if not is_person else people(own) if own else ""
        return element(
            "tr",
            colour if own is not None else f"{colour} unlinked",
            element("th", "", name, element("small", "", note), scope="row"),
            element("td", "", f"{self._counts[key]:,}"),
            data_keys=key,
            tabindex="0",
        )
