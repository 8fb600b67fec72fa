"""Stage directions, such as "[laughs]", told from words that were spoken and put in brackets.

A bracket counts as a direction only if its words say so. "[Ruth Adler]" and "(antibiotics)" stay.
"""

import re

_BRACKET = re.compile(r"\[[^\[\]]{1,200}\]|\([^()]{1,200}\)")
_WORD = re.compile(r"[^\W\d_]+")
_CLOCK = re.compile(r"\d+:\d\d(?:[:.]\d+)*")
# Words that make a bracket a direction wherever it stands.
_NEVER_SPOKEN = re.compile(
    r"""  (?:laugh|chuckl|giggl|sigh)(?:e|e?s|ing)? | pauses? | laughter | applause | silence
        | (?:clear|cough|gasp|groan|nod|scoff|shrug|smile|sob|whisper)s | sic | phonetic
        | inaudible | unintelligible | indiscernible | indistinct | unclear | crosstalk
    """,
    re.VERBOSE,
)
# Words that do so only in square brackets, or between sentences.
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
# Words that are passed over, as in "[long pause]".
_MODIFIERS = frozenset(
    "all and audience background blank both brief cross deeply general her his light long loud "
    "loudly more nervous nervously short soft some throat".split()
)
_PRONOUNS = frozenset("i me my of our we you your".split())  # a sign that someone speaks


def split_directions(text: str) -> tuple[str, list[str], int]:
    """Take the stage directions out of what one speaker says.

    Args:
        text: The speech, with single spaces.

    Returns:
        The speech without them, the directions with their brackets, and the number of brackets
        that were kept.
    """
    pieces = []
    directions = []
    kept = 0
    end = 0  # of the last direction
    for bracket in _BRACKET.finditer(text):
        before = text[max(end, bracket.start() - 3) : bracket.start()].strip(' "”')
        after = text[bracket.end() : bracket.end() + 2].lstrip()
        is_between_sentences = before[-1:] in ("", ".", "!", "?", "…") and not after[:1].islower()
        if _is_direction(bracket[0], is_between_sentences):
            pieces.append(text[end : bracket.start()])
            directions.append(bracket[0])
            end = bracket.end()
        else:
            kept += 1
    speech = "".join(pieces) + text[end:]
    return " ".join(speech.split()), directions, kept


def is_bracket(line: str) -> bool:
    """Whether a `line` is one pair of round or square brackets, with what they hold."""
    return bool(_BRACKET.fullmatch(line))


def is_direction_line(line: str) -> bool:
    """Whether a `line` on its own is a direction. In square brackets, all but a name is one."""
    if not is_bracket(line):
        return False
    words = _WORD.findall(line.casefold())
    if line[0] == "[" and words and (not line.istitle() or _is_noise(words[0])):
        return True
    is_narrated = _PRONOUNS.isdisjoint(words) and any(_is_act(word) for word in words[:3])
    return is_narrated or _is_direction(line, is_between_sentences=True)


def _is_direction(bracket: str, is_between_sentences: bool) -> bool:
    inside = bracket[1:-1].strip()
    is_square = bracket[0] == "["
    words = _WORD.findall(inside.casefold())
    main_words = [word for word in words if word not in _MODIFIERS]
    if not main_words:
        return is_square and bool(_CLOCK.fullmatch(inside))
    if all(_NEVER_SPOKEN.fullmatch(word) for word in main_words):
        return True
    may_be_noun = not is_square and any(_ALSO_NOUN.fullmatch(word) for word in main_words)
    is_all_noise = all(_is_noise(word) for word in main_words) and not may_be_noun
    if is_all_noise and (is_square or is_between_sentences):
        return True

    # What is left has other words too, and must be a description that stands on its own.
    if not is_between_sentences or inside[-1] in ".!?" or not _PRONOUNS.isdisjoint(words):
        return False
    if inside.startswith("to ") and (inside[3].isupper() or inside.endswith("self")):
        return True  # "(to Ines)"
    if may_be_noun:
        return _is_act(words[0]) and words[1:2] in (["to"], ["at"])  # "(points at the door)"
    is_telling = _is_noise if is_square else _is_act
    return is_telling(words[0]) or (len(words) <= 4 and is_telling(words[-1]))


def _is_act(word: str) -> bool:
    """Whether a word narrates what someone does, as "laughs" or "enters" does."""
    return bool(_NEVER_SPOKEN.fullmatch(word) or (word[-1] == "s" and _ACTION.fullmatch(word)))


def _is_noise(word: str) -> bool:
    """Whether a word is an act in any form, or a sound such as "music"."""
    return word in _SOUNDS or bool(_NEVER_SPOKEN.fullmatch(word) or _ACTION.fullmatch(word))
