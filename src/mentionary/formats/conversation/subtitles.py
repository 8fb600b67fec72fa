"""WebVTT, as Zoom, Teams and YouTube write it, and SubRip (SRT)."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from mentionary.document import Document
from mentionary.formats.base.lines import Block, Lines
from mentionary.formats.base.notes import Findings
from mentionary.formats.conversation.directions import is_direction_line
from mentionary.formats.conversation.labels import MAX_LABEL, LabelKind, TurnOpening, classify
from mentionary.formats.conversation.turns import (
    INVISIBLE,
    SENTENCE_END,
    Cue,
    from_cues,
    seconds,
)

_CLOCK = r"(?:\d{1,6}:)?\d{1,6}:\d{1,6}(?:[.,]\d{1,9})?"
_TIMING = re.compile(rf"({_CLOCK})\s*+-->\s*+({_CLOCK})(?:\s.*)?")
_BROKEN_TIMING = re.compile(r"\d[\d:.,]{4,20}\s{0,9}[-–—]{1,3}\s?>.*")
_NO_CUE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)?\s++([^<>]*+)>", re.IGNORECASE)
_CHANNEL = re.compile(r"^\((speaker \d)\)")  # as whisper.cpp writes a voice
_WORD_TIME = re.compile(rf"<{_CLOCK}>")
_LINE_BREAK = re.compile(r"\\N|<br ?/?>", re.IGNORECASE)
_MARKUP = re.compile(
    rf"""  <r[tp]\b[^<>]*+> [^<]*+                 # a pronunciation above the text
         | </?(?:[bcisuv]|em|strong|ruby|r[tp]) (?:\.[^\s<>]*+)? \s*+>
         | </?(?:font|lang|span|v)\b [^<>]*+>
         | <{_CLOCK}>
         | \{{ (?:\\[^{{}}]*+ | /?[bisu] | [ycfs]:[^{{}}]*+) \}}
    """,
    re.VERBOSE | re.IGNORECASE,
)
_CHARACTER = re.compile(r"&#?\w{1,32};")
_NEW_SPEAKER = re.compile(r"(?:[-–—]|>>+)\s*+(?=\D)")
_LABELLED = re.compile(
    rf"(?:\[(?P<bracketed>[^\[\]]{{1,100}})\]|(?P<bare>[^:]{{1,{MAX_LABEL}}})):(?:\s+|$)(?P<text>.*)"
)
_ROLLING_LINES = 4  # the most that stay on screen
_FIRST_CAPTIONS = 9  # in which times for single words are looked for
_NO_TIMES = "expected a cue's times, as in 00:01.000 --> 00:04.000."


class _Caption(NamedTuple):
    """A cue as the file has it: its times, and its lines with their markup."""

    start_time: float
    end_time: float
    lines: list[str]


class _Piece(NamedTuple):
    """A line of a caption, or the part of it that one voice speaks.

    Attributes:
        text: Its words, without markup.
        caption: The caption that it is part of.
        voice: The name in the last voice tag before it in that caption, or None.
        is_first: Whether it opens the caption.
    """

    text: str
    caption: _Caption
    voice: str | None
    is_first: bool


def read_subtitles(lines: Lines) -> Iterator[Document]:
    """Read a WebVTT or SubRip file as one conversation.

    A voice (`<v Ines>`) lasts for its cue, or to the end of a sentence that runs on into the next.
    A typed label (`Ines:`) lasts until another, or until a dash marks a new speaker.

    Args:
        lines: The file.

    Raises:
        MentionaryError: A cue has no times, or malformed ones.
    """
    captions = _captions(lines)
    is_rolling = _is_rolling(captions)
    if is_rolling:
        captions = _without_repeats(captions, lines.found)
    pieces: list[_Piece] = []
    for caption in captions:
        pieces += _pieces(caption)
    yield from_cues(_cues(pieces, is_rolling, lines.found), lines.name, lines.found)


def _captions(lines: Lines) -> list[_Caption]:
    """A file's captions. Blank lines may be missing between them, or stand inside one."""
    captions: list[_Caption] = []
    lone_number_at = None  # the line of a cue's number that a blank line parts from its times
    for block in lines.blocks():
        first_number, first_text = block[0][0], block[0][1].strip()
        has_times = any(_TIMING.fullmatch(text.strip()) for _, text in block)
        if not has_times and _NO_CUE.match(first_text):
            continue
        if lone_number_at and not _TIMING.fullmatch(first_text):
            break
        if len(block) == 1 and first_text.isdecimal():
            lone_number_at = first_number
            continue
        lone_number_at = None
        # Only where a cue's times are due is "10:00 -> 12:00" no speech.
        needs_times = not captions or first_text.isdecimal() or _BROKEN_TIMING.match(first_text)
        if needs_times and not has_times:
            raise lines.error(_NO_TIMES, first_number)
        _add_block(block, captions, lines)
    if lone_number_at:
        raise lines.error(_NO_TIMES, lone_number_at)
    return captions


def _add_block(block: Block, captions: list[_Caption], lines: Lines) -> None:
    """Start a caption at each line of times in a block, and add other lines to the last one."""
    texts = [text.strip() for _, text in block]
    timings = [_TIMING.fullmatch(text) for text in texts]
    for position, (text, timing) in enumerate(zip(texts, timings, strict=True)):
        follows_number = position > 0 and texts[position - 1].isdecimal()
        precedes_times = position + 1 < len(texts) and timings[position + 1]
        is_identifier = precedes_times and (position == 0 or text.isdecimal())
        if timing:
            captions.append(_Caption(seconds(timing[1]), seconds(timing[2]), []))
        elif follows_number and _BROKEN_TIMING.match(text):
            raise lines.error(_NO_TIMES, block[position][0])
        elif captions and not is_identifier:
            captions[-1].lines.append(text)


