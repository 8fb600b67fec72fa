"""What the user decided about names, its file, and the lexicon that follows from it."""

import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Literal, get_args

from mentionary.errors import MentionaryError
from mentionary.lexicon import Entry, Lexicon
from mentionary.utils.files import staged
from mentionary.utils.progress import logger

FORMAT_VERSION = 1
Action = Literal["new", "synonym", "reject"]


@dataclass(frozen=True, slots=True)
class Decision:
    """A ruling on a name, for the entries in `ids`. With `force`, it overrules the audit."""

    action: Action
    name: str
    type: str
    ids: tuple[str, ...]
    force: bool = False


class DecisionFile:
    """The decisions in the order that they were made. The file is only made by the first."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._content = self._read()
        self.decisions = () if self._content is None else _parse(self._content, path)

    def save(self, decisions: Sequence[Decision]) -> None:
        """Return once these are on disk. A crash leaves either them or the ones before."""
        if self._read() != self._content:
            raise MentionaryError(
                f"Something else has changed {self.path}. Restart the server to take that in."
            )
        lines = ",\n".join(json.dumps(asdict(own), ensure_ascii=False) for own in decisions)
        text = f'{{"format_version": {FORMAT_VERSION}, "decisions": [\n{lines}\n]}}\n'
        content = text.encode(errors="backslashreplace")
        with staged(self.path) as draft, draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        self._content, self.decisions = content, tuple(decisions)
        _sync_folder(self.path.resolve().parent)

    def _read(self) -> bytes | None:
        return self.path.read_bytes() if self.path.exists() else None


def decided_lexicon(lexicon: Lexicon, decisions: Iterable[Decision]) -> Lexicon:
    """A copy of the lexicon with the decisions in it. To apply them twice changes nothing."""
    entries = {entry.id: entry for entry in lexicon}
    for decision in decisions:
        for own in decision.ids:
            if decision.action != "synonym":
                entries.setdefault(own, Entry(decision.name, decision.type, own))
            if own in entries:
                entries[own] = _ruled(entries[own], decision)
            else:
                logger.warning("The list has no id %r, so %r is not added.", own, decision.name)
    return Lexicon(entries.values())


def _ruled(entry: Entry, decision: Decision) -> Entry:
    name = decision.name
    forced, blocked = (tuple(n for n in own if n != name) for own in (entry.forced, entry.blocked))
    if decision.action == "reject":
        return replace(entry, forced=forced, blocked=(*blocked, name))
    return replace(
        entry,
        synonyms=entry.synonyms if name in entry.names else (*entry.synonyms, name),
        forced=(*forced, name) if decision.force else entry.forced,
        blocked=blocked,
    )


def _parse(content: bytes, path: Path) -> tuple[Decision, ...]:
    try:
        stored = json.loads(content)
        if stored["format_version"] > FORMAT_VERSION:
            raise MentionaryError(
                f"{path} has format version {stored['format_version']}, and this Mentionary "
                f"reads up to {FORMAT_VERSION}. Upgrade Mentionary."
            )
        return tuple(_decision(Decision(**fields)) for fields in stored["decisions"])
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        problem = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise MentionaryError(
            f"{path} is no file of decisions: {problem}. Mend it, or give another --decisions."
        ) from error


def _decision(read: Decision) -> Decision:
    is_whole = read.action in get_args(Action) and isinstance(read.force, bool)
    words = [read.name, read.type, *read.ids]
    if (
        not is_whole
        or isinstance(read.ids, str)
        or not all(isinstance(w, str) and w for w in words)
    ):
        raise ValueError(f"the decision on {read.name!r} has a wrong value")
    return replace(read, ids=tuple(read.ids))


def _sync_folder(folder: Path) -> None:
    """A rename outlasts a power cut only once its folder is flushed. Windows has no such call."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
