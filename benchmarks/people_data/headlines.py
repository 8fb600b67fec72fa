"""Model-written headlines and short sentences, whose slots are filled with firms and people."""

import random
import re
from collections.abc import Iterator
from pathlib import Path

from benchmarks.people_data.marks import mark
from mentionary import Document
from mentionary.dialogue.people.tagger import Gazetteer, Tag
from mentionary.training.dialogue.people.annotated import Annotated

_FILE = Path(__file__).parents[1] / "meetings/headlines.txt"
_SLOT = re.compile(r"\b(FIRM|SURNAME|NAME|FIRST)\b")
_COPIES = 4
_OPENINGS = "b br c d dr f g h k kl l m n p pr qu r s st t tr v w z".split()
_MIDDLES = "al an ar el en er il in ir ol on or ul um ess av ev".split()
_ENDINGS = "a o i ia ara ano ex ix on an en or is us ik ek ant ent ida eo ova ane tis da ro".split()
_FIRM_WORDS = "Labs Group Systems Energy Foods Motors Capital Partners Health Logistics".split()


def read_headlines(gazetteer: Gazetteer, seed: int) -> Iterator[Annotated]:
    """Each line in several copies, with its people's names marked.

    Firms and many of the people get coined names from one pool, so that the context must decide.
    """
    rng = random.Random(seed)
    first_names = sorted(gazetteer.first_names)
    surnames = sorted(gazetteer.surnames)

    def coined() -> str:
        parts = [rng.choice(_OPENINGS), rng.choice(_MIDDLES), rng.choice(["", *_OPENINGS])]
        return "".join([*parts, rng.choice(_ENDINGS)])

    def name_for(slot: str) -> str:
        if slot == "FIRM":
            with_word = f"{rng.choice([coined(), rng.choice(surnames)])} {rng.choice(_FIRM_WORDS)}"
            return with_word if rng.random() < 0.2 else coined()
        if slot == "NAME":
            return f"{name_for('FIRST')} {name_for('SURNAME')}"
        known = rng.choice(first_names if slot == "FIRST" else surnames)
        return known if rng.random() < 0.5 else coined()

    lines = _FILE.read_text(encoding="utf-8").splitlines()
    sentences = [line for line in lines if line.endswith(".")]
    for line in lines * _COPIES:
        if line in sentences and rng.random() < 0.5:  # so that a name does not always open the text
            line = f"{rng.choice(sentences)} {line}"
        text = ""
        spans = []
        for part in _SLOT.split(line):
            start = len(text)
            is_slot = _SLOT.fullmatch(part)
            text += name_for(part).title() if is_slot else part
            if is_slot and part != "FIRM":
                spans.append((start, len(text)))
        marks = [mark(text, start, end, Tag.NAME) for start, end in spans]
        yield Annotated(Document(text, mentions=marks), frozenset([Tag.NAME, Tag.NAME_REST]))
