"""The stretch of time that a question speaks of."""

import calendar
import re
from datetime import datetime, timedelta

Period = tuple[float, float]

_MONTHS = "january february march april may june july august september october november december".split()
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_MONTH = "|".join(["sept", *(f"{name[:3]}(?:{name[3:]})?" for name in _MONTHS)])
_DAY = r"(\d{1,2})(?:st|nd|rd|th)?"
_NAMED = re.compile(
    rf"(\b(?:in|on|of|during|since|last) )?(?:\b{_DAY} (?:of )?)?\b({_MONTH})\b(?: {_DAY}\b)?(?:,? ?(\d{{4}})\b)?"
)
_ISO = re.compile(r"\b(\d{4})-(\d\d)(?:-(\d\d))?\b")
_AGO = re.compile(r"\b(?:(\d{1,3}|an?|two|three|few) (day|week|month)s? ago|(last|this|past) (week|month|year))\b")
_SINCE = re.compile(rf"\bsince (?:\d|last |yesterday|(?:{_MONTH})\b)")
_DAYS_IN = {"day": 1, "week": 7, "month": 30, "year": 365}
_COUNTS = {"a": 1, "an": 1, "two": 2, "three": 3, "few": 3}


def period_in(question: str, now: datetime) -> Period | None:
    text, today = question.lower(), now.replace(hour=0, minute=0, second=0, microsecond=0)
    try:
        if (found := _period(text, today)) is None:
            return None
        first, end = found[0], found[0] + timedelta(found[1])
        return first.timestamp(), (max(end, today + timedelta(1)) if _SINCE.search(text) else end).timestamp()
    except (ValueError, OverflowError):  # 31 February, or the year 0000
        return None


def _period(text: str, today: datetime) -> tuple[datetime, int] | None:
    """Its first day, and its length in days."""
    if found := _ISO.search(text):
        return _day_or_month(int(found[1]), int(found[2]), found[3])
    for found in _NAMED.finditer(text):
        lead, day_before, name, day_after, year = found.groups()
        if lead or day_before or day_after or year:  # "may" and "march" are also just words
            month = [month[:3] for month in _MONTHS].index(name[:3]) + 1
            day = day_before or day_after
            is_to_come = (month, int(day or 1)) > (today.month, today.day)
            return _day_or_month(int(year or today.year - is_to_come), month, day)
    if found := re.search(r"\b(?:in|during) (20\d\d)\b", text):
        return datetime(int(found[1]), 1, 1), 365 + calendar.isleap(int(found[1]))
    if found := _AGO.search(text):
        length = _DAYS_IN[found[2] or found[4]]
        if found[3]:
            back = length * (2 if found[3] == "last" else 1)
            return today - timedelta(back), back + 1
        return today - timedelta(length * (_COUNTS.get(found[1]) or int(found[1])) + length // 2), length
    if found := re.search(
        rf"\b(?:yesterday|last night|(today|this morning)|(?:on|last) ({'|'.join(_WEEKDAYS)}))\b", text
    ):
        back = (today.weekday() - _WEEKDAYS.index(found[2])) % 7 or 7 if found[2] else 0 if found[1] else 1
        return today - timedelta(back), 1
    return None


def _day_or_month(year: int, month: int, day: str | None) -> tuple[datetime, int]:
    return datetime(year, month, int(day or 1)), 1 if day else calendar.monthrange(year, month)[1]
