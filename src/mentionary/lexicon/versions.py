"""Versions of a product, whose names run on past a listed one: "Zephyr 11 Pro" for "Zephyr 11"."""

import re
from collections.abc import Sequence
from dataclasses import replace

from mentionary.document import Mention
from mentionary.text.overlaps import keep_longest

# Any other capitalised word may be a new head ("Zephyr 11 Charger"), or a headline's verb.
_TIERS = "Pro Max Plus Ultra Mini Lite Air Neo XL XS SE FE Premium Deluxe Turbo Slim".split()
_TIER = "|".join([*_TIERS, *map(str.upper, _TIERS)])
_FOLLOWING_TIERS = re.compile(rf"(?: (?:{_TIER})(?![\w-])){{1,3}}")
_LAST_TIER = re.compile(rf" (?:{_TIER})$", re.IGNORECASE)


def extend_versions(mentions: Sequence[Mention], text: str) -> list[Mention]:
    """Extend each capitalised name over the words that make it another product.

    Args:
        mentions: The mentions of one text.
        text: That text.

    Returns:
        The mentions, less any that an extended one now covers.
    """
    extended = []
    for mention in mentions:
        tiers = _FOLLOWING_TIERS.match(text, mention.end)
        if tiers is None or mention.text.islower():
            continue
        longer = text[mention.start : tiers.end()]
        is_shouted = longer.isupper() and not mention.text[-1].isdigit()  # "FILTER AIR LEAK"
        if not is_shouted:
            extended.append(replace(mention, end=tiers.end(), text=longer, source="model"))
    return keep_longest([*extended, *mentions]) if extended else list(mentions)


def base_names(name: str) -> list[str]:
    """The names that a `name` is a version of, the longest first: "Zephyr Pro", then "Zephyr"."""
    bases = []
    while tier := _LAST_TIER.search(name):
        name = name[: tier.start()]
        is_plain_word = name.isalpha() and name.islower()  # "fresh air" is no version of "fresh"
        if not is_plain_word:
            bases.append(name)
    return bases
