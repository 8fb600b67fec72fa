"""Choosing and loading a pretrained encoder, and the device to train it on."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

import torch
import transformers
from transformers import (
    AutoModel,
    AutoTokenizer,
    PreTrainedModel,
    PreTrainedTokenizerFast,
)

from mentionary.errors import MentionaryError
from mentionary.storage import hub

ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LARGE_ENCODER = "FacebookAI/roberta-base"
NLI_ENCODER = "cross-encoder/nli-MiniLM2-L6-H768"
# The revisions are pinned, because an adapter fits only the weights that it was trained on, and
# so that results do not drift.
_REVISIONS = {
    ENGLISH_ENCODER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    MULTILINGUAL_ENCODER: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    LARGE_ENCODER: "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    NLI_ENCODER: "b95119ce93d3e065de6214e38cd4a97b0f2f2c6d",
}
_DOWNLOAD_ADVICE = (
    "It needs the network once. For English text, the preset instant needs no download."
)
_ENCODER_ADVICE = (
    "Give a hub name (which needs the network once) or a folder, with safetensors weights."
)
_FAMILIES = ("bert", "distilbert", "roberta", "xlm-roberta", "mpnet", "deberta", "deberta-v2")


def load_encoder(
    name: str, loader: Any = AutoModel
) -> tuple[PreTrainedModel, PreTrainedTokenizerFast]:
    """Load a pretrained encoder in float32. None of its code runs, and nothing is unpickled.

    Args:
        name: A name on the Hugging Face hub, or a folder, with safetensors weights.
        loader: The `Auto` class of transformers that gives the head wanted.

    Returns:
        The encoder and its tokenizer.

    Raises:
        MentionaryError: If it cannot be loaded, has no fast tokenizer, or is of a family that is
            not known to export.
    """
    if name.startswith((".", "/", "~")) and not Path(name).is_dir():
        raise MentionaryError(f"The encoder {name} is no folder. Check the path.")
    logging: Any = transformers.logging
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()  # it reports the task heads that we leave behind
    logging.disable_progress_bar()
    revision = _REVISIONS.get(name, "main")
    try:
        encoder = loader.from_pretrained(
            name,
            revision=revision,
            use_safetensors=True,
            trust_remote_code=False,
            dtype=torch.float32,
            attn_implementation="eager",
        )
        tokenizer = AutoTokenizer.from_pretrained(name, revision=revision, trust_remote_code=False)
    except (OSError, ValueError) as error:
        hub.check_cache()
        advice = _DOWNLOAD_ADVICE if name in _REVISIONS else _ENCODER_ADVICE
        cause = str(error).partition("\n")[0]
        raise MentionaryError(f"Cannot load the encoder {name}: {cause}\n{advice}") from error
    finally:
        logging.set_verbosity(verbosity)
    if encoder.config.model_type not in _FAMILIES:
        raise MentionaryError(
            f"The encoder {name} is of the family {encoder.config.model_type!r}. "
            f"Choose one of: {', '.join(_FAMILIES)}."
        )
    if not isinstance(tokenizer, PreTrainedTokenizerFast):
        raise MentionaryError(f"The encoder {name} has no tokenizer.json. Choose one that does.")
    return encoder, tokenizer


def check_device(device: str) -> None:
    """Check that torch can train on a device.

    Args:
        device: "cpu", "cuda" or "mps".

    Raises:
        MentionaryError: If this machine, or this build of torch, lacks it.
    """
    available = {"cpu": True, "cuda": torch.cuda.is_available(), "mps": torch.mps.is_available()}
    if not available.get(device):
        usable = " or ".join(name for name, present in available.items() if present)
        raise MentionaryError(f"The device {device!r} is not available here. Use {usable}.")


def training_precision(model: torch.nn.Module, device: torch.device) -> AbstractContextManager[Any]:
    """A context in which a model multiplies in `mixed_precision` while it trains.

    Args:
        model: In evaluation mode, and so in an export, the context does nothing.
        device: Where the model runs.
    """
    if not model.training:
        return nullcontext()
    precision = mixed_precision(device)
    if precision == torch.float32:
        return nullcontext()
    return torch.autocast(device.type, precision)


def mixed_precision(device: torch.device) -> torch.dtype:
    """The type to multiply in: bfloat16 if `device` has it in hardware, and otherwise float32."""
    if device.type == "cuda":
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        # Older releases of torch have no public way to ask, and so train in float32.
        capabilities: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
        is_native = device.type == "cpu" and capabilities.get("avx512_bf16", False)
    return torch.bfloat16 if is_native else torch.float32
