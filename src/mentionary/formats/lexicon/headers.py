"""Which role each header of a lexicon names: the name, the type, the id and so on.

Headers are compared as keys, without case, spaces, punctuation or a final number.
"""

import re
from collections.abc import Sequence

from mentionary.formats.base.table import squeeze
from mentionary.text.normalisation import name_key

# Mentionary writes its tables in this order of columns.
_KEYS_BY_ROLE = {
    "id": {"id", "identifier", "entityid", "conceptid", "cui", "code"},
    "name": {"name", "names", "term", "preferredname", "preferredterm", "entity", "entityname"},
    "type": {"type", "category", "class", "kind", "entitytype"},
    "synonyms": {"synonyms", "synonym", "aliases", "alias", "nicknames", "othernames"},
    "alt_ids": {"altids", "altid", "alternativeids"},
    "pronouns": {"pronouns"},
    "force": {"force", "forced", "forcednames", "forcelist"},
    "block": {"block", "blocked", "blockednames", "blocklist"},
    "type_description": {"typedescription"},
    "never": {"never"},
    "parent": {"parent", "parents", "parentid", "parentids", "parentname", "isa", "broader"},
    "match_case": {"matchcase", "casesensitive"},
}
ROLES = tuple(_KEYS_BY_ROLE)
MAX_COLUMNS = 16_384  # as in Excel
PART_NUMBER = re.compile(r"(?:part|article|item|catalog|catalogue)(?:number|no|nr)")

_MAX_HEADER_LENGTH = 200  # characters that are looked at
_EVERYDAY_WORD_ROLES = ("force", "block", "never", "parent")  # a list may have these as names
_PARTS_OF_A_NAME = ("firstname", "lastname", "surname")
_LANGUAGE = "english|german|french|spanish|italian|dutch|portuguese|polish|chinese|japanese|latin"
_OTHER_SYNONYM_KEYS = re.compile(
    rf"""  .*(?:synonyms?|aliases) | (?:synonyms?|alias|name)(?:en|de|fr|es|it|nl|pt|pl|zh|ja)
         | (?:name)?(?:{_LANGUAGE}|deutsch|englisch)(?:name)? | (?:alternative|short|brand)names?
         | (?:alt|alternate)names? | aka | alsoknownas
         | abbreviations? | acronyms? | {PART_NUMBER.pattern}
    """,
    re.VERBOSE,
)

# As in preferredLabel, altLabels and skos:prefLabel@en.
_SKOS_LABEL = re.compile(
    r"(?:.*skos(?:core)?)?(?:(?P<preferred>pref|preferred)|alt|alternative|alternate|hidden)"
    r"labels?(?:[a-z]{2}){0,2}"
)
_SKOS_IDS = ("id", "concepturi", "uri", "iri", "conceptiri", "classid", "concept", "skosconcept")
_SKOS_CODES = ("notation", "skosnotation")

_LIST_TITLE = re.compile(r"(?i:list of .+|\w+_names?)|[A-Z].* (?i:list|names?)")
# Words for kinds of things, as they head a column, and words that may stand beside them.
_KIND_WORDS = frozenset(
    name_key(
        """accessory allergen animal asset attendee brand character chemical city client company
        competitor component condition contact country customer device diagnosis diagnoses disease
        disorder drug employee entity entry equipment fault food gene glossary ingredient inventory
        item keyword label language list location material medication medicine meds member name
        organisation participant part people person phrase place problem procedure product protein
        skill software speaker species staff substance supplier symptom technology term title tool
        topic treatment value vendor vocabulary word
        artikel begriff bezeichnung namen naam nazwa nom nombre nome terme"""
    ).split()
)
_FILLER_WORDS = frozenset(
    name_key(
        """all and approved common current find for full important key known main master my of our
        required spare technical the to top & / ( ) s"""
    ).split()
)


