"""Conversion of the numbers that SPSS, Stata and SAS display as dates and times."""

import datetime
import re
from collections.abc import Callable
from functools import cache

SPSS_EPOCH = datetime.datetime(1582, 10, 14)
STATA_EPOCH = SAS_EPOCH = datetime.datetime(1960, 1, 1)
DAY, SECOND, MILLISECOND = (datetime.timedelta(**{unit: 1}) for unit in ("days", "seconds", "milliseconds"))

# A pattern for the display format, the unit of the stored number, and the part of the datetime that is displayed.
type _DateFormat = tuple[str, datetime.timedelta, Callable[[datetime.datetime], object]]

SPSS_FORMATS: tuple[_DateFormat, ...] = (
    (r"[AEJS]?DATE[\d.]*", SECOND, datetime.datetime.date),
    (r"(DATETIME|YMDHMS)[\d.]*", SECOND, datetime.datetime.isoformat),
    (r"D?TIME[\d.]*", SECOND, datetime.datetime.time),
)
STATA_FORMATS: tuple[_DateFormat, ...] = (
    (r"%-?t?d.*", DAY, datetime.datetime.date),
    (r"%-?tcHH:MM(:SS)?", MILLISECOND, datetime.datetime.time),
    (r"%-?t[cC].*", MILLISECOND, datetime.datetime.isoformat),
)
SAS_FORMATS: tuple[_DateFormat, ...] = (
    (r"((MMDDYY|DDMMYY|YYMMDD)[A-Z]?|(WEEK|WORD)DAT[EX]|DATE|(IS|E|B)8601DA)[\d.]*", DAY, datetime.datetime.date),
    (r"(DATETIME|DATEAMPM|MDYAMPM|DTDATE|(IS|E|B)8601D[TN])[\d.]*", SECOND, datetime.datetime.isoformat),
    (r"(TIME|TIMEAMPM|HHMM|TOD|(IS|E|B)8601TM)[\d.]*", SECOND, datetime.datetime.time),
)
CALENDARS = frozendict(
    sav=(SPSS_EPOCH, SPSS_FORMATS),
    por=(SPSS_EPOCH, SPSS_FORMATS),
    dta=(STATA_EPOCH, STATA_FORMATS),
    sas7bdat=(SAS_EPOCH, SAS_FORMATS),
    xport=(SAS_EPOCH, SAS_FORMATS),
)


def create_date_converter(format_name: str, display_format: str) -> Callable[[object], object] | None:
    """Return None unless `display_format` is a date or time format.

    A number outside the years 1 to 9999 stays a number. pyreadstat's own conversion would reject the whole file.
    """
    epoch, formats = CALENDARS[format_name]
    date_format = next((entry for entry in formats if re.fullmatch(entry[0], display_format)), None)
    if date_format is None:
        return None
    _, unit, select_part = date_format

    @cache
    def convert_value(value: object) -> object:
        try:
            return select_part(epoch + value * unit) if isinstance(value, int | float) else value
        except OverflowError, ValueError:
            return value

    return convert_value
