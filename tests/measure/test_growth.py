"""Naming the growth of made-up series, with no clock."""

import math
import random
from dataclasses import dataclass, field, replace

import pytest

from experiments.measure.growth import name_growth
from experiments.measure.history import History
from experiments.measure.ladder import RUNGS
from experiments.measure.order import parse_order
from experiments.measure.rows import Sample, WorkCount
from experiments.workers.protocol import Status

GRID = sorted({*RUNGS, *(25 << shift for shift in range(8))})


@dataclass
class Curves:
    """A made-up solver's series, each as {n: value}."""

    times: dict
    steps: dict = field(default_factory=dict)
    allocated: dict = field(default_factory=dict)
    memory: dict = field(default_factory=dict)
    library: str = ""


def growth_of(made_up, claim=""):
    rows = [
        Sample(solver="s", n=n, round=round_, batch=round_, seconds=seconds, status=Status.OK)
        for n, samples in made_up.times.items()
        for round_, seconds in enumerate(samples, start=1)
        if seconds
    ]
    for n, steps in made_up.steps.items():
        counts = {"allocated_bytes": made_up.allocated.get(n)}
        rows.append(WorkCount(solver="s", n=n, lo=1000, peak_bytes=made_up.memory.get(n)))
        rows.append(
            WorkCount(solver="s", n=n, lo=1, steps=steps, library=made_up.library, **counts)
        )
    return name_growth(History.of("s", rows), claim)


def order_of(made_up):
    return str(growth_of(made_up).order or "")


def curves(steps, seconds=None, *, top=256, memory=None, seed=0):
    """Timings get three samples each, on a machine that is often 1.8 times slower."""
    noise = random.Random(seed)
    seconds = seconds or (lambda n: 1e-7 * steps(n))
    times = {n: [seconds(n) * noise.choice([1, 1.8]) for _ in range(3)] for n in GRID if n <= top}
    probed = [n for n in RUNGS if n <= top and steps(n) < 3e6]
    peaks = {n: memory(n) for n in probed} if memory else {}
    counts = {n: steps(n) for n in probed}
    return Curves(times, counts, {n: 30 * each for n, each in counts.items() if each}, peaks)


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize(
    ("steps", "top", "family", "rate"),
    [
        (lambda n: 5 * 3**n + 7, 14, "exponential", 3),
        (lambda n: 9 * 2**n + n, 20, "exponential", 2),
        (lambda n: round(4 * 1.618**n), 32, "exponential", 1.618),
        (lambda n: n**4 + 9 * n**2, 64, "polynomial", 4),
        (lambda n: n**3 / 2 + 4 * n**2 + 20, 256, "polynomial", 3),
        (lambda n: 6 * n**2 + 30 * n, 2048, "polynomial", 2),
        (lambda n: 4 * n + 9, 10**6, "polynomial", 1),
        (lambda n: 5 + 20 * math.log2(n) ** 2, 10**18, "sublinear", None),
    ],
)
def test_known_growth_is_named_whatever_the_noise(steps, top, family, rate, seed):
    growth = growth_of(curves(steps, top=top, seed=seed))
    assert (growth.family, growth.basis) == (family, "steps")
    assert growth.rate == (
        rate and pytest.approx(rate, abs=0.1 if family == "polynomial" else 0.05)
    )


@pytest.mark.parametrize(
    ("claim", "agrees"), [("n^3", True), ("n^2", False), ("3^n", False), ("", None)]
)
def test_the_claim_is_judged_and_never_believed(claim, agrees):
    growth = growth_of(curves(lambda n: n**3), claim)
    assert (growth.rate, growth.agrees) == (3, agrees)


def test_memory_has_its_own_exponent():
    growth = growth_of(curves(lambda n: n**3, memory=lambda n: 24 * n**2 + 100 * n + 500))
    assert growth.memory_rate == 1.95  # the slope from n = 64 to 128


def in_compiled_code(top, seed=0):
    return curves(lambda n: 9 * n, lambda n: 2e-5 * n + 5e-10 * n**3, top=top, seed=seed)


def test_work_in_compiled_code_goes_by_time_unless_that_is_too_noisy():
    growths = [growth_of(in_compiled_code(2048, seed)) for seed in range(20)]
    rates = [round(growth.rate) for growth in growths if growth.basis == "time"]
    assert rates == [3] * max(len(rates), 15)
    assert all(not growth.order and "does not fit" in growth.detail for growth in growths)


