"""From the tagger's word labels to people's names: their spans, and what may speak against one."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from mentionary.dialogue import english
from mentionary.dialogue.english import plain
from mentionary.dialogue.people.chooser import Features, log_odds, prefixed, state_features
from mentionary.dialogue.people.tagger import Category, Gazetteer, Role, Tag, TaggerOutput
from mentionary.text.words import Words
from mentionary.utils.vectors import Floats

Span = tuple[int, int]  # the first word, and the word after the last
CONJUNCTIONS = ("and", "or")
_TITLES = {*english.TITLES, *english.HONORIFICS}
_SURELY_A_NAME = 0.8  # of a person or of a thing
_DOUBT = 0.25  # a score this near to a half is doubtful
_ODDS_OF_A_SECOND_WORD = 9  # against the tagger, that a capital after a lone name goes on with it
_WORDS_TO_PRONOUN = 12  # after a name, in which a "he" or an "it" may take it up


def name_scores(reading: TaggerOutput) -> Floats:
    """(words,): how likely each word is to be part of a person's name.

    A word that is never in lower case leans to what it is elsewhere in the text, and a doubtful
    name leans to the name that it is coordinated with.
    """
    forms = reading.words.forms
    scores = reading.chance(Tag.NAME, Tag.NAME_REST)
    places = defaultdict(list)
    for index, form in enumerate(forms):
        places[form].append(index)
    for form, indices in places.items():
        if len(indices) > 1 and form.istitle() and form.lower() not in places:
            scores[indices] = (scores[indices] + scores[indices].mean()) / 2

    is_name = reading.chance(Tag.NAME, Tag.NAME_REST, Tag.THING_NAME) > _SURELY_A_NAME
    for conjunction in CONJUNCTIONS:
        for index in places[conjunction]:
            pair = [index - 1, index + 1]
            if 0 < index < len(forms) - 1 and is_name[pair].all():
                is_doubtful = np.abs(scores[pair] - 0.5) < _DOUBT
                scores[pair] = np.where(is_doubtful, scores[pair].mean(), scores[pair])
    return scores


def join_names(reading: TaggerOutput, indices: Sequence[int], gazetteer: Gazetteer) -> list[Span]:
    """The spans of names. Titles before a name and letters after it, such as "MP", are left out.

    Args:
        reading: The tagged document.
        indices: The words of one turn that are parts of people's names, in order.
        gazetteer: Common names, by which two full names in a row are told apart.
    """
    words = reading.words
    spans: list[Span] = []
    for index in indices:
        if spans and is_title(words, spans[-1][1] - 1, {index}):
            spans.pop()
        if not spans or not _continues(reading, spans[-1], index):
            spans.append((index, index + 1))
        elif not _is_letters(words, spans[-1], index):
            spans[-1] = spans[-1][0], index + 1
    names = []
    for span in spans:
        names.extend(_split_full_names(words, span, gazetteer))
    return names


def is_title(words: Words, index: int, name_starts: set[int]) -> bool:
    """Whether the word at an index is a title, such as "Dr.", before one of `name_starts`."""
    word = plain(words.forms[index])
    has_full_stop = len(word) <= 4 and words.text.startswith(".", words.ends[index])
    return word in _TITLES and index + 1 + has_full_stop in name_starts


def without_affiliations(words: Words, names: Sequence[Span]) -> list[Span]:
    """The names that are not the firm of the person before: "Ada Voss of Morgan Keene".

    "with" joins two people as often, so it counts only as in "a question from X with Y".
    """
    kept = list(names[:1])
    for (start, stop), name in pairwise(names):
        joiner = words.forms[stop] if name[0] == stop + 1 else ""
        is_introduced = words.forms[start - 1] in ("from", "of")
        is_firm = joiner in ("of", "at", "from") or (joiner == "with" and is_introduced)
        are_full_names = stop - start > 1 and name[1] - name[0] > 1
        if not (is_firm and are_full_names):
            kept.append(name)
    return kept


def is_plainly_personal(words: Words, span: Span, gazetteer: Gazetteer) -> bool:
    """Whether a name has a title before it, or starts with a common first name."""
    start, _ = span
    has_title = any(is_title(words, at, {start}) for at in range(max(start - 2, 0), start))
    return has_title or plain(words.forms[start]) in gazetteer.first_names


def name_features(reading: TaggerOutput, span: Span, gazetteer: Gazetteer) -> Features:
    """What tells a person's name from a firm's, and from a capitalised word such as "Former".

    Args:
        reading: The tagged document.
        span: The words that the tagger takes for a person's name.
        gazetteer: Common names.
    """
    start, stop = span
    last = stop - 1
    forms = reading.words.forms
    following = [plain(form) for form in forms[stop : stop + _WORDS_TO_PRONOUN]]
    pronouns = [word for word in following if word in (*english.THIRD_SINGULAR, "it", "its")]
    is_first_name = plain(forms[start]) in gazetteer.first_names
    is_surname = plain(forms[last]) in gazetteer.surnames
    is_unknown = not (is_first_name or is_surname)
    features = {
        "bias": 1.0,
        "name": log_odds(reading.of(last, Tag.NAME, Tag.NAME_REST)),
        "person": log_odds(min(reading.of(at, Category.PERSON) for at in range(start, stop))),
        "organisation": reading.of(last, Category.ORGANIZATION),
        "modifier": reading.of(last, Role.MODIFIER),
        "first name": float(is_first_name),
        "surname": float(is_surname),
        "several words": float(stop - start > 1),
        "unknown, opens the text": float(is_unknown and start == 0),
        "then he or she": float(bool(pronouns) and pronouns[0] in english.THIRD_SINGULAR),
        "then it": float(bool(pronouns) and pronouns[0] not in english.THIRD_SINGULAR),
        f"before {''.join(following[:1])}": 1.0,
    }
    features.update(state_features(reading.states[last]))
    if following:
        features.update(prefixed("next", state_features(reading.states[stop])))
    return features


def _continues(reading: TaggerOutput, span: Span, index: int) -> bool:
    """Whether the word at an index goes on with the name before it, and does not start another."""
    words = reading.words
    start, stop = span
    previous = words.forms[stop - 1]
    between = words.text[words.ends[stop - 1] : words.starts[index]]
    if between in ("-", "'", "’"):
        return not words.forms[index].startswith(previous)  # a stutter: "R-Ruth"
    follows_an_initial = len(previous) == 1 and between.strip(" ") == "."
    if between.strip(" ") and not follows_an_initial:
        return False
    is_complete = stop - start > 1 or words.forms[index].islower()
    odds = 1 if is_complete else _ODDS_OF_A_SECOND_WORD
    return reading.of(index, Tag.NAME) <= odds * reading.of(index, Tag.NAME_REST)


def _is_letters(words: Words, span: Span, index: int) -> bool:
    """Whether the word at an index is letters after a full name, such as "MP", and not "III"."""
    start, stop = span
    form = words.forms[index]
    is_capitals = form.isupper() and len(form) > 1 and bool(form.strip("IV"))
    return is_capitals and stop - start > 1 and words.forms[stop - 1].istitle()


def _split_full_names(words: Words, span: Span, gazetteer: Gazetteer) -> list[Span]:
    """Part "Bruno Keller Marta Voss", which is how a list reads once its lines are joined."""
    start, stop = span
    forms = words.forms[start:stop]
    is_first_name = [plain(form) in gazetteer.first_names for form in forms]
    is_in_pairs = len(forms) >= 4 and len(forms) % 2 == 0 and all(map(str.isalpha, forms))
    if is_in_pairs and all(is_first_name[2::2]) and not all(is_first_name[1::2]):
        return [(at, at + 2) for at in range(start, stop, 2)]
    return [span]
