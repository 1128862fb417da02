import pytest

from tests.assessment.formats.support import question, read, refusal


def table(*times):
    return "examinee;rater;time;score" + "".join(f"\ne{n};r;{t};1" for n, t in enumerate(times))


def times(*given, **choices):
    return read(table(*given), **choices).ratings.times


@pytest.mark.parametrize(
    "spelling",
    [
        *("2024/1/31", "31/01/2024", "1/31/24", "31.01.2024", "31 Jan 2024", "January 31st, 2024"),
        *(
            "2024年1月31日(水)",
            "２０２４／０１／３１",
            "45322",
            "2024-01-31T09:00+09:00",
            "31-Jan-24",
        ),
    ],
)
def test_one_date_spelled_two_ways_is_one_time(spelling):
    assert times("2024-01-31", spelling) == ("2024-01-31",)


def test_clock_times_are_kept():
    spellings = "2024-01-31T14:05", "1/31/2024 2:05 PM", "2024/01/31 午後2:05:00"
    spellings += ("2024/1/31 14:05:00",)
    assert times(*spellings) == ("2024-01-31 14:05:00",)


def test_times_sort_chronologically():
    assert times("10", "2", "1.0", "01") == ("1", "2", "10")
    assert times("Day 10", "Day 2", "day 2") == ("Day 2", "Day 10")
    assert times("01/02/2024", "13/01/2024") == ("2024-01-13", "2024-02-01")


def test_day_or_month_first_is_asked_where_no_date_shows_it():
    assert question(table("01/02/2024")) == ("dates", ["day-first", "month-first"])
    assert times("01/02/2024", dates="month-first") == ("2024-01-02",)


def test_two_marks_at_one_time_are_refused_however_it_is_spelled():
    text = "examinee,rater,date,score\ne,r,2024-01-31,1\ne,r,31 Jan 2024,2"
    assert refusal(text).startswith("marks.csv, row 3: “r” gives “e” 2 for “score”, but 1 in row 2")


def test_a_date_column_and_a_time_column_make_one_time():
    text = "examinee,rater,time,date,score\ne,r,9:30,2024/1/5,1"
    assert read(text).ratings.times == ("2024-01-05 09:30:00",)
