"""Conversations in one JSON object: the segments of speech recognisers, and Emory's episodes."""

import math
from collections.abc import Iterator
from typing import Any

from mentionary.document import PERSON, Document, Entity, Mention
from mentionary.formats.base.json_values import expecting
from mentionary.formats.base.lines import Lines
from mentionary.formats.conversation.turns import SENTENCE_END, Conversation
from mentionary.formats.documents.annotations import check_coverage
from mentionary.formats.documents.records import from_record, to_record

_NOBODY = (["#GENERAL#"], ["#OTHER#"])
# The field that lists the segments, the tool that writes it, and a segment's field for its time.
_RECOGNISERS = {
    "segments": ("WhisperX", "start"),
    "transcription": ("whisper.cpp", "offsets"),
    "speakers": ("insanely-fast-whisper", "timestamp"),
    "chunks": ("insanely-fast-whisper", "timestamp"),
}


def from_recogniser(content: dict[str, Any], lines: Lines) -> Document | None:
    """Read the segments of Whisper or one of its relatives as one conversation.

    Args:
        content: A JSON object.
        lines: Its file, which is told the tool.

    Returns:
        The conversation, or None if no such tool wrote the object.

    Raises:
        MentionaryError: A segment has no text, or a time that is no number.
    """
    for field, (tool, time_field) in _RECOGNISERS.items():
        segments = content.get(field)
        if not isinstance(segments, list):
            continue
        is_timed = segments and isinstance(segments[0], dict) and time_field in segments[0]
        # A record may have a field of that name too, but then it has a text.
        is_no_record = field in ("segments", "transcription") and "text" not in content
        if is_timed or is_no_record:
            lines.kind = tool
            with expecting(f"{tool} JSON, with a text and times in each segment"):
                return _joined(segments).document(str(content.get("id", lines.name)))
    return None


def from_emory(content: Any) -> list[Document]:
    """Read each scene in the JSON object of Emory NLP's Character Mining as a conversation.

    Args:
        content: The object, which has "episodes".

    Raises:
        MentionaryError: A field is missing, or a token is not in its utterance.
    """
    scenes: list[Document] = []
    with expecting("Emory JSON, with episodes, scenes and utterances"):
        for episode in content["episodes"]:
            scenes += map(_emory_scene, episode["scenes"])
    return scenes


def _joined(segments: Any) -> Conversation:
    """A recogniser's segments as turns. Without speakers, each sentence's segments are one."""
    conversation = Conversation()
    is_mid_sentence = False
    for segment in segments:
        text = segment["text"].strip()
        speaker = segment.get("speaker")
        speakers = [] if speaker in (None, "?") else [str(speaker)]
        start, end = _times(segment)
        conversation.add(text, speakers, start, end, continues=is_mid_sentence)
        is_mid_sentence = not (SENTENCE_END.search(text[-2:]) or segment.get("speaker_turn_next"))
    return conversation


def _times(segment: Any) -> tuple[float | None, float | None]:
    """When a segment starts and ends, in seconds."""
    if "offsets" in segment:
        start, end = segment["offsets"]["from"] / 1000, segment["offsets"]["to"] / 1000
    else:
        start, end = segment.get("timestamp") or (segment.get("start"), segment.get("end"))
    return _checked_time(start), _checked_time(end)


def _checked_time(time: Any) -> float | None:
    if time is None:
        return None
    if not math.isfinite(float(time)):
        raise ValueError(f"{time} is no time")
    return float(time)


def _emory_scene(scene: Any) -> Document:
    """A scene as a document, whose text is untokenised and whose entities' ids are their names."""
    conversation = Conversation()
    mentions: list[Mention] = []
    for utterance in scene["utterances"]:
        speakers = [speaker.strip() for speaker in utterance["speakers"]]
        offset = conversation.add(utterance["transcript"].strip(), speakers)
        mentions += _emory_mentions(utterance, offset)
    check_coverage(sum(abs(mention.end - mention.start) for mention in mentions))
    is_labelled = any("character_entities" in utterance for utterance in scene["utterances"])
    document = conversation.document(scene["scene_id"], mentions if is_labelled else None)
    return from_record(to_record(document))  # which checks the kinds and offsets


def _emory_mentions(utterance: Any, offset: int) -> Iterator[Mention]:
    """The mentions of an utterance that starts at an offset of its scene's text."""
    transcript = utterance["transcript"].strip()
    sentences = zip(utterance["tokens"], utterance.get("character_entities", []), strict=False)
    end = 0
    for tokens, labels in sentences:
        starts = []
        ends = []
        for token in tokens:
            start = transcript.find(token, end)
            if start < 0:
                raise ValueError(f"{utterance['utterance_id']} lacks its token {token!r}")
            end = start + len(token)
            starts.append(offset + start)
            ends.append(offset + end)
        for first, stop, *names in labels:
            entities = [] if names in _NOBODY else [Entity(name, name) for name in names]
            yield Mention(starts[first], ends[stop - 1], "", PERSON, entities=entities)
