"""One mention as a highlight: its colour, its label, and what is known about it."""

import hashlib
from collections.abc import Iterable

from mentionary.document import Entity, Mention
from mentionary.text.normalisation import name_key
from mentionary.view.markup import Html, element

_COLOURS = 8  # as many as document.css has
_WHY = {
    "lexicon": "The list has this name.",
    "abbreviation": "The text defines this abbreviation.",
    "model": "The model found it.",
    "given": "The input marks it.",
}


class Palette:
    """Gives each name the next colour, as a CSS class, and the same one from then on."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self._numbers = {name: number for number, name in enumerate(names)}

    def __call__(self, name: str) -> str:
        return f"colour-{self._numbers.setdefault(name, len(self._numbers)) % _COLOURS}"


def key(*identity: str) -> str:
    """A token for `data-keys`. Elements that share one light up together."""
    return hashlib.blake2s(ascii(identity).encode(), digest_size=6).hexdigest()


def keys(mention: Mention) -> list[str]:
    """A key for each entity, or for a mention with none, the key of its spelling."""
    own = [key(entity.id) for entity in mention.entities]
    return own or [key(mention.type, name_key(mention.text))]


def typed_mark(mention: Mention, palette: Palette) -> Html:
    """A mention in the colour of its type, and labelled with it."""
    label = mention.type if mention.entities else f"new {mention.type}"
    return _mark(mention, palette(mention.type), label, "Not in the list")


def person_mark(mention: Mention, palette: Palette) -> Html:
    """A mention in the colour of the person, and labelled with who it is."""
    label = " + ".join(entity.name for entity in mention.entities) or "nobody known"
    colour = palette(mention.entities[0].id) if len(mention.entities) == 1 else ""
    return _mark(mention, colour, "" if label == mention.text else label, "Nobody known")


def _mark(mention: Mention, colour: str, label: str, unlinked: str) -> Html:
    about = [*map(_describe, mention.entities)] or [unlinked]
    about.append(f"{mention.type}, score {mention.score:.2f}. {_WHY[mention.source]}")
    about += [f"Runner-up: {_describe(entity)}" for entity in mention.candidates]
    label = label.replace(" ", "\N{NO-BREAK SPACE}")
    return element(
        "mark",
        colour if mention.entities else f"{colour} unlinked",
        mention.text,
        element("small", "", data_label=label) if label else "",
        title="\n".join(about),
        tabindex="0",
        data_keys=" ".join(keys(mention)),
    )


def _describe(entity: Entity) -> str:
    identifier = "" if entity.id == entity.name else f" ({entity.id})"
    return f"{entity.name}{identifier}, link score {entity.score:.2f}"
