"""Models on the Hugging Face hub."""

import re
import tempfile
from pathlib import Path

from mentionary.errors import MentionaryError
from mentionary.storage.manifest import MANIFEST, model_files

PREFIX = "hf:"
_NAME = re.compile(rf"{PREFIX}([\w.-]+/[\w.-]+)(?:@(\S+))?")


def download(name: str) -> Path:
    """Fetch the files that a model's manifest lists, unless the hub's cache has them.

    Args:
        name: "hf:owner/name", or "hf:owner/name@revision".

    Returns:
        The model's folder in the cache.

    Raises:
        MentionaryError: If the name is malformed, or the hub does not give the model.
    """
    parts = _NAME.fullmatch(name)
    if not parts:
        raise MentionaryError(f"{name} is no hub name. Write hf:owner/name, or hf:owner/name@v1.")
    repository, revision = parts.groups()
    from huggingface_hub import hf_hub_download, snapshot_download

    try:
        # The manifest goes first, so that a mistaken name costs no large download.
        snapshot = Path(hf_hub_download(repository, MANIFEST, revision=revision)).parent
        files = sorted(model_files(snapshot))
        return Path(snapshot_download(repository, revision=snapshot.name, allow_patterns=files))
    except Exception as error:  # the hub's client raises whatever its HTTP library does
        check_cache()
        cause = str(error).strip().partition("\n")[0]
        raise MentionaryError(
            f"Cannot get a Mentionary model from {name}: {cause}\n"
            "Check the name and the network. For a private model, set HF_TOKEN."
        ) from error


def download_encoder(repository: str, revision: str) -> tuple[bytes, bytes]:
    """Fetch an ONNX encoder, unless the hub's cache has it. So only its first use is online.

    Args:
        repository: Its name on the hub, as owner/name.
        revision: The commit to take.

    Returns:
        The content of its graph, and of its tokenizer.

    Raises:
        MentionaryError: If the hub does not give it.
    """
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    def content(name: str) -> bytes:
        path = try_to_load_from_cache(repository, name, revision=revision)
        if not isinstance(path, str):
            path = hf_hub_download(repository, name, revision=revision)
        return Path(path).read_bytes()

    try:
        return content("onnx/model.onnx"), content("tokenizer.json")
    except Exception as error:
        check_cache()
        raise MentionaryError(
            f"Cannot fetch the encoder {repository} from huggingface.co ({type(error).__name__}). "
            "This model needs the network on its first use. Connect, and try again."
        ) from error


def check_cache() -> None:
    """After a failed download, rule out that the cache is at fault.

    Raises:
        MentionaryError: If the hub's cache folder cannot be written.
    """
    from huggingface_hub import constants

    folder = Path(constants.HF_HUB_CACHE)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise MentionaryError(
            f"Downloads are kept in {folder}, which cannot be written: {error.strerror}. "
            "Set HF_HOME to a folder that can."
        ) from error
