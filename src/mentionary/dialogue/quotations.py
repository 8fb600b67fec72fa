"""Direct speech within a turn, where "I" is not the speaker: the verbs that introduce it."""

from mentionary.dialogue import english
from mentionary.dialogue.scene import Reference, Scene

_LONGEST_UNMARKED = 100  # words of direct speech that has no quotation marks
_LONGEST_TAG = 4  # words, as in: said Dr Greta Lind
_WORDS_FROM_VERB_TO_MARK = 3  # as in: told me, "
_FORMS_OF_BE = ("was", "were", "is", "'s", "'m", "'re")
_NOT_REPORTING = frozenset(["as", "like", "that", "what"])  # "as you said,", "that said,"


def verb_of_saying(scene: Scene, reference: Reference) -> int | None:
    """Find the verb that opens the direct speech around a reference: `said, "…` or `was like, "…`.

    Speech recognisers write no quotation marks, so a comma after the verb opens a quotation too.

    Args:
        scene: The conversation.
        reference: One of its references.

    Returns:
        The index of the verb, or None if there is none.
    """
    quotation = scene.quotation_at(reference.start)
    if quotation:
        opens_sentence = scene.form(quotation.start - 1, reference.turn) in (".", "!", "?")
        if opens_sentence and tag_after(scene, reference):
            return None  # the verb before it belongs to an earlier quotation
        places = [quotation.start - step for step in range(1, _WORDS_FROM_VERB_TO_MARK + 1)]
    else:
        sentence = scene.sentences[reference.sentence]
        earliest = max(sentence.start, reference.start - _LONGEST_UNMARKED)
        backwards = range(reference.start - 1, earliest, -1)
        places = [index - 1 for index in backwards if scene.forms[index] in (",", ":")]
    for index in places:
        if _opens_speech(scene, index, reference.turn, has_marks=bool(quotation)):
            return index
    return None


def tag_after(scene: Scene, reference: Reference) -> range:
    """The words after a reference's quotation, if they say who spoke it: `…," said Greta`.

    Args:
        scene: The conversation.
        reference: One of its references.

    Returns:
        The indices of the words, or an empty range.
    """
    quotation = scene.quotation_at(reference.start)
    if not quotation or scene.forms[quotation.stop - 2] == ".":
        return range(0)
    stop = quotation.stop
    while stop < quotation.stop + _LONGEST_TAG:
        if scene.form(stop, reference.turn) in (",", ".") or scene.quotation_at(stop):
            break
        stop += 1
    tag = range(quotation.stop, stop)
    has_verb = any(scene.form(index, reference.turn) in english.SPEECH_VERBS for index in tag)
    return tag if has_verb else range(0)


def _opens_speech(scene: Scene, index: int, turn: int, *, has_marks: bool) -> bool:
    """Whether the word at an index is a verb of saying. Without quotation marks, few are."""
    word = scene.form(index, turn)
    before = [scene.form(at, turn) for at in range(index - 3, index)]
    if word == "like":
        return before[-1] in _FORMS_OF_BE and before[-2] != "it"
    if has_marks:
        return word in english.SPEECH_VERBS
    return word in ("said", "says") and _NOT_REPORTING.isdisjoint(before)
