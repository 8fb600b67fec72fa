"""One mention as a highlight: its colour, its label, and what is known about it."""

import hashlib
from functools import lru_cache
from zlib import crc32

from mentionary.analysis.subjects import Key, is_reference, subjects_of
from mentionary.dialogue.identity.ids import conversation_of
from mentionary.document import PERSON, Entity, Mention
from mentionary.view.markup import Html, element, shown_text

_COLOURS = 8  # as many as document.css has
_WHY = {
    "lexicon": "The list has this name.",
    "abbreviation": "The text defines this abbreviation.",
    "model": "The model found it.",
    "given": "You or the input marked it.",
}
_MAX_NAME_CHARACTERS = 40  # of an entry, in a label
_MAX_UNBROKEN_CHARACTERS = 23  # a label up to this length stays on one line
_RELATIONS = {"variant": "≈", "broader": "kind of", "reference": "→"}


class Palette:
    """Gives each name a colour, as a CSS class, and the same one from then on.

    The colour follows from the name, so that a type looks alike on the page, in a report and in
    a notebook. Only where an earlier name has that colour does it get the next free one.
    """

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def __call__(self, name: str) -> str:
        """The CSS class of the colour of `name`."""
        if name not in self._numbers:
            self._numbers[name] = self._choose(name)
        return f"colour-{self._numbers[name]}"

    def __contains__(self, name: str) -> bool:
        return name in self._numbers

    def _choose(self, name: str) -> int:
        number = crc32(name.encode(errors="replace")) % _COLOURS
        if len(self._numbers) < _COLOURS:  # so one is still free
            while number in self._numbers.values():
                number = (number + 1) % _COLOURS
        return number


@lru_cache(maxsize=20_000)
def key_hash(key: Key) -> str:
    """What stands for a row's `key` in `data-keys`. Elements that share one light up together."""
    return hashlib.blake2s(ascii(tuple(key)).encode(), digest_size=6).hexdigest()


def entity_hash(entity_id: str) -> str:
    """The `key_hash` of the row of the entity with this id."""
    return key_hash(Key(is_linked=True, text=entity_id))


def typed_mark(mention: Mention, types: Palette, sentence: int) -> Html:
    """A mention in the colour of its type. Its label is the type, or else what it is taken for.

    Args:
        mention: The mention.
        types: The colours of types.
        sentence: The number of its sentence, by which the viewer finds its partners.
    """
    inexact_links = []
    for entity in mention.entities:
        if entity.match in _RELATIONS:
            inexact_links.append(f"{_RELATIONS[entity.match]} {entity.name[:_MAX_NAME_CHARACTERS]}")
    if_unlinked = "Not in the list"
    if inexact_links:
        label = " + ".join(inexact_links)
    elif mention.entities:
        label = mention.type
    elif is_reference(mention):  # an unlinked "it" is no new name
        label = "nobody known" if mention.type == PERSON else "nothing known"
        if_unlinked = label.capitalize()
    else:
        label = f"new {mention.type}"
    return _mark(mention, types(mention.type), label, if_unlinked, sentence)


def person_mark(mention: Mention, people: Palette, sentence: int) -> Html:
    """A mention in the colour of the person that it means, and labelled with their name.

    Args:
        mention: A mention of a person in a conversation.
        people: The colours of people, by id.
        sentence: The number of its sentence, by which the viewer finds its partners.
    """
    label = " + ".join(entity.name for entity in mention.entities) or "nobody known"
    if label == mention.text:
        label = ""
    colour = people(mention.entities[0].id) if len(mention.entities) == 1 else ""
    return _mark(mention, colour, label, "Nobody known", sentence)


def _mark(mention: Mention, colour: str, label: str, if_unlinked: str, sentence: int) -> Html:
    """The element. The viewer's scripts read its data attributes."""
    is_guess = any(_is_guess(entity) for entity in mention.entities)
    classes = colour
    if is_guess:
        classes += " guess"
    elif not mention.entities:
        classes += " unlinked"

    subjects = subjects_of(mention)
    # Only a reference to nobody has no subject.
    matches = " ".join(subject.match for subject in subjects) if subjects else "reference"
    return element(
        "mark",
        classes.strip(),
        shown_text(mention.text),
        _label_element(mention, label),
        title=_tooltip(mention, if_unlinked),
        data_keys=" ".join(key_hash(subject.key) for subject in subjects),
        data_match=matches,
        data_guess=mention.entities[0].name if is_guess else "",
        data_type=mention.type,
        data_assertion=mention.assertion or "",
        data_start=str(mention.start),
        data_sentence=str(sentence),
    )


def _label_element(mention: Mention, label: str) -> str:
    if _is_in_doubt(mention):
        label = f"{mention.assertion} · {label}" if label else str(mention.assertion)
    if not label:
        return ""
    if len(label) <= _MAX_UNBROKEN_CHARACTERS:
        label = label.replace(" ", "\N{NO-BREAK SPACE}")
    return element("small", "", data_label=label)


def _tooltip(mention: Mention, if_unlinked: str) -> str:
    """A line for each link, a line on the mention itself, and a line for each runner-up."""
    lines = [_describe(entity) for entity in mention.entities] or [if_unlinked]
    kind = f"{mention.type}, {mention.assertion}" if _is_in_doubt(mention) else mention.type
    lines.append(f"{kind}, score {mention.score:.2f}. {_WHY[mention.source]}")
    lines += [f"Runner-up: {_describe(entity)}" for entity in mention.candidates]
    return "\n".join(lines)


def _is_in_doubt(mention: Mention) -> bool:
    return mention.assertion in ("negated", "possible")


def _is_guess(entity: Entity) -> bool:
    return entity.match in ("variant", "broader") and entity.score < 1


def _describe(entity: Entity) -> str:
    # The id of someone who is known only in this conversation tells its reader nothing.
    has_telling_id = entity.id != entity.name and conversation_of(entity.id) is None
    identifier = f" ({entity.id})" if has_telling_id else ""
    match = f", {entity.match}" if entity.match else ""
    return f"{entity.name}{identifier}{match}, link score {entity.score:.2f}"