def _plain(line: str) -> str:
    """A line without markup. A character reference needs its semicolon, unlike in "a&copy=b"."""
    text = _MARKUP.sub("", line)
    text = _CHARACTER.sub(lambda reference: html.unescape(reference[0]), text)
    return " ".join(text.translate(INVISIBLE).replace("\\h", " ").split())


def _is_rolling(captions: Sequence[_Caption]) -> bool:
    """Whether most cues start with a line of the cue before, as the text scrolls up."""
    pairs = list(pairwise(caption for caption in captions if caption.lines))
    repeating = [second for first, second in pairs if _repeated(first, second)]
    if not pairs or 2 * len(repeating) < len(pairs):
        return False
    scrolls = any(len(caption.lines) > 1 for caption in repeating)
    opening = "\n".join("\n".join(caption.lines) for caption in captions[:_FIRST_CAPTIONS])
    return scrolls or bool(_WORD_TIME.search(opening))


def _repeated(first: _Caption, second: _Caption) -> int:
    """How many of the last lines of one cue open the next. A line with word times is new."""
    old = [_plain(line) for line in first.lines[-_ROLLING_LINES:]]
    new = []
    for line in second.lines[:_ROLLING_LINES]:
        if _WORD_TIME.search(line):
            break
        new.append(_plain(line))
    for count in range(len(old), 0, -1):
        if new[:count] == old[-count:]:
            return count
    return 0


def _without_repeats(captions: Sequence[_Caption], found: Findings) -> list[_Caption]:
    kept = list(captions[:1])
    for first, second in pairwise(captions):
        repeated = _repeated(first, second)
        found.skip("repeat| of a rolling line", repeated)
        kept.append(second._replace(lines=second.lines[repeated:]))
    return kept


def _pieces(caption: _Caption) -> Iterator[_Piece]:
    voice = None
    is_first = True
    for line in _LINE_BREAK.split("\\N".join(caption.lines)):
        with_voice_tags = _CHANNEL.sub(r"<v \1>", line)
        # Splitting gives speech and the names of voices by turns.
        for position, part in enumerate(_VOICE.split(with_voice_tags)):
            text = _plain(part)
            if position % 2:
                voice = text or None
            elif text:
                yield _Piece(text, caption, voice, is_first)
                is_first = False


def _typed_labels(pieces: Sequence[_Piece], found: Findings) -> dict[int, TurnOpening]:
    """The pieces that open with a speaker's label, by position."""
    candidates = {}
    for position, piece in enumerate(pieces):
        dash = _NEW_SPEAKER.match(piece.text)
        typed = _LABELLED.fullmatch(piece.text, dash.end() if dash else 0)
        if typed and not piece.voice:
            label = (typed["bracketed"] or typed["bare"]).strip()
            if piece.is_first or label.istitle() or label.isupper():
                candidates[position] = TurnOpening(label, typed["text"])
    kinds = classify(list(candidates.values()))
    if len(candidates) == 1 and len(pieces) > 1:
        [only] = candidates.values()
        if only.speech[:1].islower() and only.label.istitle():
            kinds = [LabelKind.SPEECH]  # one colon in a whole file is mostly a sentence's

    labels = {}
    passed_over = []
    for (position, candidate), kind in zip(candidates.items(), kinds, strict=True):
        if kind is LabelKind.SPEAKER:
            labels[position] = candidate
        else:
            passed_over.append(candidate.label)
    found.name("label| kept as text", passed_over)
    return labels


def _cues(pieces: Sequence[_Piece], is_rolling: bool, found: Findings) -> list[Cue]:
    """The lines of a caption make one cue, unless the speaker changes between them."""
    labels = _typed_labels(pieces, found)
    cues: list[tuple[Cue, list[str]]] = []  # each with the lines of its text
    speaker = ""
    is_from_voice_tag = False  # whether the speaker is, and not from a typed label
    opens_with_dash = False  # whether the present caption does
    previous_text = ""
    for position, piece in enumerate(pieces):
        text = piece.text
        is_mid_sentence = bool(previous_text) and not SENTENCE_END.search(previous_text[-2:])
        dash = _NEW_SPEAKER.match(text)
        # Within a sentence, a dash at the start of a later line may be mere punctuation.
        is_punctuation = is_mid_sentence and not (
            piece.is_first or opens_with_dash or text[0] == ">"
        )
        is_new_speaker = True
        if piece.voice:
            is_new_speaker = piece.voice != speaker
            speaker = piece.voice
        elif position in labels:
            speaker = labels[position].label
            text = labels[position].speech
        elif dash and not is_punctuation:
            speaker = ""
            text = text[dash.end() :]
        elif is_from_voice_tag and not (is_mid_sentence or text[0].islower()):
            speaker = ""
        else:
            is_new_speaker = False
        if piece.voice or is_new_speaker:
            is_from_voice_tag = bool(piece.voice)
        if piece.is_first:
            opens_with_dash = bool(dash)

        if piece.is_first or is_new_speaker:
            continues = is_rolling and is_mid_sentence and not is_new_speaker
            times = piece.caption.start_time, piece.caption.end_time
            cues.append((Cue(speaker, "", *times, continues), []))
        cues[-1][1].append(text)
        previous_text = text
    return [_with_text(cue, " ".join(parts)) for cue, parts in cues]


def _with_text(cue: Cue, text: str) -> Cue:
    return cue._replace(text=text, is_direction=not cue.label and is_direction_line(text))
