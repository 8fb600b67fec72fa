"""Stage directions, such as "[laughs]", told from words that were spoken and put in brackets.

A bracket counts as a direction only if its words say so. "[Ruth Adler]" and "(antibiotics)" stay.
"""

import re

_BRACKET = re.compile(r"\[[^\[\]]{1,200}\]|\([^()]{1,200}\)")
_WORD = re.compile(r"[^\W\d_]+")
_CLOCK = re.compile(r"\d+:\d\d(?:[:.]\d+)*")
_NEVER_SPOKEN = re.compile(
    r"""  (?:laugh|chuckl|giggl|sigh)(?:e|e?s|ing)? | pauses? | laughter | applause | silence
        | (?:clear|cough|gasp|groan|nod|scoff|shrug|smile|sob|whisper)s | sic | phonetic
        | inaudible | unintelligible | indiscernible | indistinct | unclear | crosstalk
    """,
    re.VERBOSE,
)
_ACTION = re.compile(
    r"""(?:bark|beep|buzz|chatter|cheer|chim|clap|clapp|clos|cough|cr[iy]|enter|exhal|exit|gestur
          |grunt|hesitat|inhal|interrupt|knock|leav|mumbl|murmur|mutter|open|overlapp|play|point
          |read|ring|scream|shout|sing|sit|slam|sneez|sniff|sniffl|sobb|speak|stammer|stand|talk
          |turn|typ|wav|whistl|yawn|yell|gasp|groan|nodd|smil|whisper)(?:e?s|ing)
    """,
    re.VERBOSE,
)
_ALSO_NOUN = re.compile(r"(?:leave|play|point|ring|stand|talk|turn|type|wave)s|cough(?:ing)?")
_SOUNDS = frozenset(
    "angrily aside audio beat beep chatter cough enter exeunt exit foreign interruption music "
    "noise offscreen quietly sarcastically softly static talk voiceover".split()
)
_MODIFIERS = frozenset(
    "all and audience background blank both brief cross deeply general her his light long loud "
    "loudly more nervous nervously short soft some throat".split()
)
_SPEAKING = frozenset("i me my of our we you your".split())


def split_directions(text: str) -> tuple[str, list[str], int]:
    """Take the stage directions out of what one speaker says.

    Args:
        text: The speech, with single spaces.

    Returns:
        The speech without them, the directions with their brackets, and the number of brackets
        that were kept.
    """
    speech, directions, kept, end = [], [], 0, 0
    for bracket in _BRACKET.finditer(text):
        before = text[max(end, bracket.start() - 3) : bracket.start()].strip(' "”')
        after = text[bracket.end() : bracket.end() + 2].lstrip()
        is_apart = before[-1:] in ("", ".", "!", "?", "…") and not after[:1].islower()
        if _is_direction(bracket[0], is_apart):
            speech.append(text[end : bracket.start()])
            directions.append(bracket[0])
            end = bracket.end()
        else:
            kept += 1
    return " ".join("".join([*speech, text[end:]]).split()), directions, kept


def is_bracket(line: str) -> bool:
    """Whether a line is one pair of round or square brackets, with what they hold."""
    return bool(_BRACKET.fullmatch(line))


def is_direction_line(line: str) -> bool:
    """Whether a line on its own is a direction. In square brackets, all but a name is one."""
    if not is_bracket(line):
        return False
    words = _WORD.findall(line.casefold())
    if line[0] == "[" and words and (not line.istitle() or _is_noise(words[0])):
        return True
    is_narrated = _SPEAKING.isdisjoint(words) and any(map(_is_act, words[:3]))
    return is_narrated or _is_direction(line, is_apart=True)


def _is_direction(bracket: str, is_apart: bool) -> bool:
    """`is_apart` says that the bracket stands between sentences, and is no part of one."""
    inside, is_square = bracket[1:-1].strip(), bracket[0] == "["
    words = _WORD.findall(inside.casefold())
    telling = [word for word in words if word not in _MODIFIERS]
    if not telling:
        return is_square and bool(_CLOCK.fullmatch(inside))
    if all(map(_NEVER_SPOKEN.fullmatch, telling)):
        return True
    is_noun = not is_square and any(map(_ALSO_NOUN.fullmatch, telling))
    if (is_square or is_apart) and all(map(_is_noise, telling)) and not is_noun:
        return True
    if not is_apart or inside[-1] in ".!?" or not _SPEAKING.isdisjoint(words):
        return False
    is_addressed = inside.startswith("to ") and (inside[3].isupper() or inside[-4:] == "self")
    if is_noun:
        return is_addressed or (_is_act(words[0]) and words[1:2] in (["to"], ["at"]))
    ends_in_act = len(words) <= 4 and (_is_noise if is_square else _is_act)(words[-1])
    return is_addressed or ends_in_act or _is_act(words[0]) or (is_square and _is_noise(words[0]))


def _is_act(word: str) -> bool:
    return bool(_NEVER_SPOKEN.fullmatch(word) or (word[-1] == "s" and _ACTION.fullmatch(word)))


def _is_noise(word: str) -> bool:
    return word in _SOUNDS or bool(_NEVER_SPOKEN.fullmatch(word) or _ACTION.fullmatch(word))
