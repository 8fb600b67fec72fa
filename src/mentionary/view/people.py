"""The people of a conversation, each with quotes for the three roles."""

from collections.abc import Sequence

from mentionary.document import Document, Mention
from mentionary.text.snippets import snippet
from mentionary.utils.progress import counted
from mentionary.view.marks import Palette, entity_hash
from mentionary.view.markup import Html, element
from mentionary.view.passages import clock
from mentionary.view.roles import Person, Roles


def people_html(document: Document, roles: Roles, palette: Palette) -> Html:
    """A card for each person: when they speak, are addressed, and are talked about.

    Args:
        document: A tagged conversation.
        roles: Its people.
        palette: The colours of people, by id.
    """
    cards = [_card(document, id, person, palette) for id, person in roles.people.items()]
    return element("div", "people", *cards) if cards else Html()


def _card(document: Document, person_id: str, person: Person, palette: Palette) -> Html:
    speaks = [_opening(document, turn_number) for turn_number in person.speaks]
    addressed = [_quote(document, number, mention) for number, mention in person.addressed]
    talked_about = [_quote(document, number, mention) for number, mention in person.talked_about]
    return element(
        "section",
        f"person {palette(person_id)}",
        element("h3", "", person.name, data_keys=entity_hash(person_id)),
        _role("Speaks", "turn", speaks),
        _role("Is addressed", "time", addressed),
        _role("Is talked about", "time", talked_about),
    )


def _role(title: str, unit: str, quotes: Sequence[Html]) -> Html:
    if not quotes:
        return element("p", "role", title, element("span", "", "never"))
    summary = element("summary", "role", title, element("span", "", counted(len(quotes), unit)))
    return element("details", "", summary, element("ol", "", *quotes, tabindex="0"))


def _opening(document: Document, turn_number: int) -> Html:
    """The first words of a turn."""
    turn = document.turns[turn_number]
    at_start = Mention(turn.start, turn.start, text="", type="")
    words = snippet(document.text, at_start, turn.start, turn.end).after
    return _item(document, turn_number, words)


def _quote(document: Document, turn_number: int, mention: Mention) -> Html:
    turn = document.turns[turn_number]
    before, text, after = snippet(document.text, mention, turn.start, turn.end)
    return _item(document, turn_number, before, element("strong", "", text), after)


def _item(document: Document, turn_number: int, *words: str) -> Html:
    """Some words of a turn, after its time and its speakers."""
    turn = document.turns[turn_number]
    when = f"Turn {turn_number + 1}" if turn.start_time is None else clock(turn.start_time)
    source = element("cite", "", " · ".join([when, *turn.speakers]))
    return element("li", "", source, element("q", "", *words, dir="auto"))
