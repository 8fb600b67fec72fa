"""Reading a column of dates as people write them, and naming the periods that they fall in."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import lru_cache
from typing import Literal, NamedTuple, get_args

from dateutil import parser

from mentionary.utils.arguments import ArgumentError

Period = Literal["day", "week", "month", "quarter", "year"]
DateOrder = Literal["dmy", "mdy"]
PERIODS: tuple[Period, ...] = get_args(Period)
DATE_ORDERS: tuple[DateOrder, ...] = get_args(DateOrder)

# Only a date of three numbers that ends in the year can be read in two ways.
_YEAR_LAST = re.compile(
    r"(?<![\d:./-])(?P<first>\d\d?)(?P<delimiter>[-/.]) ?(?P<second>\d\d?)(?P=delimiter) ?"
    r"(?:\d{4}|\d\d)(?!\d)"
)
_UNIX_TIME = re.compile(r"(1\d{9})(?:\d{3})?(?:\.\d+)?")  # in seconds or milliseconds, since 2001
# A number that is no year, YYYYMMDD or YYYYMMDDhhmmss. The parser would guess a date for it.
_BARE_NUMBER = re.compile(r"(?!\d{4}$|\d{8}$|\d{14}$)[\d.]+")
_MAX_DATE_CHARACTERS = 100
# The parser takes what a date lacks from a default. Two different defaults reveal such parts.
_DEFAULTS = datetime(1904, 1, 1), datetime(1908, 3, 3)
_REAL_YEARS = range(1000, 3000)  # 0001 and 9999 stand for "no date" in databases


class Readings(NamedTuple):
    """The period of a written date, such as "2025-01", in each order. None where that fails."""

    dmy: str | None
    mdy: str | None

    def in_order(self, order: DateOrder) -> str | None:
        """The period if day and month stand in this `order`."""
        return self.dmy if order == "dmy" else self.mdy


class DateColumn:
    """Reads the dates of one column, and learns from all of them whether the day comes first.

    Args:
        name: The column's name, for messages.
        period: What its dates are rounded to.
        order: Whether the day or the month comes first, if the user has said so.

    Attributes:
        unreadable: How many values were no dates.
        unreadable_example: The first such value.
    """

    def __init__(self, name: str, period: Period, order: DateOrder | None = None) -> None:
        self._name = name
        self._period = period
        self._given_order = order
        self._proofs: dict[DateOrder, str] = {}  # for each order, a date that only it can read
        self._ambiguous = ""  # a date whose period depends on the order
        self.unreadable = 0
        self.unreadable_example = ""

    def read(self, written: str) -> Readings:
        """The periods that a `written` value may be in. `order` later says which is meant."""
        readings = _readings(written, self._period)
        if not readings.dmy and not readings.mdy:
            self.unreadable += 1
            self.unreadable_example = self.unreadable_example or written
            return readings
        if readings.dmy and readings.mdy:
            if readings.dmy != readings.mdy and not self._ambiguous:
                self._ambiguous = written
            return readings

        # Only one order gives a date, so this value is read in that order whatever the others are.
        order: DateOrder = "dmy" if readings.dmy else "mdy"
        self._proofs.setdefault(order, written)
        period = readings.in_order(order)
        return Readings(period, period)

    def order(self) -> DateOrder:
        """The order of day and month in the values that were read.

        Raises:
            MentionaryError: If it matters, and the values show neither order or both.
        """
        if self._given_order:
            return self._given_order
        if not self._ambiguous:
            return "dmy"  # either order gives the same periods
        if len(self._proofs) == 1:
            return next(iter(self._proofs))
        if self._proofs:
            cause = f"it has both {self._proofs['dmy']!r} and {self._proofs['mdy']!r}"
        else:
            cause = "no other date there shows which"
        raise ArgumentError(
            f"In the column {self._name!r}, the date {self._ambiguous!r} could have the day or "
            f"the month first, and {cause}. Give --date-order as dmy or mdy."
        )


def period_of(day: date, period: Period) -> str:
    """The name of the `period` that holds a `day`. Names sort in the order of time.

    They read 2025-01-31, 2025-W05 (ISO 8601, from Monday), 2025-01, 2025-Q1 and 2025.
    """
    if period == "day":
        return day.isoformat()
    if period == "week":
        year, week, _ = day.isocalendar()
        return f"{year}-W{week:02}"
    if period == "month":
        return f"{day.year}-{day.month:02}"
    if period == "quarter":
        quarter = (day.month + 2) // 3
        return f"{day.year}-Q{quarter}"
    return str(day.year)


def periods_between(first: str, last: str, period: Period) -> Iterator[str]:
    """The name of every `period` from the one named `first` to the one named `last`."""
    start = date(int(first[:4]) - 1, 12, 25)  # a year's first week may begin in December
    previous = ""
    for ordinal in range(start.toordinal(), date.max.toordinal()):
        name = period_of(date.fromordinal(ordinal), period)
        if name > last:
            return
        if name >= first and name != previous:
            yield name
        previous = name


@lru_cache(maxsize=10_000)
def _readings(written: str, period: Period) -> Readings:
    numbers = _YEAR_LAST.search(written)
    if not numbers:
        only = _read_period(written, period, day_first=False)
        return Readings(only, only)
    # Asked for an impossible order, the parser would quietly take the other.
    first = int(numbers["first"])
    second = int(numbers["second"])
    return Readings(
        dmy=_read_period(written, period, day_first=True) if second <= 12 else None,
        mdy=_read_period(written, period, day_first=False) if first <= 12 else None,
    )


def _read_period(written: str, period: Period, *, day_first: bool) -> str | None:
    """The period of a date. None for no date, or a date too vague for it: "2025" for a month."""
    try:
        days = _possible_days(written, day_first)
    except (ValueError, ArithmeticError):
        return None
    if not all(day.year in _REAL_YEARS for day in days):
        return None
    lacks_month = len({day.month for day in days}) > 1
    lacks_day = len({day.day for day in days}) > 1
    if (lacks_month and period != "year") or (lacks_day and period in ("day", "week")):
        return None
    names = {period_of(day, period) for day in days}
    return names.pop() if len(names) == 1 else None


def _possible_days(written: str, day_first: bool) -> list[date]:
    """The day that is written, or two that differ in the parts that it leaves out."""
    unix_time = _UNIX_TIME.fullmatch(written)
    if unix_time:
        return [datetime.fromtimestamp(int(unix_time[1]), UTC).date()]
    is_bare_number = _BARE_NUMBER.fullmatch(written) and written.count(".") < 2
    if is_bare_number or len(written) > _MAX_DATE_CHARACTERS:
        return []
    with suppress(ValueError):
        return [datetime.fromisoformat(written).date()]  # a hundred times as fast as the parser
    return [
        parser.parse(written, default=default, dayfirst=day_first, ignoretz=True).date()
        for default in _DEFAULTS
    ]
