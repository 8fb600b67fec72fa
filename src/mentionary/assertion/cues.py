"""The cheap test: English words and phrases that may put a mention in doubt.

A cue decides nothing. It only sends the mention to the classifier, which also has to tell "no
fever" from "no change in the fever". So a needless cue costs time, and a missing one costs recall.
"""

from collections import defaultdict
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from mentionary.text.words import word_forms

# How far a cue reaches, in words. Punctuation counts, and a negated list can run long.
LONG_LIST = 60
LONG_CLAUSE = 30
CLAUSE = 12
PHRASE = 5


class CueKind(IntEnum):
    """What a word may signal. The classifier reads this beside the word itself."""

    NONE = 0
    NEGATION = 1
    UNCERTAINTY = 2


class CueGroup(NamedTuple):
    """Cues of one kind and reach.

    Attributes:
        kind: What the cues may signal.
        back: How many words before a cue it may concern.
        forward: How many words after a cue it may concern.
        phrases: The cues, in lower case and separated by commas.
    """

    kind: CueKind
    back: int
    forward: int
    phrases: str


class Cue(NamedTuple):
    """A cue in a text.

    Attributes:
        kind: What it may signal.
        words: The indices of its words.
        reach: The indices of the words that it may concern, if they are in its sentence.
    """

    kind: CueKind
    words: range
    reach: range


_GROUPS = (
    CueGroup(
        CueKind.NEGATION, back=CLAUSE, forward=LONG_LIST,
        phrases="""
            not, 't, never, none, nil, cannot, cant, dont, doesnt, didnt, isnt, wasnt, werent,
            arent, hasnt, havent, hadnt, wont, aint, didn, doesn, isn, wasn, weren, aren, hasn,
            hadn, negative, neg, absent, denied, excluded, ruled out, no longer
        """,
    ),
    CueGroup(
        CueKind.NEGATION, back=PHRASE, forward=LONG_LIST,
        phrases="no, nope, -ve, (-)",
    ),
    CueGroup(
        CueKind.NEGATION, back=0, forward=LONG_LIST,
        phrases="""
            without, w/o, w/out, sans, neither, nor, nobody, nothing, noone, negatives, deny,
            denies, denying, absence of, free of, free from, clear of, devoid of, unremarkable for
        """,
    ),
    CueGroup(
        CueKind.NEGATION, back=PHRASE, forward=CLAUSE,
        phrases="lacking, undetectable, undetected, avoided, averted, prevented, refused, declined",
    ),
    CueGroup(
        CueKind.NEGATION, back=0, forward=CLAUSE,
        phrases="""
            lack, lacks, lacked, unable, failed to, fails to, rules out, excludes, escaped, spared,
            avoiding, averting, refuses, declines, instead of, rather than, hardly, far from,
            uninvolved, zero
        """,
    ),
    CueGroup(CueKind.NEGATION, back=2, forward=0, phrases="free"),
    CueGroup(CueKind.NEGATION, back=0, forward=2, phrases="non"),
    CueGroup(CueKind.UNCERTAINTY, back=LONG_CLAUSE, forward=PHRASE, phrases="?"),
    CueGroup(
        CueKind.UNCERTAINTY, back=CLAUSE, forward=LONG_LIST,
        phrases="could, would, couldnt, wouldnt, couldn, wouldn",
    ),
    CueGroup(
        CueKind.UNCERTAINTY, back=PHRASE, forward=LONG_CLAUSE,
        phrases="""
            may, might, can, will, 'll, 'd, should, possible, possibility, potential, likely,
            unlikely, risks, hazard, hazards, danger, dangers, threat, concern, suspected, feared
        """,
    ),
    CueGroup(
        CueKind.UNCERTAINTY, back=0, forward=LONG_CLAUSE,
        phrases="""
            if, unless, in case, in the case, in the event, going to, gonna, about to, apt to,
            liable to, possibly, potentially, risk of, risk for, risking, r/o, rule out, ddx,
            differential diagnosis, differential includes, differential is, monitor for,
            monitored for, watch for, for any, notify, return for, return to, return immediately,
            come back, fear, fears, fearing, fearful, afraid, scared, terrified, frightened, dread,
            worry, worries, worried, worrying, concerns, concerned, warn, warns, warned, imagine,
            suppose
        """,
    ),
    CueGroup(
        CueKind.UNCERTAINTY, back=PHRASE, forward=CLAUSE,
        phrases="""
            risk, probable, expected, imminent, inevitable, bound to, waiting, pending,
            questionable, doubtful, favored, favoured, rumored, rumoured, reportedly
        """,
    ),
    CueGroup(
        CueKind.UNCERTAINTY, back=0, forward=CLAUSE,
        phrases="""
            whether, poss, prob, probably, perhaps, maybe, suspect, suspects, suspicion, suspicious,
            presumed, presumably, presumptive, alleged, allegedly, unconfirmed, rumor, rumors,
            rumour, rumours, suggestive, s/o, c/f, concerning for, worrisome, question, query,
            equivocal, inconclusive, unsure, doubt, wonder, wondering, thought, thinks, thinking,
            speculate, consider, considering, exclude, evaluate for, evaluation for, eval for,
            assess for, correlate for, look for, check for, checked for, inspect for, test for,
            tested for, prn, as needed, almost, nearly, narrowly, close to, brink, verge,
            matter of time, chance, chances, likelihood, probability, dangerous, prone to,
            vulnerable to, threaten, threatens, threatened, threatening a, nervous that,
            nervous about, anxious, hope, hoping, hopefully, wish, expect, expecting, assuming,
            god forbid, avoid, avert, prevent, preventing, as though, sounded like, sounds like,
            looks like, seems to, pray
        """,
    ),
    CueGroup(
        CueKind.UNCERTAINTY, back=2, forward=PHRASE,
        phrases="versus, vs, prophylaxis, prevention, precautions, screening",
    ),
    CueGroup(
        CueKind.UNCERTAINTY, back=0, forward=PHRASE,
        phrases="near, before, suggest, suggests, suggesting",
    ),
)  # fmt: skip


def _index_by_first_word() -> dict[str, list[tuple[list[str], CueGroup]]]:
    phrases = defaultdict(list)
    for group in _GROUPS:
        for phrase in group.phrases.split(","):
            forms = word_forms(phrase)
            phrases[forms[0]].append((forms, group))
    return dict(phrases)


_BY_FIRST_WORD = _index_by_first_word()


def find_cues(words: Sequence[str]) -> list[Cue]:
    """Find the cues in a text, in order.

    Args:
        words: The text's words, in any case.
    """
    forms = [word.lower().replace("’", "'") for word in words]
    cues = []
    for start, form in enumerate(forms):
        for phrase, group in _BY_FIRST_WORD.get(form, ()):
            stop = start + len(phrase)
            if forms[start:stop] == phrase:
                reach = range(start - group.back, stop + group.forward)
                cues.append(Cue(group.kind, range(start, stop), reach))
    return cues


def concerns(cue: Cue, mention: range) -> bool:
    """Whether a cue reaches a mention. A cue within the name, as in "no power", does not.

    Args:
        cue: A cue of the mention's sentence.
        mention: The indices of the mention's words.
    """
    is_within = mention.start <= cue.words.start and cue.words.stop <= mention.stop
    is_in_reach = cue.reach.start < mention.stop and mention.start < cue.reach.stop
    return is_in_reach and not is_within
