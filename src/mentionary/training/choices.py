"""The methods and defaults that users choose from. Importing this needs no extra."""

from enum import StrEnum

DEFAULT_BUDGET = 300_000


class Preset(StrEnum):
    FAST = "fast"
    BALANCED = "balanced"
    BEST = "best"


class Method(StrEnum):
    SPAN = "span"
    TEDC = "tedc"


class Contrastive(StrEnum):
    """The weight of TEDC's contrastive loss: the paper's, or one of its two ablations."""

    DYNAMIC = "dynamic"
    FIXED = "fixed"
    NONE = "none"


class DialogueMethod(StrEnum):
    POINTER = "pointer"
    AMORE = "amore"
    AMORE_NO_LIBRARY = "amore-no-library"


class Device(StrEnum):
    CPU = "cpu"
    CUDA = "cuda"
    MPS = "mps"
