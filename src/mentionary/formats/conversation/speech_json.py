"""Conversations in one JSON object: WhisperX's segments, and Emory NLP's episodes."""

import math
from typing import Any

from mentionary.document import PERSON, Document, Entity, Mention
from mentionary.formats.base.json_values import expecting
from mentionary.formats.conversation.turns import Conversation
from mentionary.formats.documents.annotations import check_coverage
from mentionary.formats.documents.records import from_record, to_record

_NOBODY = (["#GENERAL#"], ["#OTHER#"])


def from_whisperx(content: Any, identifier: str) -> Document:
    """Read the segments of Whisper or WhisperX as one conversation.

    Args:
        content: The file's JSON object.
        identifier: The document's id.

    Raises:
        MentionaryError: A segment has no text, or a time that is no number.
    """
    with expecting("WhisperX JSON, with a text and times in each segment"):
        return _whisperx(content["segments"], identifier)


def from_emory(content: Any) -> list[Document]:
    """Read each scene in the JSON object of Emory NLP's Character Mining as a conversation.

    Raises:
        MentionaryError: A field is missing, or a token is not in its utterance.
    """
    with expecting("Emory JSON, with episodes, scenes and utterances"):
        episodes = content["episodes"]
        return [_emory_scene(scene) for episode in episodes for scene in episode["scenes"]]


def _whisperx(segments: Any, identifier: str) -> Document:
    conversation = Conversation()
    for segment in segments:
        speaker, times = segment.get("speaker"), (segment.get("start"), segment.get("end"))
        conversation.add(
            segment["text"].strip(),
            [] if speaker is None else [str(speaker)],
            *(None if time is None else _finite(time) for time in times),
        )
    return conversation.document(identifier)


def _finite(time: Any) -> float:
    if not math.isfinite(float(time)):
        raise ValueError(f"{time} is no time")
    return float(time)


def _emory_scene(scene: Any) -> Document:
    """The text is the untokenised transcript, and entities are named by their names."""
    conversation = Conversation()
    mentions = []
    for utterance in scene["utterances"]:
        transcript = utterance["transcript"].strip()
        base = conversation.add(transcript, [speaker.strip() for speaker in utterance["speakers"]])
        offset = 0
        for tokens, labels in zip(
            utterance["tokens"], utterance.get("character_entities", []), strict=False
        ):
            spans = []
            for token in tokens:
                if (start := transcript.find(token, offset)) < 0:
                    raise ValueError(f"{utterance['utterance_id']} lacks its token {token!r}")
                spans.append((base + start, base + (offset := start + len(token))))
            for first, stop, *names in labels:
                entities = [] if names in _NOBODY else [Entity(name, name) for name in names]
                mentions.append(
                    Mention(spans[first][0], spans[stop - 1][1], "", PERSON, entities=entities)
                )
    check_coverage(sum(abs(mention.end - mention.start) for mention in mentions))
    labelled = any("character_entities" in utterance for utterance in scene["utterances"])
    document = conversation.document(scene["scene_id"], mentions if labelled else None)
    return from_record(to_record(document))  # which checks the kinds and offsets
