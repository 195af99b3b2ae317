from datetime import date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtui.recall.dates import period_in

NOW = datetime(2025, 6, 18, 15)  # a Wednesday
DAYS = st.dates(date(2000, 1, 1), date(2099, 12, 31))
WORDS = "in on last this ago 3 31 0000 2024 2024-13-01 9999-12-31 may feb week days since few 1st of monday".split()


def days(question, now=NOW):
    period = period_in(question, now)
    return period and tuple(datetime.fromtimestamp(end).date().isoformat() for end in period)


@pytest.mark.parametrize(
    ("question", "period"),
    [
        ("what broke yesterday?", ("2025-06-17", "2025-06-18")),
        ("the fix from this morning", ("2025-06-18", "2025-06-19")),
        ("on Monday", ("2025-06-16", "2025-06-17")),
        ("last Wednesday", ("2025-06-11", "2025-06-12")),
        ("3 days ago", ("2025-06-15", "2025-06-16")),
        ("in February 2024", ("2024-02-01", "2024-03-01")),
        ("in November", ("2024-11-01", "2024-12-01")),
        ("on Sept 3rd, 2024", ("2024-09-03", "2024-09-04")),
        ("on June 30", ("2024-06-30", "2024-07-01")),
        ("since March", ("2025-03-01", "2025-06-19")),
        ("during 2024", ("2024-01-01", "2025-01-01")),
        ("you may march on", None),
        ("on 31 February", None),
        ("0 days ago", ("2025-06-18", "2025-06-19")),
    ],
)
def test_a_question_names_its_period(question, period):
    assert days(question) == period


@given(DAYS, st.sampled_from(["%Y-%m-%d", "%d %B %Y", "%B %d, %Y", "%b %d %Y"]))
def test_a_full_date_is_that_day_however_it_is_written(day, form):
    assert days(f"what happened on {day:{form}}?") == (day.isoformat(), (day + timedelta(1)).isoformat())


@given(DAYS, st.integers(1, 200), st.sampled_from([("days", 1), ("weeks", 7)]))
def test_so_long_ago_holds_that_day(today, count, unit):
    first, end = days(f"{count} {unit[0]} ago", datetime.combine(today, NOW.time()))
    assert first <= (today - timedelta(count * unit[1])).isoformat() < end


@given(st.text() | st.lists(st.sampled_from(WORDS)).map(" ".join))
def test_any_text_gives_a_period_that_runs_forwards_or_none(text):
    period = period_in(text, NOW)
    assert period is None or period[0] < period[1]
