"""What the user decided about spellings, the file that stores it, and the lexicon that follows."""

import codecs
import hashlib
import json
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from mentionary.document import Document, Entity, Mention
from mentionary.errors import MentionaryError
from mentionary.lexicon import Entry, Lexicon
from mentionary.lexicon.matching import Matcher
from mentionary.pipeline import Pipeline
from mentionary.text.normalisation import name_key
from mentionary.utils.files import staged
from mentionary.utils.progress import logger

FORMAT_VERSION = 2
Action = Literal["new", "synonym", "no_entry", "no_name", "reject"]
_FORMAT_1_ACTIONS = ("new", "synonym", "reject")
_Word = Annotated[str, Field(min_length=1)]


@dataclass(frozen=True, slots=True)
class Decision:
    """The user's answer about one spelling. It also holds for its other cases and its plural.

    Attributes:
        action: "new" makes it an entry, "synonym" a name of an entry, "no_entry" a mention that
            is not linked (NIL), and "no_name" no mention of any type. "reject", which only older
            files have, makes it no mention of this type.
        name: The spelling.
        type: The type of its entry, or else the one that it was found under.
        ids: The entry that it makes, joins, or must not be linked to.
        force: Whether it overrules the audit, and other entries that have the name.
    """

    action: Action
    name: _Word
    type: _Word
    ids: tuple[_Word, ...]
    force: bool = False

    @property
    def stamp(self) -> str:
        """A short hash, by which a browser tab says which decision it has seen."""
        return hashlib.blake2s(ascii(self).encode(), digest_size=6).hexdigest()


class _Version(BaseModel):
    format_version: int


class _Stored(_Version):
    model_config = ConfigDict(extra="forbid", strict=True)
    decisions: tuple[Decision, ...]


