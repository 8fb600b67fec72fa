"""The people of a conversation, each with quotes for the three roles."""

from collections.abc import Sequence

from mentionary.document import Document, Mention
from mentionary.text.snippets import snippet
from mentionary.utils.progress import counted
from mentionary.view.marks import Palette, entity_token
from mentionary.view.markup import Html, element
from mentionary.view.passages import clock
from mentionary.view.roles import Roles


def people_html(document: Document, roles: Roles, palette: Palette) -> Html:
    """A card for each person: when they speak, are addressed, and are talked about."""
    cards = [
        element(
            "section",
            f"person {palette(person_id)}",
            element("h3", "", person.name, data_keys=entity_token(person_id)),
            _role("Speaks", "turn", [_opening(document, number) for number in person.speaks]),
            _role("Is addressed", "time", [_quote(document, *at) for at in person.addressed]),
            _role("Is talked about", "time", [_quote(document, *at) for at in person.talked_about]),
        )
        for person_id, person in roles.people.items()
    ]
    return element("div", "people", *cards) if cards else Html()


def _role(title: str, unit: str, quotes: Sequence[Html]) -> Html:
    if not quotes:
        return element("p", "role", title, element("span", "", "never"))
    summary = element("summary", "role", title, element("span", "", counted(len(quotes), unit)))
    return element("details", "", summary, element("ol", "", *quotes, tabindex="0"))


def _opening(document: Document, number: int) -> Html:
    turn = document.turns[number]
    start = Mention(turn.start, turn.start, "", "")
    return _item(document, number, snippet(document.text, start, turn.start, turn.end).after)


def _quote(document: Document, number: int, mention: Mention) -> Html:
    turn = document.turns[number]
    before, text, after = snippet(document.text, mention, turn.start, turn.end)
    return _item(document, number, before, element("strong", "", text), after)


def _item(document: Document, number: int, *words: str) -> Html:
    turn = document.turns[number]
    when = f"Turn {number + 1}" if turn.start_time is None else clock(turn.start_time)
    source = element("cite", "", " · ".join([when, *turn.speakers]))
    return element("li", "", source, element("q", "", *words, dir="auto"))
