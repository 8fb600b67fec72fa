"""Cells as a spreadsheet shows them."""

import re
import zipfile

import openpyxl
import pytest

from mentionary import MentionaryError
from mentionary.formats.base import workbook
from mentionary.formats.base.lines import open_lines
from mentionary.formats.base.number_formats import shown_number


@pytest.fixture
def shown(tmp_path):
    def save_and_read(rows, merged=(), edits=()):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        for cells in merged:
            book.active.merge_cells(cells)
        book.save(tmp_path / "saved.xlsx")
        with (
            zipfile.ZipFile(tmp_path / "saved.xlsx") as saved,
            zipfile.ZipFile(tmp_path / "a.xlsx", "w") as edited,
        ):
            for name in saved.namelist():
                xml = saved.read(name).decode()
                for pattern, replacement in edits:
                    xml = re.sub(pattern, replacement, xml)
                edited.writestr(name, xml)
        with open_lines(tmp_path / "a.xlsx") as lines:
            return [row.cells for row in workbook.workbook_rows(lines)]

    return save_and_read


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (1.1, "0.0", "1.1"),
        (1.1, "0.00", "1.10"),
        (1.1, "0.0#", "1.1"),
        (2.675, "0.00", "2.68"),
        (0.5, "#.00", ".50"),
        (250, "000.00", "250.00"),
        (7, "[$-409]000", "007"),
        (7, "#000;-000", "007"),
        (-7, "000", "-007"),
        (-7, "0.0_);[Red](0.0)", "(7.0)"),
        (12345, "000", "12345"),
        (2134, r"00000\-0000", "00000-2134"),
        (123456789, "000-00-0000", "123-45-6789"),
        (12345, "00.00.00", "12345.00.00"),
        (12, '"No. "0', "No. 12"),
        (12, 'General" mg"', "12 mg"),
        (1234567.5, "#,##0.00 [$€-407]", "1,234,567.50 €"),
        (12000, '0,"k"', "12k"),
        (0.125, "0.0%", "12.5%"),
        (0.1 + 0.2, "General", "0.3"),
        (4006381333931.0, "General", "4006381333931"),
        (1e21, "General", "1E+21"),
        (7, "@", "7"),
        (7, ";;;", "7"),
        (0.5, "# ?/?", "0.5"),
        (1500, "0.00E+00", "1500"),
    ],
)
def test_number_formats(value, number_format, text):
    assert shown_number(value, number_format) == text


def test_a_merged_cell_covers_its_rows_and_a_title_stays_one_cell(shown):
    rows = [["Trees"], ["Tall", "elm", "x"], [None, "oak"], [], [None, "yew"], [None, "box"]]
    assert shown(rows, ["A1:C1", "A2:A5", "C2:C3"]) == [
        ["Trees"],
        ["Tall", "elm", "x"],
        ["Tall", "oak", "x"],
        ["Tall", "yew"],
        ["", "box"],
    ]


def test_a_formula_without_a_saved_value_gets_a_warning(shown, caplog):
    assert shown([["a", "b"]]) == [["a", "b"]]
    assert not caplog.text
    assert shown([["a"], ["b", '=A2&"<s"']]) == [["a"], ["b"]]
    assert "row 2: the formula in column B has no saved value" in caplog.text


def test_a_saved_zero_is_in_doubt_only_where_the_workbook_was_never_calculated(shown, caplog):
    zero = ("<v ?/>|<v></v>", "<v>0</v>")
    assert shown([["=1-1"]], edits=[zero, ('fullCalcOnLoad="1"', "")]) == [["0"]]
    assert not caplog.text
    assert shown([["=1+1"]], edits=[zero]) == [["0"]]
    assert "has no saved value, so it reads as 0" in caplog.text


def test_escapes_and_truth_values(shown):
    cells = ["caf_x00E9_ _xD83D__xDE00_", "_x005F_x000D_", True]
    assert shown([cells]) == [["café 😀", "_x000D_", "TRUE"]]


def test_a_sheet_of_gaps_is_refused(shown, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_GAPS", 40_000)
    with pytest.raises(MentionaryError, match="row 3: the sheet has over 40,000 empty"):
        shown([{"XFD": "x"}] * 5)
