"""A list of names as people type or paste it: one a line, with bullets, numbers and headings."""

import re
from collections.abc import Sequence

from mentionary.formats.base.lines import Lines
from mentionary.formats.base.table import Row, unprotect
from mentionary.formats.lexicon.headers import header_roles, is_header_word, names_a_kind
from mentionary.formats.lexicon.markers import marker_lengths
from mentionary.lexicon import Entry
from mentionary.text.normalisation import name_key

_VERBATIM_FIX = "To take each line as it stands, pass --column name=1."
_MAX_TITLE_LINES = 3
_SAMPLE_LINES = 200  # which show how a list is written
_MAX_ACRONYM_LENGTH = 5  # a longer word in capitals is styled so

# Only a line that starts or ends in one of these can be a rule, a heading or a wrapped name.
_MARKUP_CHARACTERS = frozenset("-=_*~`#/\"'“[]:：,;")
_RULE = re.compile(r"[-=_*~]{3,}+|```\w*|[-*\[\]]")
_HEADING = re.compile(r"(?:#{1,6}|//)\s.*|.*[:：][*_]{0,2}|--.+--|==.+==")
_WRAPPED_NAME = re.compile(r"\*\*([^*]+)\*\*|`([^`]+)`|\"([^\"]+)\"|'([^']+)'|“([^”]+)”")
_MARKER_CELL = re.compile(r"[^\w\s]\ufe0f?|o|\(?\w{1,4}[.)]")
_PLURAL = re.compile(r"(?i)[a-z]{2}[^\W\daiosu]s$")
_TYPED_DELIMITER = re.compile(r"[,;:] | [-–—=] | {2}")


def list_items(rows: Sequence[Row]) -> list[str] | None:
    """Check whether a file's rows are a plain list, and no table.

    A list may have second cells too: a word processor puts a tab after a bullet, and indents by
    tabs. An indented item is given a bullet.

    Args:
        rows: The rows that are not empty.

    Returns:
        The text of each row, or None if the rows are a table.
    """
    items = []
    must_have_marker = set()
    for index, row in enumerate(rows):
        if len(row.cells) == 1:
            items.append(row.cells[0])
            continue
        filled = [cell for cell in row.cells if cell]
        if len(filled) == 1:
            is_indented = not row.cells[0] and rows[0].cells[0]
            item = f"•\t{filled[0]}" if is_indented else filled[0]
        elif len(filled) == 2 and _MARKER_CELL.fullmatch(filled[0]):
            item = "\t".join(filled)
        else:
            return None
        items.append(item)
        if "\t" in item:
            must_have_marker.add(index)
    if must_have_marker and not must_have_marker.issubset(marker_lengths(items)):
        return None
    return items


def read_plain_list(
    items: list[str], rows: Sequence[Row], lines: Lines, entity_type: str
) -> list[Entry]:
    """Read an entry from each line that holds a name.

    What is left out is noted, and what is in doubt gets a warning.

    Args:
        items: What `list_items` gave for the rows.
        rows: The rows, whose line numbers show where blank lines are.
        lines: The file, for notes and warnings.
        entity_type: The type of the entries. A first line that says the same is a heading.
    """
    names = _PlainList(items, rows, lines, entity_type).names()
    if len(names) == 1:
        parts = re.split(r"[,;] +", names[0])
        if len(parts) > 2:  # as in "elm, oak, and ash"
            problem = f"the line is read as {len(parts)} names. {_VERBATIM_FIX}"
            lines.warn_once(problem, rows[-1].line)
            return [_entry(_name_in_sentence(part), entity_type) for part in parts]
    if names:
        lines.found.remark(f"the first name is {names[0]!r:.60}")
    _warn_of_columns(names[:_SAMPLE_LINES], rows[0].line, lines)
    return [_entry(" ".join(name.split()), entity_type) for name in names]


