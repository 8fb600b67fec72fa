"""Models on the Hugging Face hub."""

import re
from pathlib import Path

from mentionary.errors import MentionaryError

PREFIX = "hf:"
_NAME = re.compile(rf"{PREFIX}([\w.-]+/[\w.-]+)(?:@(\S+))?")
_MODEL_FILES = ["*.json", "*.onnx", "*.safetensors", "lexicon.tsv", "keys.cache"]


def download(name: str) -> Path:
    """The cached folder of "hf:owner/name" or "hf:owner/name@revision"."""
    if not (parts := _NAME.fullmatch(name)):
        raise MentionaryError(f"{name} is no hub name. Write hf:owner/name, or hf:owner/name@v1.")
    from huggingface_hub import hf_hub_download, snapshot_download

    try:
        # The manifest goes first, so that a mistaken name costs no large download.
        manifest = Path(hf_hub_download(parts[1], "mentionary.json", revision=parts[2]))
        commit = manifest.parent.name
        return Path(snapshot_download(parts[1], revision=commit, allow_patterns=_MODEL_FILES))
    except Exception as error:  # the library passes on those of its HTTP client, which varies
        cause = str(error).strip().partition("\n")[0]
        raise MentionaryError(
            f"Cannot get a Mentionary model from {name}: {cause}\n"
            "Check the name and the network. For a private model, set HF_TOKEN."
        ) from error
