"""The statistics, on simulated clocks."""

import math
import random
from statistics import fmean, geometric_mean

import pytest

from experiments.measure.estimates import (
    STUDENT,
    Estimate,
    by_batch,
    ratio_across_runs,
    ratio_of,
    speed_of,
    speed_sentence,
    time_of,
)
from experiments.measure.growth import name_growth
from experiments.measure.history import History
from experiments.measure.rows import Sample, WorkCount
from experiments.workers.protocol import Status

TRIALS = 1000


def simulate(seed, work, batches=6, spell=8, slowdown=1.8):
    """Samples for each of `work`, which maps (solver, n) to seconds.

    Each process has a bias of about 2%. The machine is 1.8 times slower about a third of the time,
    in spells of `spell` rounds on average. One call in five waits for a core.
    """
    draw, samples = random.Random(seed), {key: [] for key in work}
    is_slow = draw.random() < 1 / 3
    for batch in range(1, batches + 1):
        bias = {solver: draw.lognormvariate(0, 0.02) for solver, _ in work}
        for _ in range(4):
            is_slow ^= draw.random() < (1 if is_slow else 0.5) / spell
            for (solver, n), seconds in work.items():
                own = (
                    seconds
                    * bias[solver]
                    * (slowdown if is_slow else 1)
                    * draw.lognormvariate(0, 0.02)
                )
                waited = seconds * draw.choice([0, 0, 0, 0, 3])
                cells = {"seconds": own + waited, "waited": waited, "batch": batch, "loops": 2}
                rows = samples[solver, n]
                rows.append(
                    Sample(solver=solver, n=n, round=len(rows) + 2, status=Status.OK, **cells)
                )
    return list(samples.values())


def time(samples):
    return time_of(by_batch(samples))


def ratio(own, other):
    return ratio_of(by_batch(own), by_batch(other))


def share_holding(truth, estimates):
    return fmean(each.low <= truth <= each.high for each in estimates)


@pytest.mark.parametrize("batches", [4, 6, 8])
def test_95_percent_of_ratios_hold_the_truth(batches):
    work = {("a", 9): 1.03, ("b", 9): 1}
    ratios = [ratio(*simulate(seed, work, batches)) for seed in range(TRIALS)]
    assert 0.925 <= share_holding(1.03, ratios) <= 0.975
    assert geometric_mean(each.value for each in ratios) == pytest.approx(1.03, rel=0.003)


@pytest.mark.parametrize(("batches", "spell", "least"), [(6, 1, 0.93), (6, 6, 0.7)])
def test_times_hold_the_machines_long_run_pace_unless_spells_outlast_batches(batches, spell, least):
    times = [time(*simulate(seed, {("a", 9): 1}, batches, spell)) for seed in range(TRIALS)]
    truth = math.exp(fmean(math.log(time.value) for time in times))
    assert least <= share_holding(truth, times) <= 0.98


def test_with_no_slow_spells_a_time_is_the_true_one():
    times = [time(*simulate(seed, {("a", 9): 0.5}, slowdown=1)) for seed in range(TRIALS)]
    assert 0.925 <= share_holding(0.5, times) <= 0.98
    assert geometric_mean(time.value for time in times) == pytest.approx(0.5, rel=0.002)


@pytest.mark.parametrize("seed", range(5))
def test_a_ratio_is_the_quotient_of_its_two_times(seed):
    own, other = simulate(seed, {("a", 9): 1.5, ("b", 9): 1})
    assert ratio(own, other).value == pytest.approx(time(own).value / time(other).value, rel=1e-9)


def test_95_percent_of_time_rates_hold_the_truth():
    counts = [WorkCount(solver="a", n=n, lo=1, steps=n**3) for n in (8, 16, 32, 64)]
    holds, rates = [], []
    for seed in range(TRIALS):
        samples = simulate(seed, {("a", n): 1e-6 * n**3 for n in (16, 32, 64)})
        growth = name_growth(History.of("a", [*counts, *(s for rows in samples for s in rows)]))
        holds.append(growth.time_rate_low <= 3 <= growth.time_rate_high)
        rates.append(growth.time_rate)
    assert 0.925 <= fmean(holds) <= 0.995  # these clocks have no bias from the layout of memory
    assert fmean(rates) == pytest.approx(3, abs=0.003)


@pytest.mark.parametrize("count", STUDENT)
def test_students_numbers_leave_5_percent_outside(count):
    freedom, step = count - 1, STUDENT[count] / 1000
    scale = math.gamma(count / 2) / math.gamma(freedom / 2) / math.sqrt(freedom * math.pi)
    heights = ((1 + ((i + 0.5) * step) ** 2 / freedom) ** (-count / 2) for i in range(1000))
    assert 2 * scale * step * sum(heights) == pytest.approx(0.95, abs=0.0001)


def test_few_batches_give_no_interval_and_different_batches_no_ratio():
    own, other = simulate(0, {("a", 9): 1, ("b", 9): 1}, batches=3)
    assert (time(own).ends, ratio(own, other).ends) == (None, None)
    assert ratio(own[:4], other[4:]) is None


@pytest.mark.parametrize(
    ("ratio", "words"),
    [
        ((1.03, 1.02, 1.04), "slower than b at n = 9: 1.030 times as slow (1.020 to 1.040)"),
        ((0.5, 0.4, 0.625), "faster than b at n = 9: 2.0 times as fast (1.6 to 2.5)"),
        ((1 / 39_970, 1 / 40_808, 1 / 39_149), ": 40,000 times as fast (39,100 to 40,900)"),
        ((1.2, 0.9, 1.6), "not told apart at n = 9: their ratio of times is 1.2 (95% interval"),
    ],
)
def test_a_ratio_in_words(ratio, words):
    assert words in speed_sentence("a", "b", 9, Estimate(*ratio))


@pytest.mark.parametrize(
    ("ratio", "speed"),
    [((1.006, 1.002, 1.01), "slower"), ((0.995, 0.992, 0.998), "faster"), ((3,), "not compared")],
)
def test_the_words_never_disagree_with_the_interval(ratio, speed):
    assert speed_of(Estimate(*ratio)) == speed


def test_a_bias_that_every_batch_shares_is_in_the_interval():
    own, other = (dict.fromkeys(range(6), math.log(seconds)) for seconds in (1.004, 1))
    assert speed_of(ratio_of(own, other)) == "not told apart"


def test_the_margins_of_two_runs_add_as_squares():
    a, b = (Estimate(s, s / math.exp(m), s * math.exp(m)) for s, m in ((2, 0.03), (1, 0.04)))
    assert ratio_across_runs(a, b).high == pytest.approx(2 * math.exp(0.05))
