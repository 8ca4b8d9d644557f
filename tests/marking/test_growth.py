"""Holding a growth against the one that is required."""

import pytest

from experiments.marking.growth import exceeds
from experiments.marking.misses import Miss
from experiments.marking.observing import Observations
from experiments.marking.verdicts import verdict_of
from experiments.measure.order import Order, parse_order
from experiments.measure.rows import Basis, Family, Growth
from experiments.solutions.entries import Entry
from experiments.solutions.found import FoundFunction
from experiments.workers.protocol import Failure, Status


@pytest.mark.parametrize(
    ("rate", "order", "basis", "is_slow"),
    [
        (3.0, "n^3", Basis.STEPS, False),
        (3.2, "n^3 log n", Basis.STEPS, True),
        (3.5, "", Basis.STEPS, True),
        (2.5, "", Basis.STEPS, False),
        (3.3, "", Basis.STEPS, None),
        (4.0, "", Basis.TIME, None),
    ],
)
def test_against_a_cubic(rate, order, basis, is_slow):
    growth = Growth(
        solver="", family=Family.POLYNOMIAL, rate=rate, order=parse_order(order), basis=basis
    )
    assert exceeds(growth, Order(3)) is is_slow
    assert exceeds(growth, Family.POLYNOMIAL) is False


@pytest.mark.parametrize(
    ("allowed", "last", "verdict"),
    [
        (Order(2), 200, "unclear"),
        (Family.POLYNOMIAL, 9, "unclear"),
        (Family.POLYNOMIAL, 200, "right"),
        (None, 9, "right"),
    ],
)
def test_an_unknown_growth_passes_only_where_a_fact_settles_it(allowed, last, verdict):
    entry = Entry(None, FoundFunction("getMoneyAmount", 1, "python", None), is_sure=True)
    seen = Observations((1, last), growth=Growth(solver="", family=Family.UNKNOWN))
    mark = verdict_of(entry, seen, allowed, [])
    assert (mark.verdict, "--require" in mark.advice) == (verdict, verdict == "unclear")


@pytest.mark.parametrize(("allowed", "verdict"), [(Order(3), "slow"), (Order(4), "timeout")])
def test_a_timeout_does_not_hide_too_high_an_order(allowed, verdict):
    entry = Entry(None, FoundFunction("getMoneyAmount", 1, "python", None), is_sure=True)
    quartic = Growth(solver="", family=Family.POLYNOMIAL, rate=4, order=Order(4))
    seen = Observations((1, 200), Miss(200, Failure(Status.TIMEOUT, "late")), growth=quartic)
    assert verdict_of(entry, seen, allowed, []).verdict == verdict


@pytest.mark.parametrize(
    ("family", "verdict"), [(Family.POLYNOMIAL, "right"), (Family.EXPONENTIAL, "slow")]
)
def test_only_an_exponential_is_too_slow_for_polynomial(family, verdict):
    entry = Entry(None, FoundFunction("getMoneyAmount", 1, "python", None), is_sure=True)
    seen = Observations((1, 9), growth=Growth(solver="", family=family, rate=3))
    mark = verdict_of(entry, seen, Family.POLYNOMIAL, [])
    assert (mark.verdict, bool(mark.why)) == (verdict, verdict == "slow")
