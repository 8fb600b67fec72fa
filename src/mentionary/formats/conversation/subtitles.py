"""WebVTT, as Zoom and Teams write it, and SRT."""

import html
import re
from collections.abc import Iterator

from mentionary.document import Document
from mentionary.formats.base.lines import Lines
from mentionary.formats.conversation.turns import CLOCK, Cue, from_cues, is_label, seconds

_CLOCK = r"(?:\d{1,6}:)?\d{1,6}:\d{1,6}(?:[.,]\d+)?"
_TIMING = re.compile(rf"({_CLOCK})\s*-->\s*({_CLOCK})(?:\s.*)?")
_NO_CUE = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)\b")
_VOICE = re.compile(r"<v(?:\.\S+)?\s+([^<>]*)>")
_TAG = re.compile(rf"</?(?:[bciuv]|font|lang|ruby|rt)\b[^<>]*>|<{CLOCK}>|\{{\\[^{{}}]*\}}")
_LABELLED = re.compile(r"(?:\[([^\[\]]{1,100})\]|([^:]{1,100})):(?:\s+|$)(.*)")


def read_subtitles(lines: Lines) -> Iterator[Document]:
    """The file as one conversation. A cue without a label goes on with the speaker before it."""
    cues: list[Cue] = []
    for times, payload in _blocks(lines):
        for position, line in enumerate(
            re.sub(r"(?<=\S)\s*(?=<v[ .])", "\n", payload).splitlines()
        ):
            label, text = _labelled(line, may_open=position == 0)
            if label is None and position:
                cues[-1] = cues[-1]._replace(text=f"{cues[-1].text} {text}")
            else:
                previous = cues[-1].label if cues else ""
                cues.append(Cue(previous if label is None else label, text, *times))
    yield from_cues(cues, lines.name)


def _blocks(lines: Lines) -> Iterator[tuple[tuple[float, float], str]]:
    for numbered in lines.blocks():
        first_line, block = numbered[0][0], [line.strip() for _, line in numbered]
        timings = [(at, time) for at, line in enumerate(block) if (time := _TIMING.fullmatch(line))]
        if not (timings and timings[0][0] <= 1) and not _NO_CUE.match(block[0]):
            raise lines.error("expected a cue's times, as in 00:01.000 --> 00:04.000.", first_line)
        # Some writers leave out the blank line, so that a cue's number ends the one before.
        for (at, time), (end, _) in zip(timings, [*timings[1:], (None, None)], strict=False):
            stop = end - 1 if end and block[end - 1].isdecimal() else end
            yield (seconds(time[1]), seconds(time[2])), "\n".join(block[at + 1 : stop])


def _labelled(line: str, *, may_open: bool) -> tuple[str | None, str]:
    """A line's label and speech. The label is empty for a new but unknown speaker."""
    text = html.unescape(_TAG.sub("", line)).strip()
    if voice := _VOICE.search(line):
        return html.unescape(voice[1]).strip(), text
    speech = re.sub(r"^(?:[-–]|>>)\s*(?=\D)", "", text)
    if labelled := _LABELLED.fullmatch(speech):
        label = (labelled[1] or labelled[2]).strip()
        if is_label(label) and (may_open or label.istitle() or label.isupper()):
            return label, labelled[3]
    return ("" if speech != text else None), speech
