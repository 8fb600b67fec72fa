"""The results that the server holds for its tabs."""

from fastapi import HTTPException

from mentionary.server import limits
from mentionary.server.results import Results


class ResultStore:
    """The results of the server's start, and of the latest uploads so that they outlast a reload.

    Args:
        start: The documents that the server was started with, if any.

    Attributes:
        uploads: The results of uploads by id, with the most recently used at the end.
    """

    def __init__(self, start: Results | None) -> None:
        self.start = start
        self.uploads: dict[str, Results] = {}

    def __getitem__(self, id: str) -> Results:
        """The results with this id. An unknown id is a 404."""
        if self.start and id == self.start.id:
            return self.start
        results = self.uploads.pop(id, None)
        if results is None:
            raise HTTPException(404, "The server no longer holds these documents. Tag them again.")
        self.uploads[id] = results
        return results

    def make_room(self, newest: Results) -> None:
        """Drop the least recently used uploads, but never the `newest`, until the rest fit."""
        for id in list(self.uploads):
            if id != newest.id and self._is_overfull():
                del self.uploads[id]

    def _is_overfull(self) -> bool:
        characters = sum(results.documents.characters for results in self.uploads.values())
        return len(self.uploads) > limits.MAX_RESULTS or characters > limits.MAX_RESULT_CHARACTERS
