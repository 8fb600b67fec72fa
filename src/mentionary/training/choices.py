"""The methods and defaults that users choose from. Importing this needs no extra."""

from enum import StrEnum

DEFAULT_BUDGET = 300_000  # words
TEDC_EPOCHS = 3  # on BC5CDR's dev file, a prototype had an F1 of 73 after one and 81 after three


class Preset(StrEnum):
    """The trade of tagging speed for accuracy."""

    INSTANT = "instant"
    FAST = "fast"
    BALANCED = "balanced"
    BEST = "best"


class Method(StrEnum):
    """How prose is scored: all spans in one pass, or an entailment pair each as in TEDC."""

    SPAN = "span"
    TEDC = "tedc"


class Contrastive(StrEnum):
    """The weight of TEDC's contrastive loss: the paper's, or one of its two ablations."""

    DYNAMIC = "dynamic"
    FIXED = "fixed"
    NONE = "none"


class DialogueMethod(StrEnum):
    """The linker for conversations: the pointer, or AMORE-UPF and its ablation."""

    POINTER = "pointer"
    AMORE = "amore"
    AMORE_NO_LIBRARY = "amore-no-library"


class Device(StrEnum):
    """Where torch trains."""

    CPU = "cpu"
    CUDA = "cuda"
    MPS = "mps"