@pytest.mark.parametrize("top", [64, 128, 224, 256, 320, 384])
def test_compiled_code_at_small_sizes_is_unknown_rather_than_linear(top):
    growth = growth_of(in_compiled_code(top))
    assert (growth.family, growth.rate, growth.agrees) == ("unknown", None, None)
    assert growth.detail


@pytest.mark.parametrize(
    ("steps", "top", "reason"),
    [
        (lambda n: n**3, 5, "too few"),
        (lambda n: n**3, 16, "only up to"),
        (lambda n: n**2 * (5 if n == 128 else 1), 256, "do not settle"),
        (lambda n: n**3 + 12 * n**2, 32, "do not settle"),
        (lambda n: 300 + n % 7, 128, "barely grow"),
    ],
)
def test_unknown_has_a_reason(steps, top, reason):
    growth = growth_of(curves(steps, top=top))
    assert growth.family == "unknown"
    assert reason in growth.detail


def test_tiny_timings_do_not_overrule_steps_counted_far_beyond_them():
    counted = curves(lambda n: 5 + 20 * math.log2(n) ** 2, top=10**12)
    timed = {n: [1e-6 * n] * 2 for n in (4, 6, 8, 10, 20)}
    assert growth_of(replace(counted, times=timed)).family == "sublinear"


def test_a_jump_in_the_size_of_a_dict_is_not_magnified():
    peaks = {8: 5200, 16: 18128, 32: 75120, 64: 329328}  # memoized, on CPython 3.15
    growth = growth_of(replace(curves(lambda n: n**3), memory=peaks))
    assert growth.memory_rate == pytest.approx(2, abs=0.2)


def test_a_compiled_inner_loop_goes_by_time():
    """As in min(map(...)) over the guesses of each range."""
    counted = curves(lambda n: n**2, top=192)
    timed = {n: [3e-4 + 6e-7 * n**2 + 7e-8 * n**3] * 2 for n in counted.times}
    growth = growth_of(replace(counted, times=timed))
    assert (growth.basis, growth.rate) == ("time", pytest.approx(3, abs=0.15))


@pytest.mark.parametrize(("seconds_a_step", "family"), [(3e-6, "unknown"), (2e-7, "polynomial")])
def test_a_numpy_call_for_each_range_is_not_called_quadratic(seconds_a_step, family):
    counted = curves(lambda n: n**2, lambda n: seconds_a_step * n**2, top=512)
    assert growth_of(counted).family == family
    assert growth_of(replace(counted, library="numpy")).family == "unknown"


log = math.log2


@pytest.mark.parametrize("top", [128, 512, 4096])
@pytest.mark.parametrize(
    ("steps", "order"),
    [
        (lambda n: 3, "1"),
        (lambda n: 4 * log(n) + 9, "log n"),
        (lambda n: 4 * n + 90, "n"),
        (lambda n: 3 * n * log(n) + 5 * n + 9, "n log n"),
        (lambda n: 6 * n**2 + 30 * n, "n^2"),
        (lambda n: n**2 + n * log(n), "n^2"),
        (lambda n: n**2 * log(n) + 9 * n**2 + 4 * n, "n^2 log n"),
        (lambda n: n**3 / 2 + 40 * n**2, "n^3"),
        (lambda n: n**3 / 2 + 201**2, "n^3"),
        (lambda n: n**3 * log(n) / 9, "n^3 log n"),
        (lambda n: n**4 / 99, "n^4"),
        # None of these is an order that has a name here.
        (lambda n: n**1.5, ""),
        (lambda n: n**2.25, ""),
        (lambda n: n**2.5, ""),
        (lambda n: n**2.81, ""),
        (lambda n: n**2 * log(n) ** 2, ""),
        (lambda n: 9 * log(n) ** 2 + 5, ""),
        (lambda n: n * log(log(n + 2)), ""),
        (lambda n: n * (9 + log(log(n + 2))), ""),
        (lambda n: n**3 / max(log(n), 1), ""),
    ],
)
def test_the_order_is_given_only_where_the_counts_support_it(steps, order, top):
    assert order_of(curves(steps, top=top)) == order


