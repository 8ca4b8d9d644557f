import pytest
from hypothesis import given
from hypothesis import strategies as st

from experiments.text.display import duration, format_sizes
from experiments.text.notation import parse_number, parse_range, parse_sizes
from solvers.inputs import InputError


@pytest.mark.parametrize("text", ["1000000", "1_000_000", "1e6", "10^6", "0.1E+7", " 1000^2 "])
def test_ways_to_write_a_million(text):
    assert parse_number(text) == 10**6


def test_one_of_a_unit_is_no_plural():
    said = [duration(seconds, 2) for seconds in (3.2e7, 86_400, 7200, 1)]
    assert said == ["1 year", "1 day", "2 hours", "1 s"]


def test_large_numbers_stay_exact():
    assert parse_number("1.000000000000000001e18") == 10**18 + 1


@pytest.mark.parametrize(
    "text", ["0", "-3", "-2^2", "abc", "2.5", "", "1e-3", "nan", "9^9^9", "1e999999999", "9" * 5000]
)
def test_not_a_usable_number(text):
    with pytest.raises(InputError):
        parse_number(text)


def test_ranges_and_sizes():
    assert parse_range("10") == (1, 10)
    assert parse_range("9..20") == (9, 20)
    assert parse_sizes("500, 10..40:10,20") == (10, 20, 30, 40, 500)


@pytest.mark.parametrize("text", ["10..1", "1..", "1,,2", "5:2", "1..9:0", "1..1e9", "1..1e25"])
def test_bad_sizes(text):
    with pytest.raises(InputError):
        parse_sizes(text)


@given(st.sets(st.integers(1, 40), min_size=1))
def test_sizes_survive_formatting(sizes):
    assert set(parse_sizes(format_sizes(sizes))) == sizes
