"""The rows of an Excel workbook, as its cells show them."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, time
from itertools import islice
from typing import IO, Any, NamedTuple
from zipfile import ZipFile

from mentionary.errors import MentionaryError
from mentionary.formats.base.json_values import plain_value
from mentionary.formats.base.lines import Lines
from mentionary.formats.base.number_formats import shown_number
from mentionary.formats.base.options import ChoiceError
from mentionary.formats.base.table import Row
from mentionary.formats.base.unpacking import check_unpacked, expecting_archive

MAX_GAPS = 50_000_000  # cells that take room in a row, though the file does not hold them
_FIX = "Save it as .xlsx with no password, or as CSV"
_STRICT_NAMESPACE = b"//purl.oclc.org/ooxml/"
_MAX_ROWS = 1_048_576  # Excel's own limit
_MAX_UNPACKED_BYTES = 2 * 10**9
_BATCH_ROWS = 200
_CHUNK_BYTES = 2**20
_OVERLAP_BYTES = 2**16  # longer than any formula

# openpyxl reports neither merged cells nor unsaved formulas while it streams.
_MERGED_CELL = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})["']""")
_UNSAVED_FORMULA = re.compile(
    rb"""<(\w{1,9}:|)c\ r="(?P<column>[A-Z]{1,3})(?P<row>\d{1,7})"  # a cell,
         (?![^<>]*\bt="str")[^<>]*+>                                # whose result is no text,
         \s*+<\1f\b[^<>]*+>(?:[^<]*+</\1f>)?                        # with a formula,
         \s*+(?:<\1v\s*/>|<\1v>(?P<zero>0?)</\1v>)?                 # and no value, or 0
         \s*+</\1c>""",
    re.VERBOSE,
)


class _MergedCell(NamedTuple):
    """A cell that is merged downwards: its column from 0, and its last row from 1."""

    column: int
    last_row: int


def workbook_rows(lines: Lines) -> Iterator[Row]:
    """Stream the rows of a sheet that are not empty.

    A cell that is merged over several rows stands in each. A formula gives its saved value, with
    a warning if it has none.

    Args:
        lines: The file. Its options name the sheet, unless only one is in use.

    Raises:
        ChoiceError: If a sheet must be chosen, or the chosen one does not exist.
        MentionaryError: If the file is damaged or too large.
    """
    lines.unit = "row"
    with expecting_archive(lines.name, ".xlsx", _FIX):
        rows = _open_sheet(lines)
    # `expecting_archive` silences warnings, so it must not stay open while the caller runs.
    while True:
        with expecting_archive(lines.name, ".xlsx", _FIX):
            batch = list(islice(rows, _BATCH_ROWS))
        if not batch:
            return
        yield from batch


def _open_sheet(lines: Lines) -> Iterator[Row]:
    from openpyxl.reader.excel import ExcelReader  # slow to import

    reader: Any = ExcelReader(lines.binary, read_only=True, data_only=True)
    _check_archive(reader.archive, lines)
    reader.read()
    sheet = _choose_sheet(reader.wb, lines)

    sheet_parts = {listed.name: link.target for listed, link in reader.parser.find_sheets()}
    workbook_xml = reader.archive.read(reader.parser.workbook_part_name)
    is_uncalculated = b'fullCalcOnLoad="1"' in workbook_xml
    with reader.archive.open(sheet_parts[sheet.title]) as sheet_xml:
        merged_cells = _scan_sheet(sheet_xml, is_uncalculated, lines)
    if len(sheet_parts) > 1:
        lines.found.remark(f"sheet {sheet.title!r}")
    return _sheet_rows(sheet, merged_cells, lines)


def _check_archive(archive: ZipFile, lines: Lines) -> None:
    packed = lines.binary.seek(0, os.SEEK_END)
    unpacked = sum(member.file_size for member in archive.infolist())
    check_unpacked(lines.name, packed, unpacked)
    if unpacked > _MAX_UNPACKED_BYTES:
        raise MentionaryError(f"{lines.name} unpacks to over 2 GB. Save it as CSV.")
    if _STRICT_NAMESPACE in archive.read("_rels/.rels"):
        raise MentionaryError(
            f"{lines.name} is in Strict Open XML, which cannot be read. "
            'Save it as "Excel Workbook", or as CSV.'
        )


