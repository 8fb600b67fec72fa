"""What a speaker's label tells of who they are: only a role, an account's handle, or a name."""

import re

from mentionary.dialogue import english
from mentionary.dialogue.names import Name, parse_label
from mentionary.formats.conversation import label_words

_ROLES = frozenset([*english.ROLES, *label_words.ROLES, "spk", "spkr"])
_FILLERS = label_words.PREPOSITIONS | {"the", "and"}
_HANDLE_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")  # "Help" and "Desk" in "HelpDesk"
_CODE = re.compile(r"[A-Z]*[-_]?\d+|[a-z]{1,2}[-_]?\d{1,3}")  # "S1", "INT_02", "p3"
_RUN_TOGETHER = re.compile(r"[A-Za-z][a-z]{2,}[A-Z][a-z]{2,}\w*")  # but not "McKay"


def is_handle(name: str) -> bool:
    """Whether the `name` in a label is an account's, such as "jo_k88" or "HelpDesk"."""
    if " " in name or _CODE.fullmatch(name):
        return False
    if not any(character.isdigit() for character in name):
        return bool(_RUN_TOGETHER.fullmatch(name)) and not _is_only_roles(name, english.ROLES)
    return not _is_only_roles(name, _ROLES)


def is_role(name: str) -> bool:
    """Whether the `name` in a label says only what a speaker does, as "Agent" or "Speaker 2"."""
    if is_handle(name):
        return False
    words = Name.parse(name).words
    if not words or len(name) == 1 or any(character.isdigit() for character in name):
        return True
    return words[0] == "speaker" or words[-1] in english.ROLES or _is_only_roles(name, _ROLES)


def is_distinctive(name: str) -> bool:
    """Whether a `name` picks out one person in any conversation: a full name or a handle."""
    name = parse_label(name).name
    if is_handle(name):
        return True
    parsed = Name.parse(name)
    if parsed.owner or is_role(name):
        return False
    personal_words = []
    for part in name.split():
        is_general = label_words.is_among(part, _ROLES) or english.plain(part) in _FILLERS
        if not is_general:
            personal_words.append(part)
    return len(personal_words) > 1


def handles_of(label: str) -> set[str]:
    """The handles that may mean the speaker with a `label`, as `handle_key` gives them.

    They are the label itself, a handle in brackets, and for "Ada Voss" such forms as "avoss".
    """
    parsed = parse_label(label)
    handles = {handle_key(parsed.name)}
    for bracketed in re.findall(r"[(\[]@?(\S+)[)\]]", label):
        if bracketed.islower() or is_handle(bracketed):
            handles.add(handle_key(bracketed))
    words = Name.parse(parsed.name).words
    if len(words) > 1 and not is_role(parsed.name) and not is_handle(parsed.name):
        first, last = words[0], words[-1]
        handles |= {first + last, last + first, first[0] + last, first + last[0]}
    return handles


def handle_key(handle: str) -> str:
    """A `handle` without case, accents and punctuation: "adavoss" for "Ada.Voss"."""
    parsed = Name.parse(handle)
    return "".join([parsed.title, *parsed.words])


def _is_only_roles(name: str, roles: frozenset[str] | set[str]) -> bool:
    words = _HANDLE_WORD.findall(name)
    return bool(words) and all(word.lower() in roles for word in words)
