"""The page's routes that train a model, set it beside the old one, and keep one of the two."""

from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from typing import Any

from fastapi import APIRouter, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from mentionary.dialogue.combined import CombinedLinker
from mentionary.errors import MentionaryError
from mentionary.pipeline import load
from mentionary.review.changes import Decision, decisions_by_key
from mentionary.review.checking import checked_records, without_sample
from mentionary.review.decisions import DecisionFile
from mentionary.review.queue import Review
from mentionary.server.batching import Batcher
from mentionary.server.comparison import Comparison
from mentionary.server.responses import json_response
from mentionary.server.results import Results
from mentionary.server.store import ResultStore
from mentionary.server.trainer import TrainingRun
from mentionary.utils.extras import require

_NOTHING_LOST = "Your model, corrections and checked sentences are as they were."


class StartRequest(BaseModel):
    """The `id` of the results whose text to train on."""

    id: str


class KeepRequest(BaseModel):
    """Whether the user keeps the `new` model, whose `folder` the page showed."""

    new: bool
    folder: str


@dataclass
class _Candidate:
    """A model that is being trained, or waits to be kept.

    Attributes:
        run: Its training.
        results: The text that it learns from, and on which it is compared.
        learned: The decisions that are in its list.
        comparison: Has the model, once it is trained and loaded.
    """

    run: TrainingRun
    results: Results
    learned: list[Decision]
    comparison: Comparison | None = None


class Training:
    """Trains one model at a time for the server. It never writes over a model.

    Args:
        review: Has the list and the checked sentences, and gets the model that is kept.
    """

    def __init__(self, review: Review) -> None:
        self._review = review
        self._model_name = review.file.path.stem.removesuffix(".decisions")
        self._candidate: _Candidate | None = None
        self._last_outcome = ""
        self._lock = Lock()

    def start(self, results: Results) -> None:
        """Train on the list, the text of `results` and the checked sentences.

        Raises:
            MentionaryError: If training is not installed or is under way, or there is no list.
        """
        review = self._review
        require("train", "Training")
        if review.is_dialogue and not isinstance(review.base.model.linker, CombinedLinker):
            raise MentionaryError("Training needs a list of names. Start the server with one.")
        with self._lock:
            if self._candidate and self._candidate.run.state == "running":
                raise MentionaryError("A model is being trained already. Stop that first.")
            learned = list(decisions_by_key(review.file.decisions).values())
            corrections = review.corrections()
            lexicon = review.lexicon()
            texts = without_sample((shown.original for shown in results.documents), corrections)
            labels = list(checked_records(corrections, "check", lexicon.types))
            run = TrainingRun(self._free_folder(), lexicon, texts, labels)
            self._candidate = _Candidate(run, results, learned)
            self._last_outcome = ""

    def stop(self) -> None:
        """End the training, if there is one."""
        if self._candidate:
            self._candidate.run.stop()

    def keep(self, folder: str, *, new: bool) -> None:
        """Go on with the new model or the old one. Both folders stay.

        Args:
            folder: The folder of the new model, as the page showed it.
            new: Whether to go on with the new model.

        Raises:
            MentionaryError: If the model in `folder` is not the one that waits to be kept.
        """
        with self._lock:
            candidate = self._candidate
            if not candidate or not candidate.comparison or str(candidate.run.folder) != folder:
                raise MentionaryError("That model no longer waits. Another tab has chosen.")
            if new:
                file = DecisionFile(_decisions_path(candidate.run.folder), candidate.run.folder)
                self._review.switch(candidate.comparison.pipeline, candidate.learned, file)
                self._last_outcome = f"The new model is in use. From now on, pass --model {folder}"
            else:
                self._last_outcome = f"The old model stays in use. The new one is in {folder}"
            self._candidate = None

    @property
    def is_finished(self) -> bool:
        """Whether a new model waits to be kept. `status` then tags with it."""
        return self._candidate is not None and self._candidate.run.state == "finished"

    def status(self) -> dict[str, Any]:
        """The state of the training, and at its end how the two models compare."""
        candidate = self._candidate
        if candidate is None:
            return {"state": "idle", "message": self._last_outcome, "log": []}
        run = candidate.run
        state = run.state  # read once, since another thread changes it
        status: dict[str, Any] = {"state": state, "folder": str(run.folder), "log": list(run.log)}
        if state == "running":
            status["message"] = run.progress
            status["share"] = run.share
        elif state == "stopped":
            status["message"] = f"You stopped the training. {_NOTHING_LOST}"
        elif state == "failed":
            status["message"] = f"The training failed: {run.problem} {_NOTHING_LOST}"
        else:
            status["message"] = f"The new model is in {run.folder}"
            status |= self._comparison(candidate).data(self._review)
        return status

    def _comparison(self, candidate: _Candidate) -> Comparison:
        if candidate.comparison is None:
            pipeline = load(candidate.run.folder, device=self._review.base.device)
            if self._review.is_dialogue:
                pipeline = pipeline.with_people()
            candidate.comparison = Comparison(pipeline, candidate.results)
        return candidate.comparison

    def _free_folder(self) -> Path:
        """The first of NAME-2, NAME-3 and so on that is unused, beside the decisions file."""
        number = 2
        while True:
            folder = self._review.file.path.with_name(f"{self._model_name}-{number}")
            if not folder.exists() and not _decisions_path(folder).exists():
                return folder
            number += 1


def training_routes(training: Training, batcher: Batcher, store: ResultStore) -> APIRouter:
    """Make the routes. Each answers with the training's status.

    Args:
        training: What the routes start, stop and ask.
        batcher: Runs the new model for the comparison, in its turn.
        store: Has the text to train on.
    """
    router = APIRouter(prefix="/page/training", include_in_schema=False)

    @router.get("")
    async def status() -> Response:
        if training.is_finished:
            return json_response(await batcher.call(training.status))
        return json_response(await run_in_threadpool(training.status))

    @router.post("/start")
    async def start(body: StartRequest) -> Response:
        await run_in_threadpool(training.start, store[body.id])
        return await status()

    @router.post("/stop")
    async def stop() -> Response:
        await run_in_threadpool(training.stop)
        return await status()

    @router.post("/keep")
    async def keep(body: KeepRequest) -> Response:
        await run_in_threadpool(training.keep, body.folder, new=body.new)
        return await status()

    return router


def _decisions_path(folder: Path) -> Path:
    return folder.with_name(f"{folder.name}.decisions.json")