class _PlainList:
    """Tells the names of a list from its headings. Lines go by their index among the items."""

    def __init__(
        self, items: list[str], rows: Sequence[Row], lines: Lines, entity_type: str
    ) -> None:
        self._items = items
        self._rows = rows
        self._lines = lines
        self._entity_type = entity_type
        self._markers = marker_lengths(items)
        self._texts = items.copy()  # without their markers
        for index, length in self._markers.items():
            self._texts[index] = items[index][length:]

    def names(self) -> list[str]:
        texts = self._texts
        if self._markers:
            self._lines.found.remark("bullets and numbers are no part of a name")

        with_markup = [index for index, text in enumerate(texts) if _may_have_markup(text)]
        rules = {index for index in with_markup if _RULE.fullmatch(texts[index])}
        headings = self._headings(with_markup, rules)
        for index in with_markup:
            texts[index] = _unwrapped(texts[index])

        left_out = headings | rules
        kept = [index for index, text in enumerate(texts) if text and index not in left_out]
        title_count = self._count_titles(kept[:_SAMPLE_LINES])
        titles = kept[:title_count]
        heading_items = [self._items[index] for index in sorted(headings.union(titles))]
        self._lines.found.name("heading| left out", heading_items)

        # In lists that were joined end to end, a header such as "name" comes again.
        headers = [texts[index] for index in titles if is_header_word(texts[index])]
        header = headers[0] if headers else None
        return [texts[index] for index in kept[title_count:] if texts[index] != header]

    def _headings(self, with_markup: list[int], rules: set[int]) -> set[int]:
        """The lines that are headings by their markup, or by standing above bullets."""
        headings = {index for index in with_markup if _HEADING.fullmatch(self._texts[index])}
        headings -= rules
        headings |= {index - 1 for index in rules if self._is_underline(index)}
        unmarked = self._lines_above_markers() - rules - headings
        if unmarked:
            self._warn_of_heading(min(unmarked))
        return headings | unmarked

    def _opens_section(self, index: int) -> bool:
        """Whether a line is the first, or has a blank line above it."""
        return index == 0 or self._rows[index].line > self._rows[index - 1].line + 1

    def _is_underline(self, index: int) -> bool:
        """Whether a rule underlines the first line of a section, and does not just part names."""
        if index in (0, len(self._texts) - 1):
            return False
        return self._texts[index].startswith(("--", "==")) and self._opens_section(index - 1)

    def _lines_above_markers(self) -> set[int]:
        """Where most lines have markers, the lines without one that head a run of them."""
        if len(self._markers) < len(self._texts) / 2:
            return set()
        above_runs = {index - 1 for index in self._markers if index > 0}
        above_runs -= self._markers.keys()
        first_marked = min(self._markers)
        if 0 < first_marked <= _MAX_TITLE_LINES:
            # Where the first run has a heading, so have the others.
            return above_runs.union(range(first_marked))
        return {index for index in above_runs if self._opens_section(index)}

    def _count_titles(self, kept: list[int]) -> int:
        """How many of the first `kept` lines are a title or a header, and no names."""
        for position, index in enumerate(kept[:_MAX_TITLE_LINES]):
            text = self._texts[index]
            below = kept[position + 1 :]
            if index in self._markers:
                return position
            if is_header_word(text) and header_roles([text]) == ["name"]:
                return position + 1  # all lines under "Name" are names
            if not below:
                return position
            if not self._is_title(index, below):
                self._warn_if_like_title(index, below)
                return position
            self._warn_of_heading(index)
        return min(len(kept), _MAX_TITLE_LINES)

    def _is_title(self, index: int, below: list[int]) -> bool:
        """Whether a line at the top is a title. Its words may show it, and its looks need help.

        "Jenkins" may just come first, but not also be the only plural, in a spreadsheet.
        """
        text = self._texts[index]
        texts_below = [self._texts[later] for later in below]
        if is_header_word(text):
            return True
        # A list may itself consist of such words: "device", "screen", "software".
        if names_a_kind(text) and not any(map(names_a_kind, texts_below[_MAX_TITLE_LINES - 1 :])):
            return True

        is_spreadsheet = self._lines.suffix in (".csv", ".tsv", ".xlsx")
        file_name = self._lines.stem.replace("_", " ")
        repeats_type = name_key(text) in (name_key(self._entity_type), name_key(file_name))
        if repeats_type and (is_spreadsheet or _is_plural(text)):
            return True

        is_styled_apart = _is_styled_apart(text, texts_below)
        is_only_plural = _is_only_plural(text, texts_below)
        if _is_plural(text) and sum([is_styled_apart, is_only_plural, is_spreadsheet]) >= 2:
            return True
        is_phrase = text.count(" ") > 1
        return self._is_set_off(index, below) and (is_styled_apart or is_only_plural or is_phrase)

    def _is_set_off(self, index: int, below: list[int]) -> bool:
        """Whether a line has a gap under it, and the several lines below have none among them."""
        first_line = self._rows[below[0]].line
        last_line = self._rows[below[-1]].line
        has_gap = first_line > self._rows[index].line + 1
        return has_gap and len(below) > 1 and last_line - first_line == len(below) - 1

    def _warn_of_heading(self, index: int) -> None:
        problem = f"{self._texts[index]!r:.60} is read as a heading. {_VERBATIM_FIX}"
        self._lines.warn_once(problem, self._rows[index].line)

    def _warn_if_like_title(self, index: int, below: list[int]) -> None:
        text = self._texts[index]
        texts_below = [self._texts[later] for later in below]
        is_capitalised_plural = text[0].isupper() and _is_only_plural(text, texts_below)
        if is_capitalised_plural or _is_styled_apart(text, texts_below):
            problem = f"{text!r:.60} is read as a name. If it is a heading, end it with a colon."
            self._lines.warn_once(problem, self._rows[index].line)