@pytest.mark.parametrize(
    ("steps", "order"),
    [(lambda n: 5 * 3**n, "3^n"), (lambda n: n * 2**n, ""), (lambda n: 2.414**n, "")],
)
def test_an_exponential_has_an_order_only_if_its_base_is_whole(steps, order):
    assert order_of(curves(steps, top=12)) == order


@pytest.mark.parametrize("order", ["1", "log n", "n", "n log n", "n^2", "n^3 log n"])
def test_an_order_is_read_as_it_is_written(order):
    assert str(parse_order(order)) == str(parse_order(order.replace(" ", ""))) == order


@pytest.mark.parametrize(("claim", "agrees"), [("n^2 log n", True), ("n^2", False)])
def test_a_log_factor_counts_against_a_claim(claim, agrees):
    growth = growth_of(curves(lambda n: n**2 * (log(n) + 5)), claim)
    assert (str(growth), growth.agrees) == ("n^2 log n", agrees)


def test_slopes_are_followed_to_where_they_are_heading():
    """From 16 to 32 the slope of these counts is 2.918, and from 8 to 16 it is 2.848."""
    assert growth_of(curves(lambda n: n**3 + 2 * n**2, top=32)).rate == 2.987


@pytest.mark.parametrize("slowdown", [lambda n: 1, lambda n: n], ids=["idle", "ever busier"])
@pytest.mark.parametrize("top", [256, 512, 1024])
def test_compiled_work_is_counted_in_bytes_whatever_the_clock_says(top, slowdown):
    """The counts are those of vectorized."""
    allocated = [87482, 158601, 339105, 966081, 4203345, 25950273, 189285313, 1464915153]
    counted = curves(lambda n: 50 * n + 183, lambda n: 5e-10 * n**3 * slowdown(n), top=1280)
    sizes = [n for n in counted.steps if 8 <= n <= top and n.bit_count() == 1]
    growth = growth_of(replace(counted, allocated=dict(zip(sizes, allocated, strict=False))))
    assert (growth.basis, str(growth.order)) == ("bytes", "n^3")
    assert growth.rate == pytest.approx(3, abs=0.1)


def test_bytes_that_stay_level_leave_the_verdict_to_the_steps():
    counted = curves(lambda n: n**2)
    jump = {n: (20 if n < 256 else 52) * steps for n, steps in counted.steps.items()}  # large ints
    growth = growth_of(replace(counted, allocated=jump))
    assert (growth.basis, str(growth.order)) == ("steps", "n^2")


def test_the_clock_cannot_overrule_a_counted_cubic():
    assert order_of(curves(lambda n: n**3, lambda n: 1e-8 * n**3.8)) == "n^3"


@pytest.mark.parametrize(
    ("seconds", "top", "family", "rate"),
    [
        (lambda n: 1e-7 * n**3, 256, "polynomial", 3),
        (lambda n: 1e-7 * 3**n, 16, "exponential", 3),
        (lambda n: 1e-9 * n**3, 256, "unknown", None),
        (lambda n: 0.02, 256, "unknown", None),
    ],
)
def test_a_program_that_cannot_be_counted_goes_by_time(seconds, top, family, rate):
    growth = growth_of(Curves({n: [seconds(n)] * 2 for n in GRID if n <= top}))
    assert (growth.family, growth.rate, growth.order) == (family, rate, None)


def test_waits_for_a_core_are_not_taken_for_compiled_code():
    def sample(n, batch):
        own, waited = 1e-7 * n**2, 1e-7 * n**3 * (n > 30)
        cells = {"seconds": own + waited, "waited": waited}
        return Sample(solver="s", n=n, round=batch, batch=batch, status=Status.OK, **cells)

    counts = [WorkCount(solver="s", n=n, lo=1, steps=n**2) for n in (8, 16, 32, 64, 128)]
    rows = [*counts, *(sample(n, batch) for n in GRID if n <= 512 for batch in (1, 2))]
    assert str(name_growth(History.of("s", rows)).order) == "n^2"


@pytest.mark.parametrize(("samples", "order"), [(1, "n^2"), (2, "")])
def test_only_a_repeated_timing_can_take_an_order_away(samples, order):
    counted = curves(lambda n: n**2)
    assert order_of(replace(counted, times=counted.times | {512: [9.0] * samples})) == order
