"""The training loop that every model uses. It is seeded and resumable."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from mentionary.training.core.checkpoint import Checkpoint, State
from mentionary.utils.progress import Progress

Batch = TypeVar("Batch")
_SECONDS_BETWEEN_CHECKPOINTS = 60
_TIMED_BATCHES = 9


@dataclass(frozen=True, kw_only=True)
class Run:
    """The options of a training run that do not depend on the model.

    Attributes:
        seed: Decides all that is random.
        device: "cpu", "cuda" or "mps".
        checkpoints: A folder to resume from and to save to, or None.
        progress: Where to report.
    """

    seed: int = 0
    device: str = "cpu"
    checkpoints: Path | None = None
    progress: Progress = field(default_factory=Progress)


class Objective(ABC, Generic[Batch]):
    """A model, and what it is to learn. All its randomness comes from the generators passed.

    Attributes:
        model: What is trained.
        optimizer: Its optimiser, set to the peak learning rates.
        max_gradient_norm: The norm that gradients are clipped to, if any.
        warm_up: The share of the steps in which the learning rate rises, before it falls to 0 as
            in `linear_schedule`. With 0 it only falls, and with None it is constant.
    """

    model: nn.Module
    optimizer: torch.optim.Optimizer
    max_gradient_norm: float | None = None
    warm_up: float | None = None

    @abstractmethod
    def batches(self, rng: np.random.Generator) -> Sequence[Batch]:
        """The batches of one epoch, in an order that `rng` decides. Every epoch has as many."""

    @abstractmethod
    def loss(self, batch: Batch, elapsed: float, rng: np.random.Generator) -> Tensor:
        """The scalar loss of a batch.

        Args:
            batch: One of `batches`, or one of its `micro_batches`.
            elapsed: The share of the steps that are done, from 0 to 1.
            rng: For sampling and augmentation. It is seeded by the step's number.
        """

    def micro_batches(self, batch: Batch) -> Sequence[Batch]:
        """Split a batch into parts that fit in memory. A step adds up their gradients.

        Args:
            batch: One of `batches`. By default it is not split.
        """
        return [batch]

    def rate(self, elapsed: float) -> float:
        """The factor on the optimiser's learning rates.

        Args:
            elapsed: The share of the steps that are done, from 0 to 1.
        """
        return 1.0 if self.warm_up is None else linear_schedule(elapsed, self.warm_up)

    def validate(self) -> float | None:
        """A held-out score to stop on, where there is one. Higher is better."""
        return None


def linear_schedule(elapsed: float, warm_up: float, *, overall: float | None = None) -> float:
    """The factor on the learning rate: a linear warm-up, and a linear decay to 0.

    Args:
        elapsed: The share of this run's steps that are done, from 0 to 1.
        warm_up: The share in which the factor rises. It starts at 0.01, so that no step is wasted.
        overall: In place of `elapsed` for the decay, where several runs share one decay.
    """
    decay = 1 - (elapsed if overall is None else overall)
    if not warm_up:
        return decay
    rise = elapsed / warm_up + 0.01
    return min(rise, decay)


def fit(
    objective: Objective[Batch],
    run: Run,
    *,
    task: str,
    fingerprint: str,
    epochs: int,
    patience: int | None = None,
) -> None:
    """Train `objective.model` in place, and leave it on the CPU in evaluation mode.

    Every step is seeded by its number, so a resumed run ends where an unbroken one would.

    Args:
        objective: The model, its optimiser, its batches and its loss.
        run: The seed, device, checkpoints and progress.
        task: The name under which progress is reported.
        fingerprint: A hash of the data and settings, which names the checkpoint.
        epochs: The most epochs. With a held-out score, the best epoch's weights are kept.
        patience: Stop after this many epochs without a better held-out score.

    Raises:
        MentionaryError: If the checkpoint is damaged.
    """
    model = objective.model.to(run.device)
    optimizer = objective.optimizer
    peak_rates = [group["lr"] for group in optimizer.param_groups]
    checkpoint = Checkpoint(run.checkpoints, f"{fingerprint}-{run.seed}", model, optimizer)
    state = checkpoint.restore()
    steps_an_epoch = len(objective.batches(np.random.default_rng(run.seed)))
    total = epochs * steps_an_epoch
    if state.step:
        run.progress.note(f"{task}: resuming at step {state.step:,} of {total:,}.")

    saved_at = time.monotonic()
    while state.step < total and state.stale_epochs != patience:
        epoch, position = divmod(state.step, steps_an_epoch)
        model.train()
        epoch_rng = np.random.default_rng([run.seed, 0, epoch])
        for batch in objective.batches(epoch_rng)[position:]:
            if time.monotonic() - saved_at > _SECONDS_BETWEEN_CHECKPOINTS:
                checkpoint.save(state)
                saved_at = time.monotonic()
            elapsed = state.step / total
            for group, peak_rate in zip(optimizer.param_groups, peak_rates, strict=True):
                group["lr"] = peak_rate * objective.rate(elapsed)
            step_rng = np.random.default_rng([run.seed, 1, state.step])
            _step(objective, batch, elapsed, step_rng)
            state.step += 1
            run.progress.advance(task, state.step, total)
        model.eval()
        with torch.no_grad():
            score = objective.validate()
        if score is not None:
            run.progress.note(f"{task}: held-out score {score:.1%} after epoch {epoch + 1}.")
            _keep_if_best(state, model, score)

    checkpoint.save(state)
    run.progress.advance(task, total, total)
    if state.best_weights:
        model.load_state_dict(state.best_weights)
    model.zero_grad()  # the gradients are as large as the weights, and an export needs the room
    model.cpu().eval()


def _step(
    objective: Objective[Batch], batch: Batch, elapsed: float, rng: np.random.Generator
) -> None:
    torch.manual_seed(int(rng.integers(2**63)))
    objective.optimizer.zero_grad()
    for part in objective.micro_batches(batch):
        torch.autograd.backward(objective.loss(part, elapsed, rng))
    if objective.max_gradient_norm is not None:
        nn.utils.clip_grad_norm_(objective.model.parameters(), objective.max_gradient_norm)
    objective.optimizer.step()


def minutes_for(objective: Objective[Batch], steps: int, run: Run) -> int:
    """Estimate how many minutes a run will take, rounded up.

    Args:
        objective: What will be trained. A few of its batches are timed.
        steps: The length of the run.
        run: The seed and the device.
    """
    return math.ceil(steps * seconds_a_step(objective, run) / 60)


def seconds_a_step(
    objective: Objective[Batch], run: Run, batches: Sequence[Batch] | None = None
) -> float:
    """Time the forward and backward passes of a few batches, and give the mean. No weight changes.

    Args:
        objective: What will be trained. Its model is left on the device.
        run: The seed and the device.
        batches: The batches to time, in place of the first few of an epoch.
    """
    rng = np.random.default_rng(run.seed)
    objective.model.to(run.device).train()
    seconds = []
    for batch in batches or objective.batches(rng)[:_TIMED_BATCHES]:
        started = time.perf_counter()
        for part in objective.micro_batches(batch):
            loss = objective.loss(part, 0.0, rng)
            torch.autograd.backward(loss)
            loss.item()  # waits for a GPU
        seconds.append(time.perf_counter() - started)
    if len(seconds) > 1:
        del seconds[0]  # the first pass is always slow
    return float(np.mean(seconds))


def _keep_if_best(state: State, model: nn.Module, score: float) -> None:
    if score > state.best_score:
        state.best_score = score
        state.stale_epochs = 0
        state.best_weights = {name: value.clone() for name, value in model.state_dict().items()}
    else:
        state.stale_epochs += 1


def batches_by_length(
    lengths: Sequence[int], size: int, rng: np.random.Generator
) -> list[list[int]]:
    """Batch examples of about the same length, so that little is padding.

    Args:
        lengths: The length of each example.
        size: How many go in a batch. One batch may have fewer.
        rng: Jitters the lengths by a tenth, so that epochs differ, and shuffles the batches.

    Returns:
        Lists of indices into `lengths`. Every index is in exactly one.
    """
    jittered = np.asarray(lengths) * rng.uniform(0.9, 1.1, len(lengths))
    order = np.argsort(jittered).tolist()
    batches = [order[start : start + size] for start in range(0, len(order), size)]
    return [batches[index] for index in rng.permutation(len(batches))]


def as_tensors(arrays: Mapping[str, NDArray[Any]], device: str | torch.device) -> dict[str, Tensor]:
    """Turn named `arrays` into tensors of the same names on `device`."""
    return {name: torch.as_tensor(array, device=device) for name, array in arrays.items()}
