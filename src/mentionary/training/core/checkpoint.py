"""Checkpoints as safetensors files, named by a hash of the data and settings being trained."""

import hashlib
import json
import math
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor, nn

from mentionary.errors import MentionaryError
from mentionary.utils.files import staged


@dataclass
class State:
    """How far a run has come.

    Attributes:
        step: How many steps are done.
        best_score: The best held-out score so far.
        stale_epochs: How many epochs have ended since `best_score`, for early stopping.
        best_weights: The weights that gave `best_score`. Empty without a held-out score.
    """

    step: int = 0
    best_score: float = -math.inf
    stale_epochs: int = 0
    best_weights: dict[str, Tensor] = field(default_factory=dict)


class Checkpoint:
    """The saved state of one model and its optimiser.

    Each tensor is stored as "group/name". The group is "model" for the present weights, "best"
    for the best weights, or the index of a parameter for the optimiser's moments.

    Args:
        folder: Where the file is. With None, nothing is saved.
        name: The file's stem.
        model: Only its trainable parameters are saved.
        optimizer: Its moments are saved.
    """

    def __init__(
        self, folder: Path | None, name: str, model: nn.Module, optimizer: torch.optim.Optimizer
    ) -> None:
        self._path = None if folder is None else folder / f"{name}.safetensors"
        self._model = model
        self._optimizer = optimizer

    def save(self, state: State) -> None:
        """Replace the file with the present weights, moments and `state`."""
        if self._path is None:
            return
        groups: dict[str, dict[str, Tensor]] = {"model": {}, "best": state.best_weights}
        for name, parameter in self._model.named_parameters():
            if parameter.requires_grad:
                groups["model"][name] = parameter.detach()
        for index, moments in self._optimizer.state_dict()["state"].items():
            groups[str(index)] = moments

        tensors = {}
        for group, members in groups.items():
            for name, tensor in members.items():
                tensors[f"{group}/{name}"] = tensor.cpu().contiguous()
        counters = json.dumps([state.step, state.best_score, state.stale_epochs])
        with staged(self._path) as draft:
            save_file(tensors, draft, {"counters": counters})

    def restore(self) -> State:
        """Load the saved weights and moments into the model and the optimiser.

        Returns:
            Where the run stood, or its start if nothing was saved.

        Raises:
            MentionaryError: If the file is damaged.
        """
        if self._path is None or not self._path.exists():
            return State()
        groups: defaultdict[str, dict[str, Tensor]] = defaultdict(dict)
        try:
            with safe_open(self._path, "pt") as file:
                step, best_score, stale_epochs = json.loads(file.metadata()["counters"])
                for key in file.keys():  # noqa: SIM118 - it is not iterable
                    group, name = key.split("/")
                    groups[group][name] = file.get_tensor(key).clone()
        except SafetensorError as error:
            raise MentionaryError(
                f"{self._path}: the checkpoint is damaged ({error}). Delete it to start afresh."
            ) from error

        # Not strict, since frozen parameters were not saved.
        self._model.load_state_dict(groups.pop("model"), strict=False)
        best_weights = groups.pop("best", {})
        moments = {int(index): tensors for index, tensors in groups.items()}
        self._optimizer.load_state_dict(self._optimizer.state_dict() | {"state": moments})
        return State(step, best_score, stale_epochs, best_weights)


def fingerprint(*parts: object) -> str:
    """A short hash of settings and data.

    Args:
        parts: An array is hashed by its bytes, and anything else by its `repr`.
    """
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part.tobytes() if hasattr(part, "tobytes") else repr(part).encode())
    return digest.hexdigest()[:16]