class DecisionFile:
    """The decisions in the order that they were made. The first one makes the file.

    Args:
        path: The file, which need not exist.

    Raises:
        MentionaryError: The file is damaged, or of a later format.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._content = self._read()
        self.decisions = () if self._content is None else _parse(self._content, path)

    def save(self, decisions: Sequence[Decision]) -> None:
        """Replace the decisions, and return once they are on disk.

        A crash leaves either these or the ones before. The format is the oldest that can hold them.

        Raises:
            MentionaryError: Another program has changed the file since it was read.
            OSError: It cannot be written.
        """
        if self._read() != self._content:
            raise MentionaryError(
                f"Something else has changed {self.path}. Restart the server to take that in."
            )
        version = 1 if all(d.action in _FORMAT_1_ACTIONS for d in decisions) else FORMAT_VERSION
        lines = ",\n".join(json.dumps(asdict(d), ensure_ascii=False) for d in decisions)
        content = f'{{"format_version": {version}, "decisions": [\n{lines}\n]}}\n'.encode()
        with staged(self.path) as draft, draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        self._content, self.decisions = content, tuple(decisions)
        _sync_folder(self.path.resolve().parent)

    def _read(self) -> bytes | None:
        return self.path.read_bytes() if self.path.exists() else None


def with_decisions(pipeline: Pipeline, path: Path) -> Pipeline:
    """The same model, with the decisions of a file in its lexicon.

    Raises:
        MentionaryError: The file is missing or damaged.
    """
    if not path.is_file():
        raise MentionaryError(f"There is no file {path}. `serve` makes it with the first decision.")
    decisions = DecisionFile(path).decisions
    return pipeline.with_lexicon(decided_lexicon(pipeline.model.matcher, decisions))


def standing(decisions: Iterable[Decision]) -> dict[str, Decision]:
    """The last decision on each spelling, by `name_key`, from the oldest to the newest."""
    by_key: dict[str, Decision] = {}
    for decision in decisions:
        by_key.pop(key := name_key(decision.name), None)
        by_key[key] = decision
    return by_key


def decided_lexicon(matcher: Matcher, decisions: Iterable[Decision]) -> Lexicon:
    """A copy of the matcher's lexicon with the decisions in it. To apply them twice is harmless.

    A decision about an id that the lexicon lacks is left out, with a warning.
    """
    entries = {entry.id: entry for entry in matcher.lexicon}
    by_key = standing(decisions)
    for decision in by_key.values():
        for entry_id in decision.ids if decision.action == "new" else ():
            entries.setdefault(entry_id, Entry(decision.name, decision.type, entry_id))
    types = sorted({entry.type for entry in entries.values()})
    for key, decision in by_key.items():
        ids = list(decision.ids)
        if decision.action in ("no_entry", "no_name"):
            ids += [entry.id for entry in matcher.entries_keyed(key)]
        if decision.action == "no_name":
            # A list blocks a name for one type, so each type has an entry that gathers them.
            for type in {*types, decision.type}:
                ids.append(holder := f"no name ({type})")
                entries.setdefault(holder, Entry(decision.name, type, holder))
        for entry_id in ids:
            if decision.action == "reject":
                entries.setdefault(entry_id, Entry(decision.name, decision.type, entry_id))
            if entry_id in entries:
                entries[entry_id] = _decided_entry(entries[entry_id], decision)
            else:
                logger.warning(
                    "The list has no id %r, so the decision on %r is not applied.",
                    entry_id,
                    decision.name,
                )
    return Lexicon(entries.values())


def decided_document(
    document: Document, decisions: Mapping[str, Decision], entry_of: Callable[[str], Entry | None]
) -> Document:
    """Apply decisions to the mentions that a document came with. It finds no further ones.

    Args:
        document: A tagged document.
        decisions: As `standing` gives them.
        entry_of: Gives the entry with an id, also one that a decision made.
    """
    mentions: list[Mention] = []
    for mention in document.mentions:
        decision = decisions.get(name_key(mention.text))
        if decision is None or (decision.action == "reject" and decision.type != mention.type):
            mentions.append(mention)
        elif decision.action == "no_entry":
            mentions.append(replace(mention, entities=[]))
        elif decision.action in ("new", "synonym"):
            if entry := next(filter(None, map(entry_of, decision.ids)), None):
                link = Entity(entry.id, entry.name, match="exact")
                mention = Mention(
                    mention.start, mention.end, mention.text, entry.type, 1.0, "lexicon", [link]
                )
            mentions.append(mention)
    return replace(document, mentions=mentions)


def _decided_entry(entry: Entry, decision: Decision) -> Entry:
    name, key = decision.name, name_key(decision.name)

    def marked(names: tuple[str, ...], is_marked: bool) -> tuple[str, ...]:
        others = tuple(other for other in names if name_key(other) != key)
        return tuple(sorted((*others, name))) if is_marked else others

    if decision.action == "no_entry":
        return replace(entry, forced=marked(entry.forced, False), never=marked(entry.never, True))
    is_blocked = decision.action in ("no_name", "reject")
    is_listed = key in map(name_key, entry.names) if is_blocked else name in entry.names
    was_forced = key in map(name_key, entry.forced)
    return replace(
        entry,
        synonyms=entry.synonyms if is_listed else (*entry.synonyms, name),
        forced=marked(entry.forced, not is_blocked and (decision.force or was_forced)),
        blocked=marked(entry.blocked, is_blocked),
        never=marked(entry.never, False),
    )


def _parse(content: bytes, path: Path) -> tuple[Decision, ...]:
    text = content.removeprefix(codecs.BOM_UTF8)  # which an editor may have added
    try:
        if (version := _Version.model_validate_json(text).format_version) > FORMAT_VERSION:
            raise MentionaryError(
                f"{path} has format version {version}, and this Mentionary reads up to "
                f"{FORMAT_VERSION}. Upgrade Mentionary."
            )
        return _Stored.model_validate_json(text).decisions
    except ValidationError as error:
        first = error.errors()[0]
        place = [f"number {at + 1}" if isinstance(at, int) else at for at in first["loc"]]
        problem = ": ".join(filter(None, [", ".join(place), first["msg"]]))
        raise MentionaryError(
            f"{path} is no file of decisions: {problem}. Mend it, or give another --decisions."
        ) from error


def _sync_folder(folder: Path) -> None:
    """A rename outlasts a power cut only once its folder is flushed. Windows has no such call."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