def header_roles(cells: Sequence[str]) -> list[str | None]:
    """Find the role of each column from its header.

    Args:
        cells: The header row.

    Returns:
        For each cell, one of `ROLES`, or None if it names no role.
    """
    keys = [_header_key(cell) for cell in cells]
    roles = [_role(key) for key in keys]
    if is_skos(cells):
        _add_skos_roles(keys, roles)
    if "name" not in roles:
        _add_prefixed_roles(keys, roles)
    return roles


def is_skos(cells: Sequence[str]) -> bool:
    """Whether the `cells` of a header name SKOS labels, as ESCO's and other taxonomies' do."""
    return any(_SKOS_LABEL.fullmatch(_header_key(cell)) for cell in cells)


def is_header(cells: Sequence[str]) -> bool:
    """Whether a row's `cells` name two roles or more, and one by a word that leaves no doubt."""
    cells = cells[:MAX_COLUMNS]
    roles = [role for role in header_roles(cells) if role]
    if len(roles) < 2:
        return False
    return any(map(is_header_word, cells)) or ("name" in roles and "id" in roles)


def is_header_word(cell: str) -> bool:
    """Whether a `cell` surely names a role. "Block" and "English" do not, as they may be names."""
    key = _header_key(cell)
    for role, keys in _KEYS_BY_ROLE.items():
        if key in keys and role not in _EVERYDAY_WORD_ROLES:
            return True
    return bool(PART_NUMBER.fullmatch(key) or _SKOS_LABEL.fullmatch(key))


def names_a_kind(text: str) -> bool:
    """Whether a `text` says what a list holds: "Medications", "Spare parts" or "List of birds"."""
    if _LIST_TITLE.fullmatch(text):
        return True
    normalised = name_key(text[:_MAX_HEADER_LENGTH].replace("_", " "))
    words = {word for word in normalised.split() if not word.isdecimal()}
    return bool(words & _KIND_WORDS) and words <= _KIND_WORDS | _FILLER_WORDS


def _header_key(cell: str) -> str:
    return squeeze(cell[:_MAX_HEADER_LENGTH]).rstrip("0123456789")


def _role(key: str) -> str | None:
    for role, keys in _KEYS_BY_ROLE.items():
        if key in keys:
            return role
    return "synonyms" if _OTHER_SYNONYM_KEYS.fullmatch(key) else None


def _add_skos_roles(keys: list[str], roles: list[str | None]) -> None:
    """The first preferred label is the name, and other labels are synonyms. One id is chosen."""
    for column, key in enumerate(keys):
        label = _SKOS_LABEL.fullmatch(key)
        if label:
            is_name = label["preferred"] and "name" not in roles
            roles[column] = "name" if is_name else "synonyms"

    # A URI goes before any code.
    id_columns = [keys.index(key) for key in _SKOS_IDS if key in keys]
    for column, key in enumerate(keys):
        if roles[column] == "id" or key in _SKOS_CODES:
            id_columns.append(column)
        if roles[column] == "id":
            roles[column] = None
    if id_columns:
        roles[id_columns[0]] = "id"


def _add_prefixed_roles(keys: list[str], roles: list[str | None]) -> None:
    """Take the one header such as "DiseaseName" for the name, and then "DiseaseID" for the id."""
    unknown_keys = [key for key, role in zip(keys, roles, strict=True) if role is None]
    name_keys = [key for key in unknown_keys if key.endswith("name")]
    if len(name_keys) != 1 or name_keys[0] in _PARTS_OF_A_NAME:
        return
    prefix = name_keys[0].removesuffix("name")
    prefixed_roles = {
        f"{prefix}name": "name",
        f"{prefix}id": "id",
        f"{prefix}type": "type",
        f"{prefix}symbol": "synonyms",
        f"alt{prefix}ids": "alt_ids",
    }
    taken_roles = set(roles) - {"synonyms"}
    for column, key in enumerate(keys):
        role = prefixed_roles.get(key)
        if roles[column] is None and role not in taken_roles:
            roles[column] = role
