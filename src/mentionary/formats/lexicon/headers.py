"""What the words of a lexicon's header mean."""

import re
from collections.abc import Sequence

from mentionary.formats.base.table import squeeze

_WORDS = {
    "id": {"id", "identifier", "entityid", "conceptid", "cui", "code"},
    "name": {"name", "names", "term", "preferredname", "preferredterm", "entity", "entityname"},
    "type": {"type", "category", "class", "kind", "entitytype"},
    "synonyms": {"synonyms", "synonym", "aliases", "alias", "nicknames", "othernames"},
    "alt_ids": {"altids", "altid", "alternativeids"},
    "pronouns": {"pronouns"},
    "force": {"force", "forced"},
    "block": {"block", "blocked"},
    "type_description": {"typedescription"},
    "never": {"never"},
}
ROLES = tuple(_WORDS)
RULINGS = ("force", "block")
_ALSO_NAMES = (*RULINGS, "never")
PART_NUMBER = re.compile(r"(?:part|article|item|catalog|catalogue)(?:number|no|nr)")
_LANGUAGE = "english|german|french|spanish|italian|dutch|portuguese|polish|chinese|japanese|latin"
_FURTHER_NAMES = re.compile(
    rf"""  .*(?:synonyms?|aliases) | (?:synonyms?|alias|name)(?:en|de|fr|es|it|nl|pt|pl|zh|ja)
         | (?:name)?(?:{_LANGUAGE}|deutsch|englisch)(?:name)? | (?:alternative|short|brand)names?
         | abbreviations? | acronyms? | {PART_NUMBER.pattern}
    """,
    re.VERBOSE,
)


def header_roles(cells: Sequence[str]) -> list[str | None]:
    """The role of each column. Without a `name`, "DiseaseName" is it, and "DiseaseID" the id."""
    words = [squeeze(cell).rstrip("0123456789") for cell in cells]
    roles = list(map(_role, words))
    names = [w for w, role in zip(words, roles, strict=True) if w.endswith("name") and not role]
    if "name" in roles or len(names) != 1 or names[0] in ("firstname", "lastname", "surname"):
        return roles
    thing = names[0].removesuffix("name")
    own = {"name": "name", "id": "id", "type": "type", "symbol": "synonyms"}
    theirs = {thing + word: role for word, role in own.items()} | {f"alt{thing}ids": "alt_ids"}
    return [
        role or (None if theirs.get(word) in set(roles) - {"synonyms"} else theirs.get(word))
        for word, role in zip(words, roles, strict=True)
    ]


def is_header(cells: Sequence[str]) -> bool:
    """Whether a row names two columns or more, and one of them by a word that leaves no doubt."""
    roles = list(filter(None, header_roles(cells)))
    return len(roles) > 1 and (any(map(is_header_word, cells)) or {"name", "id"} <= {*roles})


def is_header_word(cell: str) -> bool:
    """Words such as "Block" and "English" are as often names, so they make no row a header."""
    word = squeeze(cell).rstrip("0123456789")
    is_plain = any(word in words for role, words in _WORDS.items() if role not in _ALSO_NAMES)
    return is_plain or bool(PART_NUMBER.fullmatch(word))


def _role(word: str) -> str | None:
    fallback = "synonyms" if _FURTHER_NAMES.fullmatch(word) else None
    return next((role for role, words in _WORDS.items() if word in words), fallback)
