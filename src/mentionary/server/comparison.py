"""Setting a newly trained model beside the one in use, on the user's random sample."""

from dataclasses import asdict
from typing import Any

from mentionary.document import Document
from mentionary.pipeline import Pipeline
from mentionary.review.changes import CheckedPassage, text_digest
from mentionary.review.corrections import Corrections
from mentionary.review.queue import Review
from mentionary.review.trust import Sample, scored_names
from mentionary.server.results import Results

_MAX_DIFFERENCES = 20  # sentences
_ByDigest = dict[str, Document]


class Comparison:
    """Compares two models. The sample may grow between calls, and no document is tagged twice.

    Args:
        pipeline: The new model.
        results: The documents as the old model tags them.
    """

    def __init__(self, pipeline: Pipeline, results: Results) -> None:
        self.pipeline = pipeline
        self._results = results
        self._tagged: _ByDigest = {}

    def data(self, review: Review) -> dict[str, Any]:
        """Both models' scores on the sample of `review`, and some sentences where they differ."""
        self._results.documents.follow(review)
        corrections = review.corrections()
        sample = Sample(corrections)
        old = {text_digest(document.text): document for document in self._results.sampled(sample)}
        new = self._tag(old)
        new_score = sample.score(new.values())
        return {
            "old": asdict(sample.score(old.values())),
            "new": asdict(new_score),
            "too_few": "" if new_score.recall else str(new_score),
            "differences": self._differences(old, new, corrections),
        }

    def _tag(self, documents: _ByDigest) -> _ByDigest:
        """The documents as the new model tags them."""
        missing = [digest for digest in documents if digest not in self._tagged]
        tagged = self.pipeline.pipe(documents[digest] for digest in missing)
        self._tagged.update(zip(missing, tagged, strict=True))
        return {digest: self._tagged[digest] for digest in documents}

    def _differences(
        self, old: _ByDigest, new: _ByDigest, corrections: Corrections
    ) -> list[list[str]]:
        """For each such sentence, its HTML by the old model, by the new one, and by the user."""
        differences = []
        for passage in corrections.checked("sample"):
            if passage.document not in old:
                continue
            by_old = corrections.by_spelling(old[passage.document])
            by_new = corrections.by_spelling(new[passage.document])
            if scored_names(by_old, passage) == scored_names(by_new, passage):
                continue
            by_user = corrections(old[passage.document])
            differences.append([self._html(side, passage) for side in (by_old, by_new, by_user)])
            if len(differences) == _MAX_DIFFERENCES:
                break
        return differences

    def _html(self, document: Document, passage: CheckedPassage) -> str:
        widened = CheckedPassage.of("place", document, passage.start, passage.end)
        return self._results.documents.renderer.stretch(document, widened.start, widened.end)
