"""Ids that several rows share, within one file or across files."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from mentionary.errors import MentionaryError
from mentionary.formats.base.lines import Lines
from mentionary.lexicon import Entry, Lexicon
from mentionary.lexicon.parents import ParentError
from mentionary.text.normalisation import name_key
from mentionary.utils.arguments import ArgumentError
from mentionary.utils.progress import counted

# A URI, or a code of a published vocabulary such as D001241 or HP:0001250, means one thing in every
# file. "1" or "P-001" means one thing only in its own file.
_PUBLISHED_ID = re.compile(r"\w+://|urn:|(?:[A-Za-z]+[:_])?[A-Z]?(?<=\D)\d{6}")
_ROUNDED_ID = re.compile(r"\d(?:[.,]\d+)?E\+\d\d")  # a long number, as a spreadsheet saves it


class KnownEntries:
    """The entries of the files that were read so far, which a further file may add to.

    Attributes:
        entries: The entries, not yet merged by id.
    """

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self._by_id: defaultdict[str, list[Entry]] = defaultdict(list)
        self._indexed_count = 0  # the index is built on demand, as a single file never needs it
        self._replacement_ids: defaultdict[str, list[str]] = defaultdict(list)
        self._places: dict[tuple[str, str], tuple[Lines, int]] = {}

    def remember_place(self, entry: Entry, lines: Lines, line: int) -> None:
        """Remember where an entry with parents stands, as they are checked only after all files.

        Args:
            entry: The entry.
            lines: Its file.
            line: Its line.
        """
        if entry.parents:
            self._places[entry.name, entry.type] = (lines, line)

    def with_id(self, entry_id: str) -> Sequence[Entry]:
        """The entries so far whose id is `entry_id`."""
        for entry in self.entries[self._indexed_count :]:
            self._by_id[entry.id].append(entry)
        self._indexed_count = len(self.entries)
        return self._by_id.get(entry_id, ())

    def add(self, entries: list[Entry], lines: Lines, *, is_table: bool) -> None:
        """Add a file's entries, with a warning where an earlier file gave an id to other names.

        Two tables that are each numbered from 1 are kept apart: the later entry's id gets its
        file's name in front. Ids of an ontology or a published vocabulary merge.

        Args:
            entries: The entries of the file.
            lines: The file.
            is_table: Whether the file is a table, whose ids may be its own.
        """
        reused = self._reused_ids(entries)
        new_ids = {}
        kept_apart = []
        merged = []
        for entry_id, rows in reused.items():
            agreeing_id = self._agreeing_id(entry_id, rows)
            if agreeing_id:
                new_ids[entry_id] = agreeing_id
            elif is_table and not _PUBLISHED_ID.match(entry_id):
                new_ids[entry_id] = self._replace_id(entry_id, lines.stem)
                kept_apart.append(entry_id)
            else:
                merged.append(entry_id)

        if kept_apart:
            lines.warn(
                f"{self._describe_clash(kept_apart, reused)} They stay apart, this one as "
                f"{new_ids[kept_apart[0]]!r}. To add names to an entry, repeat its name in the row."
            )
        if merged:
            lines.warn(
                f"{self._describe_clash(merged, reused)} They are merged. "
                "If they differ, give each an id of its own."
            )
        if new_ids:
            entries = [_with_new_ids(entry, new_ids) for entry in entries]
        self.entries += entries

    def lexicon(self, source: str) -> Lexicon:
        """Merge all the entries into a lexicon.

        Args:
            source: The names of the files, for an error whose row is not known.

        Raises:
            MentionaryError: If rows of one id differ in type, or a parent is at fault.
        """
        try:
            return Lexicon(self.entries)
        except MentionaryError as error:
            if isinstance(error, ParentError) and error.entry:
                for name in error.entry.names:
                    if (name, error.entry.type) in self._places:
                        lines, line = self._places[name, error.entry.type]
                        raise lines.error(str(error), line) from error
            raise MentionaryError(f"{source}: {error}") from error

    def _reused_ids(self, entries: list[Entry]) -> dict[str, list[Entry]]:
        """The entries of a new file whose id an earlier file has too, by that id."""
        if not self.entries:
            return {}
        reused = defaultdict(list)
        for entry in entries:
            if entry.id and self.with_id(entry.id):
                reused[entry.id].append(entry)
        return reused

    def _agreeing_id(self, entry_id: str, rows: list[Entry]) -> str | None:
        """The id, or an earlier replacement for it, whose entries share a name with `rows`."""
        for candidate in [entry_id, *self._replacement_ids.get(entry_id, ())]:
            if _share_a_name(rows, self.with_id(candidate)):
                return candidate
        return None

    def _replace_id(self, entry_id: str, file_stem: str) -> str:
        """Make an id that no entry has yet, such as "shrubs:1" for "1"."""
        new_id = f"{file_stem}:{entry_id}"
        while self.with_id(new_id):
            new_id = f"{file_stem}:{new_id}"
        self._replacement_ids[entry_id].append(new_id)
        return new_id

    def _describe_clash(self, ids: list[str], reused: dict[str, list[Entry]]) -> str:
        first_id = ids[0]
        name = reused[first_id][0].name
        earlier_name = self.with_id(first_id)[0].name
        more = f", and so for {counted(len(ids) - 1, 'more id')}" if len(ids) > 1 else ""
        return (
            f"the id {first_id!r:.80} is {name!r:.60} here but {earlier_name!r:.60} in an earlier "
            f"file{more}."
        )


def report_merged_rows(entries: Sequence[Entry], lines: Lines) -> None:
    """Note that rows of one id and different names merge, and warn where that looks like a fault.

    A table with a row for each synonym keeps an id's rows together. Where a plain number comes
    round again, two lists were more likely pasted into one.

    Args:
        entries: The entry of each row of a table.
        lines: The file.

    Raises:
        MentionaryError: If the rows share their id only because a spreadsheet rounded it.
    """
    first_rows: dict[str, Entry] = {}
    previous_id = ""
    is_noted = False
    is_warned = False
    for entry in entries:
        first = first_rows.setdefault(entry.id, entry)
        comes_round_again = entry.id != previous_id
        previous_id = entry.id
        if not entry.id or first.name == entry.name:
            continue

        example = f"{first.name!r:.60} and {entry.name!r:.60} by the id {entry.id!r:.80}"
        if _ROUNDED_ID.fullmatch(entry.id):
            raise ArgumentError(
                f"{lines.name}: a spreadsheet has rounded the ids, which would merge {example}. "
                "Export them again as text, or pass --column unused=id."
            )
        if not is_noted:
            lines.found.remark(f"rows of one id are one entry, such as {example}")
            is_noted = True
        if comes_round_again and not is_warned and not _PUBLISHED_ID.match(entry.id):
            fix = "If they differ, give each an id of its own, or pass --column unused=id."
            lines.warn(f"rows are merged, such as {example}. {fix}")
            is_warned = True


def _with_new_ids(entry: Entry, new_ids: dict[str, str]) -> Entry:
    parents = tuple(new_ids.get(parent, parent) for parent in entry.parents)
    return replace(entry, id=new_ids.get(entry.id, entry.id), parents=parents)


def _share_a_name(rows: Sequence[Entry], other_rows: Sequence[Entry]) -> bool:
    if rows[0].name == other_rows[0].name:  # the usual case, which needs no normalising
        return True
    return not _name_keys(rows).isdisjoint(_name_keys(other_rows))


def _name_keys(entries: Iterable[Entry]) -> set[str]:
    keys: set[str] = set()
    for entry in entries:
        keys.update(map(name_key, entry.names))
    return keys
