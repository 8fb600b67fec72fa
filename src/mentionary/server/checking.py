"""The page's routes for checking sentences, and for exporting the checked ones."""

from typing import Any

from fastapi import APIRouter, Response
from pydantic import BaseModel

from mentionary.errors import MentionaryError
from mentionary.formats.documents.records import to_line
from mentionary.review.changes import stamp
from mentionary.review.checking import Purpose, SentenceLocation, checked_records
from mentionary.review.queue import Review
from mentionary.review.trust import SampleScore
from mentionary.server.batching import Batcher
from mentionary.server.outcomes import describe
from mentionary.server.responses import json_response
from mentionary.server.results import Results
from mentionary.server.store import ResultStore


class SentenceRequest(BaseModel):
    """Which sentence a tab wants.

    Attributes:
        id: The id of the results that the sentence is from.
        at: The sentence that the tab has on show, or None for the next.
        skipped: The sentences that the user has passed over.
    """

    id: str
    at: SentenceLocation | None = None
    skipped: set[SentenceLocation] = set()


class ConfirmRequest(SentenceRequest):
    """The sentence that a tab is `at`, with the `stamp` of the marks that it showed."""

    at: SentenceLocation
    stamp: str


def checking_routes(review: Review, batcher: Batcher, store: ResultStore) -> APIRouter:
    """Make the routes.

    Args:
        review: Stores the checked sentences.
        batcher: Tags the next sentence again, if the model has learned since it was tagged.
        store: Has the documents that the sentences are drawn from.
    """
    router = APIRouter(prefix="/page", include_in_schema=False)

    def next_sentence(body: SentenceRequest) -> SentenceLocation | None:
        results = store[body.id]
        sentence = results.sentences(review).next(review.corrections(), body.skipped)
        if sentence is not None:
            batcher.wait_for(results.tag_again, review, sentence.number)
        return sentence

    def offer(results: Results, sentence: SentenceLocation | None) -> dict[str, Any]:
        corrections = review.corrections()
        return {
            "sentence": _sentence_data(results, review, sentence) if sentence else None,
            "to_train_on": len(list(corrections.checked("check"))),
            "in_sample": len(list(corrections.checked("sample"))),
            "trust": results.trust(review) or str(SampleScore()),
        }

    @router.post("/sentence")
    def sentence(body: SentenceRequest) -> Response:
        return json_response(offer(store[body.id], body.at or next_sentence(body)))

    @router.post("/confirm")
    def confirm(body: ConfirmRequest) -> Response:
        results = store[body.id]
        document = results.document(body.at.number, review).corrected
        passage = results.sentences(review).passage(document, body.at)
        if stamp(passage) != body.stamp:
            raise MentionaryError("The marks in this sentence have changed. Look at it again.")
        review.record([passage])
        data = offer(results, next_sentence(body))
        return json_response(data | {"made": describe(passage, review)})

    @router.get("/sentences.jsonl")
    def export(purpose: Purpose) -> Response:
        lines = [to_line(record) for record in checked_records(review.corrections(), purpose)]
        return Response(b"".join(lines), media_type="application/jsonl")

    return router


def _sentence_data(results: Results, review: Review, sentence: SentenceLocation) -> dict[str, Any]:
    document = results.document(sentence.number, review).corrected
    if not 0 <= sentence.start < sentence.end <= len(document.text):
        raise MentionaryError("There is no such sentence. Reload the page.")
    passage = results.sentences(review).passage(document, sentence)
    renderer = results.documents.renderer
    html = renderer.excerpt(sentence.number, document, passage.start, passage.end)
    return {"at": sentence, "html": html, "stamp": stamp(passage), "purpose": passage.action}
