"""Transcripts inside other input: a record's text, a table's cell, or a document with no turns."""

import re
from collections import Counter
from dataclasses import replace

from mentionary.document import Document, Turn
from mentionary.formats.base.notes import Findings
from mentionary.formats.conversation.labels import names_a_person
from mentionary.formats.conversation.transcript import parse_transcript

_I_OR_YOU = re.compile(r"\b(?:i|me|my|you|your|u)\b", re.IGNORECASE)


def with_turns(document: Document, found: Findings | None = None) -> Document:
    """Read a document's text as a transcript, if it is one.

    Args:
        document: A document of any origin. One that has turns or mentions is returned as it is,
            since their offsets count in its present text.
        found: Collects the layout for the note on how the input was read.

    Returns:
        The conversation with the document's id and fields, or else the document itself.
    """
    if document.turns or document.labelled:
        return document
    layout = Findings()
    conversation = parse_transcript(document.text, document.id, layout)
    if not _is_conversation(conversation):
        return document
    if found:
        found.add(layout)
    # The span of each text column counted the labels too, and so no longer holds.
    fields = {name: value for name, value in document.meta.items() if name != "text_columns"}
    return replace(conversation, meta=fields | conversation.meta)


def as_prose(document: Document) -> Document:
    """Protect a document from `with_turns`, where the user said that it is plain text.

    Args:
        document: A document with no turns.

    Returns:
        The document. If it looks like a transcript, it gets a single turn with no speaker.
    """
    if with_turns(document) is document:
        return document
    return replace(document, turns=[Turn(0, len(document.text), [])])


def _is_conversation(parsed: Document) -> bool:
    """Whether the labels of a parsed text are speakers.

    A cell may as well hold a headline ("Norvik: profits fall") or a form ("Battery: good"), whose
    labels must stay in the text. So most of the text must be spoken, and it must show two of four
    signs of talk.
    """
    spoken = [turn for turn in parsed.turns if turn.speakers]
    spoken_length = sum(turn.end - turn.start for turn in spoken)
    if not spoken or 2 * spoken_length < len(parsed.text):
        return False
    turn_counts: Counter[str] = Counter()
    for turn in spoken:
        turn_counts.update(turn.speakers)
    has_several_speakers = len(turn_counts) > 1
    has_returning_speaker = max(turn_counts.values()) > 1
    has_personal_label = any(names_a_person(label) for label in turn_counts)
    has_i_or_you = bool(_I_OR_YOU.search(parsed.text))
    return sum([has_several_speakers, has_returning_speaker, has_personal_label, has_i_or_you]) >= 2