def _choose_sheet(book: Any, lines: Lines) -> Any:
    """The sheet that the user named, or else the only visible one that is not empty."""
    sheets = book.worksheets
    wanted = lines.options.sheet
    if wanted:
        fitting = [sheet for sheet in sheets if sheet.title.casefold() == wanted.casefold()]
    else:
        in_use = [sheet for sheet in sheets if _is_in_use(sheet, lines)]
        fitting = in_use or sheets[:1]
    if len(fitting) == 1:
        return fitting[0]

    problem = f"has no sheet {wanted!r}" if wanted else "has several sheets"
    titles = [sheet.title for sheet in sheets]
    raise ChoiceError(
        f"{lines.name} {problem}. Pass --sheet (for a lexicon, --lexicon-sheet) with one of: "
        f"{', '.join(titles)}.",
        option="sheet",
        choices=titles,
    )


def _is_in_use(sheet: Any, lines: Lines) -> bool:
    return sheet.sheet_state == "visible" and any(_sheet_rows(sheet, {}, lines))


def _scan_sheet(
    xml: IO[bytes], is_uncalculated: bool, lines: Lines
) -> dict[int, list[_MergedCell]]:
    """Find a sheet's merged cells, which the file lists after the rows. Warn of unsaved formulas.

    Args:
        xml: The sheet's part of the archive.
        is_uncalculated: Whether the workbook asks to be calculated when it is opened. Its writer
            may then have put 0 for a value that it did not know.
        lines: The file, for the warning.

    Returns:
        The merged cells, by their first row.
    """
    from openpyxl.utils import column_index_from_string

    merged_cells = defaultdict(list)
    formula = None
    window = b""
    while chunk := xml.read(_CHUNK_BYTES):
        window = window[-_OVERLAP_BYTES:] + chunk
        if formula is None:
            formula = _first_unsaved_formula(window, is_uncalculated)
        for letters, first_row, last_row in _MERGED_CELL.findall(window):
            column = column_index_from_string(letters.decode()) - 1
            merged_cells[int(first_row)].append(_MergedCell(column, int(last_row)))

    if formula:
        shown = "0" if formula["zero"] else "empty"
        lines.warn_once(
            f"the formula in column {formula['column'].decode()} has no saved value, so it reads "
            f"as {shown}, as do any others like it. Open the file in a spreadsheet, and save it.",
            int(formula["row"]),
        )
    return merged_cells


def _first_unsaved_formula(xml: bytes, is_uncalculated: bool) -> re.Match[bytes] | None:
    for formula in _UNSAVED_FORMULA.finditer(xml):
        if is_uncalculated or not formula["zero"]:
            return formula
    return None


def _sheet_rows(
    sheet: Any, merged_cells: dict[int, list[_MergedCell]], lines: Lines
) -> Iterator[Row]:
    sheet.reset_dimensions()  # some writers state them wrongly, which would cut the sheet short
    open_merges: dict[int, tuple[str, int]] = {}  # by column: the merged text, and its last row
    gaps = 0
    for number, cells in enumerate(sheet.iter_rows(), 1):
        if number > _MAX_ROWS:
            raise lines.error(f"a sheet has {_MAX_ROWS:,} rows at most. Save it again.", number)
        texts = _texts_by_column(cells)
        gaps += len(cells) - len(texts)

        # A merged cell repeats in each of its rows that has a cell of its own.
        for column, last_row in merged_cells.get(number, ()):
            open_merges[column] = (texts.get(column, ""), last_row)
        if texts and open_merges:
            for column, (text, last_row) in list(open_merges.items()):
                if last_row < number:
                    del open_merges[column]
                elif text:
                    texts[column] = text
            gaps += max(open_merges, default=0)

        if gaps > MAX_GAPS:
            raise lines.error(
                f"the sheet has over {MAX_GAPS:,} empty or merged cells among its columns. "
                "Delete the columns far to the right, or save it as CSV.",
                number,
            )
        if texts:
            width = max(texts) + 1
            yield Row(number, [texts.get(column, "") for column in range(width)])


def _texts_by_column(cells: Any) -> dict[int, str]:
    """The text of each cell of a row that shows any."""
    texts = {}
    for column, cell in enumerate(cells):
        if cell.value is None:
            continue
        text = _shown_text(cell)
        if text:
            texts[column] = text
    return texts


def _shown_text(cell: Any) -> str:
    value = cell.value
    if cell.data_type == "e":  # an error, such as #N/A
        return ""
    if isinstance(value, str):
        return _unescaped(value).strip()
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return shown_number(value, cell.number_format)
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return str(plain_value(value))


def _unescaped(text: str) -> str:
    """Undo escapes such as _x000D_. They are UTF-16 units, so an emoji is two of them."""
    if "_x" not in text:
        return text
    from openpyxl.utils.escape import unescape

    return unescape(text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
