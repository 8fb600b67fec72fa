"""The listed things that "they" may refer to: one with a plural name, or a firm or a venue."""

from bisect import bisect_left
from collections.abc import Iterator

import numpy as np

from mentionary.dialogue import english
from mentionary.dialogue.people.chooser import Features, Options
from mentionary.dialogue.people.tagger import Category, Role, Tag
from mentionary.dialogue.people.things.entries import category_of
from mentionary.dialogue.people.things.scene import ThingPhrase, ThingScene
from mentionary.dialogue.people.things.singular import ThingReference

_WORDS_BACK = 120  # in which a name is a candidate
_STAFFED = (Category.ORGANIZATION, Category.PLACE)  # what is called "they" after its people


def they_references(scene: ThingScene) -> Iterator[ThingReference]:
    """Each "they", "them" or "their" that comes soon after the name of a listed thing."""
    names = [phrase for phrase in scene.phrases if phrase.entry]
    stops = [name.stop for name in names]
    for at, form in enumerate(scene.forms):
        if form not in english.THIRD_PLURAL:
            continue
        recent = names[bisect_left(stops, at - _WORDS_BACK) : bisect_left(stops, at + 1)]
        options: Options = {None: {}}
        for name in recent:  # an entry's last name overwrites its earlier ones
            options[name.entry] = _features(scene, name, at) | {"last": float(name is recent[-1])}
        if recent:
            yield ThingReference(at, at + 1, options)


def _features(scene: ThingScene, name: ThingPhrase, pronoun: int) -> Features:
    """Whether the thing that `name` names can be a "they", and what competes for that word."""
    assert name.entry
    reading = scene.reading
    head = name.stop - 1
    category = category_of(name.entry)
    is_plural = english.looks_plural(scene.head(name))
    is_one_object = not is_plural and category not in (*_STAFFED, None)

    rivals = [at for at in range(name.stop, pronoun) if _is_plural_phrase(scene, at)]
    sentence = scene.sentence_of(pronoun)
    name_sentence = scene.sentence_of(head)
    before_name = range(max(name.start - 15, 0), name.start)
    rivals_before = [at for at in before_name if _is_plural_phrase(scene, at)]
    return {
        "bias": 1.0,
        "plural name": float(is_plural),
        "one object": float(is_one_object),
        "singular, tagged as staffed": (not is_plural) * reading.of(head, *_STAFFED),
        "subject": reading.of(head, Role.SUBJECT),
        "modifier": reading.of(head, Role.MODIFIER),
        "sentences apart": float(np.log1p(sentence - name_sentence)),
        "possessive": float(scene.forms[pronoun] == "their"),
        "pronoun tagged as people": reading.of(pronoun, Category.PERSON),
        "plurals between": float(np.log1p(len(rivals))),
        "plural just before": float(any(scene.sentence_of(at) >= sentence - 1 for at in rivals)),
        "plural in the sentence": float(any(scene.sentence_of(at) == sentence for at in rivals)),
        "plural before the name": float(
            any(scene.sentence_of(at) == name_sentence for at in rivals_before)
        ),
    }


def _is_plural_phrase(scene: ThingScene, at: int) -> bool:
    """Whether a word is a plural noun, or the "and" between two people's names."""
    reading = scene.reading
    if scene.forms[at] == "and" and 0 < at < len(scene.forms) - 1:
        return min(reading.of(side, Tag.NAME, Tag.NAME_REST) for side in (at - 1, at + 1)) > 0.5
    return reading.of(at, Tag.THINGS, Tag.PEOPLE) > 0.5
