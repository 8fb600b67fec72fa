"""Conversations in one JSON object: WhisperX's segments, and Emory NLP's episodes."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from mentionary.document import PERSON, Document, Entity, Mention
from mentionary.formats.conversation import Conversation
from mentionary.formats.lines import Lines

_NOBODY = (["#GENERAL#"], ["#OTHER#"])


def read_json(lines: Lines) -> Iterator[Document]:
    """WhisperX or Emory JSON, told apart by their keys."""
    try:
        content = json.loads(lines.rest())
    except json.JSONDecodeError as error:
        raise lines.error(
            f"not JSON ({error.msg}). For one record a line, use --format jsonl.", error.lineno
        ) from error
    except (ValueError, RecursionError) as error:
        raise lines.error("the JSON is too large or nested too deeply.", 1) from error
    keys = content.keys() if isinstance(content, dict) else ()
    if "segments" in keys:
        with _expecting(lines, "WhisperX JSON, with a text and times in each segment"):
            yield _whisperx(content["segments"], lines.name)
    elif "episodes" in keys:
        with _expecting(lines, "Emory JSON, with episodes, scenes and utterances"):
            for episode in content["episodes"]:
                yield from map(_emory_scene, episode["scenes"])
    else:
        raise lines.error(
            'expected "segments" (WhisperX) or "episodes" (Emory). '
            "For records, write one on each line and use --format jsonl.",
            1,
        )


@contextmanager
def _expecting(lines: Lines, what: str) -> Iterator[None]:
    try:
        yield
    except (KeyError, IndexError, TypeError, ValueError, AttributeError) as error:
        problem = f"{error} is missing" if isinstance(error, KeyError) else error
        raise lines.error(f"expected {what}, but {problem}.", 1) from error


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
    labelled = any("character_entities" in utterance for utterance in scene["utterances"])
    return conversation.document(scene["scene_id"], mentions if labelled else None)
