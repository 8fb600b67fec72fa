"""The rules that choose among overlapping mentions."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from typing import Protocol, TypeVar

from mentionary.document import Mention


class _HasOffsets(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


Span = TypeVar("Span", bound=_HasOffsets)


def merge(
    listed: Sequence[Mention],
    proposed: Iterable[Mention],
    is_blocked: Callable[[Mention], bool] = lambda mention: False,
    width_bonus: float = 0.0,
) -> list[Mention]:
    """Combine lookup's mentions with a model's, which may extend a listed name but not cut it.

    Args:
        listed: The matches of listed names.
        proposed: The model's mentions, which may overlap.
        is_blocked: Whether the user has rejected a mention of the model. It still beats the weaker
            ones that overlap it, or they would take its place.
        width_bonus: Where the model's mentions overlap, each score is multiplied by the number of
            words to this power.

    Returns:
        Mentions that do not overlap, in the order of the text.
    """
    inside_names: set[int] = set()
    for mention in listed:
        inside_names.update(range(mention.start + 1, mention.end))
    uncut = []
    for mention in proposed:
        if mention.start not in inside_names and mention.end not in inside_names:
            uncut.append(mention)

    def score_with_bonus(mention: Mention) -> float:
        bonus: float = len(mention.text.split()) ** width_bonus
        return mention.score * bonus

    likeliest = keep_likeliest(uncut, score_with_bonus)
    allowed = [mention for mention in likeliest if not is_blocked(mention)]
    return keep_longest([*listed, *allowed])


def keep_longest(spans: Iterable[Span]) -> list[Span]:
    """Remove overlaps, keeping the longer span, then the earlier, then the one given first.

    Args:
        spans: Mentions, or anything else with a `start` and an `end`.

    Returns:
        The spans that are left, in the order of the text.
    """
    longest_first = sorted(spans, key=lambda span: (span.start - span.end, span.start))
    return _keep_first(longest_first)


def keep_likeliest(
    mentions: Iterable[Mention], score: Callable[[Mention], float] = attrgetter("score")
) -> list[Mention]:
    """Remove overlaps, keeping the higher score, then the longer mention, then the earlier.

    Args:
        mentions: In any order.
        score: Gives the score to compare a mention by.

    Returns:
        The mentions that are left, in the order of the text.
    """

    def rank(mention: Mention) -> tuple[float, int, int, str]:
        return -score(mention), mention.start - mention.end, mention.start, mention.type

    return _keep_first(sorted(mentions, key=rank))


def _keep_first(spans: Iterable[Span]) -> list[Span]:
    """Each span that overlaps none that was kept before it, in the order of the text."""
    kept: list[Span] = []
    starts: list[int] = []
    for span in spans:
        place = bisect_left(starts, span.end)
        if place == 0 or kept[place - 1].end <= span.start:
            starts.insert(place, span.start)
            kept.insert(place, span)
    return kept
