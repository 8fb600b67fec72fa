"""The names of firms: their legal forms, and the shorter names that people use for them."""

import re
from functools import cache
from itertools import chain

from cleanco.termdata import terms_by_country, terms_by_type

from mentionary.text.rewording import FUNCTION_WORDS

_MOST_WORDS = 5  # of a legal form, as in "GmbH & Co. KG"
_SHARE_CLASS = re.compile(
    r"[\s,-]+\(?(?:Class|Cl|Series)\.? [A-Z]\b.*|\s\([^()]*\)$", re.IGNORECASE
)
_MOVED_ARTICLE = re.compile(r"(?:\s*\(The\)|,\s*The)$", re.IGNORECASE)
_MOVED_FIRST_NAME = re.compile(r"(\w+) \(([^()]+)\)(?= )")  # "Lilly (Eli) & Co."
_BEFORE_A_FORM = re.compile(r"(?:,|\s&|\sand)?\s*$", re.IGNORECASE)
_DOMAIN = re.compile(r"(?<=\w\w)\.com$", re.IGNORECASE)
# A name that is no firm's has other names only if it starts or ends so.
TELLING_STARTS = ("The ", "THE ")
TELLING_ENDS = ("The", "THE", "The)", "THE)", "the)", ".com", ".COM")
_ABBREVIATIONS = {
    "corporation": "Corp.",
    "incorporated": "Inc.",
    "limited": "Ltd.",
    "company": "Co.",
    "companies": "Cos.",
}
_FULL_FORMS = {short.lower().rstrip("."): full.title() for full, short in _ABBREVIATIONS.items()}
_OTHER_SPELLING = _ABBREVIATIONS | _FULL_FORMS
_UNMISTAKABLE = frozenset("ag gmbh llc llp plc".split()) | _OTHER_SPELLING.keys()


def split_legal_form(name: str) -> tuple[str, str]:
    """A `name` without its last legal form, and that form. Without one, the name and ""."""
    words = name.split(" ")
    for cut in range(max(len(words) - _MOST_WORDS, 1), len(words)):  # the longest form first
        form = " ".join(words[cut:])
        if _letters(form) in _legal_forms():
            return _BEFORE_A_FORM.sub("", " ".join(words[:cut])), form
    return name, ""


def firm_name(name: str) -> str:
    """A `name` out of a catalogue's form: "Eli Lilly & Co." for "Lilly (Eli) & Co. Class A"."""
    name = _MOVED_ARTICLE.sub("", name)
    without_class = _SHARE_CLASS.sub("", name)
    _, form = split_legal_form(without_class)
    if not form:
        return name
    return _MOVED_FIRST_NAME.sub(r"\2 \1", without_class, count=1)


def legal_form(name: str) -> str:
    """The legal form that a `name` ends in, as written, or ""."""
    _, form = split_legal_form(firm_name(name))
    return form


def is_unmistakable(form: str) -> bool:
    """Whether a legal `form` can be nothing else. The "SE" of "iPhone SE" can."""
    return form.count(".") > 1 or not _UNMISTAKABLE.isdisjoint(_letters(form).split())


def other_names(name: str, *, is_firm: bool) -> list[str]:
    """The names that a text may use for a listed one, the fullest first.

    Args:
        name: As listed, such as "Amazon.com, Inc." or "Timber Depot (The)".
        is_firm: Whether what looks like a legal form is one.

    Returns:
        The name without its article, its legal forms and its ".com", and with a legal form that is
        spelled otherwise.
    """
    names = _with_fewer_legal_forms(name) if is_firm else [_MOVED_ARTICLE.sub("", name)]
    names.append(_DOMAIN.sub("", names[-1]))
    for spelling in names.copy():
        article, _, rest = spelling.partition(" ")
        if article in ("The", "THE") and (is_firm or " " in rest):  # but "The Who" is not "Who"
            names.append(rest)
    return [other for other in dict.fromkeys(names) if other != name and _is_a_name(other)]


def _with_fewer_legal_forms(name: str) -> list[str]:
    """A firm's name as it loses each legal form in turn, and with each in its other spelling."""
    names = [firm_name(name)]
    while len(names) <= _MOST_WORDS:
        base, form = split_legal_form(names[-1])
        if not form:
            break
        opening, _, last_word = names[-1].rpartition(" ")
        other_spelling = _OTHER_SPELLING.get(_letters(last_word))
        if other_spelling:
            names.append(f"{opening} {other_spelling}")
        names.append(base)
    return names


def _is_a_name(text: str) -> bool:
    """Whether what is left of a name can stand for it. What is left of "The Limited" cannot."""
    letters = _letters(text)
    return len(text) > 1 and letters not in FUNCTION_WORDS and letters not in _UNMISTAKABLE


def _letters(form: str) -> str:
    return form.replace(".", "").replace(",", "").casefold().strip()


@cache
def _legal_forms() -> frozenset[str]:
    """cleanco's list. Its `basename` is not used, as it strips all of a name such as "Co Ltd"."""
    forms = chain(*terms_by_type.values(), *terms_by_country.values(), _OTHER_SPELLING)
    return frozenset(map(_letters, forms))
