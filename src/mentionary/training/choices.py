"""The methods and defaults that users choose from. Importing this needs no extra."""

from enum import StrEnum

DEFAULT_BUDGET = 300_000


class Preset(StrEnum):
    BALANCED = "balanced"


class Method(StrEnum):
    SPAN = "span"


class DialogueMethod(StrEnum):
    POINTER = "pointer"
    AMORE = "amore"
    AMORE_NO_LIBRARY = "amore-no-library"


class Device(StrEnum):
    CPU = "cpu"
    CUDA = "cuda"
    MPS = "mps"