def _entry(text: str, entity_type: str) -> Entry:
    """The entry of one line. flashtext writes a synonym as "k8s=>Kubernetes"."""
    synonym, _, name = map(str.strip, text.rpartition("=>"))
    if name and synonym:
        return Entry(name, entity_type, synonyms=(synonym,))
    return Entry(text, entity_type)


def _may_have_markup(text: str) -> bool:
    return text[0] in _MARKUP_CHARACTERS or text[-1] in _MARKUP_CHARACTERS


def _unwrapped(text: str) -> str:
    """A name without the quotes, stars or last comma that it had in code or in Markdown."""
    text = unprotect(text).rstrip(",; ")
    wrapped = _WRAPPED_NAME.fullmatch(text)
    if wrapped:
        return "".join(wrapped.groups(default="")).strip()
    return text


def _name_in_sentence(part: str) -> str:
    """One of several names on a line, without the "and" or the list's brackets."""
    bare = part.removeprefix("and ").strip("[]")
    return _unwrapped(bare) or part


def _is_plural(text: str) -> bool:
    """Whether a text is one or two words that end as an English plural does."""
    return text.count(" ") < 2 and bool(_PLURAL.search(text))


def _is_only_plural(text: str, below: list[str]) -> bool:
    """Whether a line is a plural, and under a quarter of the lines below it are."""
    return _is_plural(text) and sum(map(_is_plural, below)) < (len(below) - 1) / 4


def _is_styled_apart(text: str, below: list[str]) -> bool:
    """Whether only this line starts with a capital, or only it is a long word in capitals."""
    if len(below) < 2:
        return False
    if text.isupper():
        return _is_long_in_capitals(text) and not any(map(_is_long_in_capitals, below))
    return text[0].isupper() and not any(other[:2].istitle() for other in below)


def _is_long_in_capitals(text: str) -> bool:
    return text.isupper() and len(text) > _MAX_ACRONYM_LENGTH


def _warn_of_columns(names: list[str], first_line: int, lines: Lines) -> None:
    """Only the user can tell that "Bearing, ball" is one name, and "aspirin, Drug" is not."""
    with_delimiter = [name for name in names if _TYPED_DELIMITER.search(name)]
    if 3 * len(with_delimiter) > 2 * len(names):
        lines.warn_once(
            f"each line is read as one name, such as {with_delimiter[0]!r:.60}. If it holds more, "
            "put each name on a line, or part the columns by tabs under a header (name, type, "
            "synonyms).",
            first_line,
        )
