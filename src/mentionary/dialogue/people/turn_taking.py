"""Who holds the floor in a conversation, with backchannels such as "mm-hmm" looked past."""

from collections import Counter
from collections.abc import Iterator

from mentionary.dialogue.scene import Scene
from mentionary.lexicon import Entry

_LONGEST_BACKCHANNEL = 3  # words, as in "oh right, okay"
_TURNS_SEARCHED = 30  # on each side of a turn, which keeps the time linear
BEFORE, AFTER = -1, 1


class TurnTaking:
    """The turns of a scene, as the question "who is addressed?" needs them.

    A listener's "yeah" cuts a speech into several turns, and says little about who is addressed.
    So a turn is *full* if it is longer than a backchannel or asks something, and a speaker holds
    the *floor* until someone else takes a full turn.

    Attributes:
        lengths: The number of words in each turn, without punctuation.
        is_full: Whether each turn is more than a backchannel.
    """

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self.lengths: list[int] = []
        self.is_full: list[bool] = []
        for turn in scene.turns:
            forms = scene.forms[turn.start : turn.stop]
            length = sum(form[0].isalnum() for form in forms)
            self.lengths.append(length)
            self.is_full.append(length > _LONGEST_BACKCHANNEL or "?" in forms)

    def others_turns(self, turn: int, side: int) -> Iterator[int]:
        """The nearby turns of other speakers, the nearest first.

        Args:
            turn: The turn to start from.
            side: `BEFORE` or `AFTER`.
        """
        speakers = self._scene.speakers
        for other in self._turns_beside(turn, side):
            if speakers[other] and speakers[other] != speakers[turn]:
                yield other

    def listeners(self, turn: int) -> set[Entry]:
        """Everyone else who speaks near a turn."""
        listeners: set[Entry] = set()
        for side in (BEFORE, AFTER):
            for other in self.others_turns(turn, side):
                listeners.update(self._scene.speakers[other])
        return listeners

    def floor(self, turn: int) -> range:
        """The turns around `turn` in which its speaker goes on, with only backchannels between."""
        return range(self._edge_of_floor(turn, BEFORE), self._edge_of_floor(turn, AFTER) + 1)

    def shares_of_talk(self, turn: int, side: int, half_life: float) -> dict[Entry, float]:
        """Each other speaker's share of the words on one side of a turn. Near words count more.

        Args:
            turn: The turn to start from.
            side: `BEFORE` or `AFTER`.
            half_life: The number of others' words after which a word counts half.
        """
        shares: Counter[Entry] = Counter()
        remaining = 1.0
        for other in self.others_turns(turn, side):
            share = remaining * (1 - 0.5 ** (self.lengths[other] / half_life))
            shares.update(dict.fromkeys(self._scene.speakers[other], share))
            remaining -= share
        return dict(shares)

    def _edge_of_floor(self, turn: int, side: int) -> int:
        speakers = self._scene.speakers
        edge = turn
        for other in self._turns_beside(turn, side):
            if speakers[other] == speakers[turn]:
                edge = other
            elif self.is_full[other]:
                break
        return edge

    def _turns_beside(self, turn: int, side: int) -> range:
        if side == BEFORE:
            return range(turn - 1, max(turn - _TURNS_SEARCHED, 0) - 1, -1)
        return range(turn + 1, min(turn + _TURNS_SEARCHED + 1, len(self.lengths)))
