"""How English names sound, for those that a speech recogniser or a typist spelt by ear.

Soundex and Metaphone drop the vowels, and so cannot tell Maria from Mario, or Dan from Dana.
"""

import re
from functools import lru_cache

from mentionary.text.normalisation import strip_accents

# Spellings of one sound, in the order in which they are replaced.
_SPELLINGS = [
    (re.compile(pattern), sound)
    for pattern, sound in [
        (r"[^a-z]", ""),
        (r"ph", "f"),
        (r"c(?=[eiy])|z", "s"),
        (r"ch(?=[lr])|ck|c(?!h)|q", "k"),
        (r"x", "ks"),
        (r"dg(?=[ei])|g(?=e)", "j"),
        (r"(?<=[^cs])h", ""),
        (r"(?:ey|ie|ee)$|(?<=.)y", "i"),
        (r"(?<=[^aeiou])e$", ""),
        (r"(.)\1+", r"\1"),
    ]
]
_INNER_VOWELS = re.compile(r"[aeiou]+(?=[^aeiou])")


@lru_cache(maxsize=50_000)
def pronunciation(word: str) -> str:
    """A spelling of a `word` that its homophones share: "Sara" and "Sarah", "Karl" and "Carl"."""
    sounds = strip_accents(word).lower()
    for spelling, sound in _SPELLINGS:
        sounds = spelling.sub(sound, sounds)
    return sounds


def skeleton(word: str) -> str:
    """The `pronunciation` of a `word` with its inner vowels made alike: "Kirsten", "Kerstin".

    A final vowel stays, since it often tells two names apart.
    """
    return _INNER_VOWELS.sub("a", pronunciation(word)).replace("v", "f")


def consonants(word: str) -> str:
    """The `skeleton` of a `word` without its inner vowels. The first and the last sound stay."""
    sounds = skeleton(word)
    return sounds[:1] + _INNER_VOWELS.sub("", sounds[1:])
