"""Counts by a column, a period or the speaker."""

from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from mentionary import MentionaryError, Turn, count
from mentionary.analysis import shares


def cells(rows, *columns):
    return [tuple(row[column] for column in columns) for row in rows]


def test_each_entity_has_a_row_in_each_group_and_a_missing_value_is_a_group(marked):
    documents = [marked("+fire", Model="F-150"), marked("-fire", Model="F-150 ")]
    documents += [marked("+fire", Model="F-9"), marked("", Model=""), marked("+leak")]
    rows = count(documents, by="model")
    assert cells(rows, "name", "Model", "documents", "group_documents", "share") == [
        ("fire", "F-9", 1, 1, 1.0),
        ("fire", "F-150", 2, 2, 0.5),
        ("fire", None, 0, 2, 0.0),
        ("leak", "F-9", 0, 1, 0.0),
        ("leak", "F-150", 0, 2, 0.0),
        ("leak", None, 1, 2, 0.5),
    ]


@given(st.integers(0, 500), st.integers(0, 500).map(lambda misses: misses + 1))
def test_the_interval_is_wilsons(hits, misses):
    expected = binomtest(hits, hits + misses).proportion_ci(method="wilson")
    assert shares.share_of(hits, hits + misses)[1:] == pytest.approx(tuple(expected), abs=1e-6)


def test_periods_run_without_a_gap_for_each_value_of_another_column(marked):
    documents = [marked("+fire", day="2024-11-30", year=2014), marked("", day="2025-01-02", year=9)]
    rows = count(documents, by=["year", "day:month"])
    assert cells(rows, "year", "day", "mentions", "group_documents", "share") == [
        (9, "2024-11", 0, 0, None),
        (9, "2024-12", 0, 0, None),
        (9, "2025-01", 0, 1, 0.0),
        (2014, "2024-11", 1, 1, 1.0),
        (2014, "2024-12", 0, 0, None),
        (2014, "2025-01", 0, 0, None),
    ]


@pytest.mark.parametrize(
    ("period", "names"),
    [
        ("day", ["2024-12-29", "2024-12-30", "2024-12-31", "2025-01-01"]),
        ("week", ["2024-W52", "2025-W01"]),
        ("quarter", ["2024-Q4", "2025-Q1"]),
        ("year", ["2024", "2025"]),
    ],
)
def test_the_names_of_periods(marked, period, names):
    documents = [marked("+a", day=date(2024, 12, 29)), marked("+a", day=datetime(2025, 1, 1, 9))]
    assert [row["day"] for row in count(documents, by=f"day:{period}")] == names


@pytest.mark.parametrize(
    "written",
    [
        *["2025-03-04", "2025/3/4", "20250304", "2025-03-04T23:30:00-08:00", "2025.03.04"],
        *["4 March 2025", "Mar 4th, 2025 4:05 pm", "04-Mar-25", "Tue, 4 Mar 2025 10:00:00 +0100"],
        *[1741089600, "1741089600123", "1741089600.000200", 20250304.0],
    ],
)
def test_dates_as_people_write_them(marked, written):
    assert count([marked("+a", day=written)], by="day:day")[0]["day"] == "2025-03-04"


@pytest.mark.parametrize(
    ("last", "options", "months"),
    [
        ("25/04/2025", {}, {"2025-04": 2}),
        ("25.4.25 10:30", {}, {"2025-04": 2}),
        ("3/25/2025", {}, {"2025-03": 2}),
        ("2025-03-09", {"date_order": "mdy"}, {"2025-03": 2}),
        ("March 2025", {"date_order": "dmy"}, {"2025-03": 1, "2025-04": 1}),
    ],
)
def test_any_date_of_the_column_shows_whether_the_day_is_first(marked, last, options, months):
    documents = [marked("+a", day="03/04/2025"), marked("+a", day=last)]
    assert dict(cells(count(documents, by="day:month", **options), "day", "documents")) == months


@pytest.mark.parametrize(
    ("days", "message"),
    [
        (["03/04/2025", "2025-01-20"], "'03/04/2025' could have the day or the month first"),
        (["03/04/2025", "13/04/2025", "04/13/2025"], "both '13/04/2025' and '04/13/2025'"),
        (["2025", "12", "soon", "March", "45000"], "no dates with a month: it holds '2025'"),
    ],
)
def test_dates_that_cannot_be_told_are_an_error(marked, days, message):
    with pytest.raises(MentionaryError, match=message):
        count([marked("+a", day=day) for day in days], by="day:month")


def test_a_value_that_is_no_date_joins_the_documents_without_one(marked, caplog):
    days = ["2025-01-05", "n/a", "9999-12-31", "Jan 2025", None]
    rows = count([marked("+a", day=day) for day in days], by="day:week")
    assert cells(rows, "day", "documents") == [("2025-W01", 1), (None, 4)]
    assert "3 documents, such as 'n/a'" in caplog.text


def test_a_speaker_has_the_mentions_of_their_own_turns(marked):
    turns = [Turn(0, 5, ["Ann"]), Turn(6, 11, ["Bo"]), Turn(12, 17, ["Ann"])]
    documents = [marked("+fire hello +fire", turns), marked("+fire", speaker="Bo")]
    rows = count(documents, by="speaker")
    assert cells(rows, "speaker", "mentions", "group_documents") == [("Ann", 2, 1), ("Bo", 1, 2)]


def test_a_list_is_a_group_for_each_item_and_a_taken_name_is_not_overwritten(marked):
    rows = count([marked("+a", type=["x", "y"]), marked("+a", type=["y"])], by="type")
    assert cells(rows, "meta.type", "type", "documents") == [("x", "Thing", 1), ("y", "Thing", 2)]


def test_an_unknown_column_is_an_error_that_lists_the_columns(marked):
    documents = [marked("+a", day="1")] * 200 + [marked("+a", model="X")]
    assert cells(count(documents, by="model"), "model", "documents") == [("X", 1), (None, 200)]
    with pytest.raises(MentionaryError, match=r"'day:months'.*are: day, model\. A period is one"):
        count(documents, by="day:months")


def test_a_huge_table_leaves_out_only_its_rows_of_zero(marked, monkeypatch, caplog):
    monkeypatch.setattr(shares, "_MAX_ROWS_WITH_ZEROS", 3)
    rows = count([marked("+a", car="X"), marked("+b", car="Y")], by="car")
    assert cells(rows, "name", "car") == [("a", "X"), ("b", "Y")]
    assert "rows of zero are left out" in caplog.text
