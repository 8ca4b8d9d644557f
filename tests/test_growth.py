"""Naming the growth of made-up series, with no clock."""

import math
import random
from dataclasses import replace

import pytest

from experiments.analyse.curves import Curves
from experiments.analyse.growth import name_growth
from experiments.measure.plan import GRID, PROBE_SIZES


def curves(steps, seconds=None, *, top=256, memory=None, seed=0):
    """Timings get three samples each, on a machine that is often 1.8 times slower."""
    noise = random.Random(seed)
    seconds = seconds or (lambda n: 1e-7 * steps(n))
    times = {n: [seconds(n) * noise.choice([1, 1.8]) for _ in range(3)] for n in GRID if n <= top}
    probed = [n for n in PROBE_SIZES if n <= top and steps(n) < 3e6]
    peaks = {n: memory(n) for n in probed} if memory else {}
    return Curves("made-up", times, {n: steps(n) for n in probed}, peaks, None)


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
    growth = name_growth(curves(steps, top=top, seed=seed))
    assert (growth.family, growth.basis) == (family, "steps")
    assert growth.rate == (
        rate and pytest.approx(rate, abs=0.1 if family == "polynomial" else 0.05)
    )


@pytest.mark.parametrize(
    ("claim", "agrees"), [("n^3", True), ("n^2", False), ("3^n", False), ("", None)]
)
def test_the_claim_is_judged_and_never_believed(claim, agrees):
    growth = name_growth(curves(lambda n: n**3), claim)
    assert (growth.rate, growth.agrees) == (3, agrees)


def test_memory_has_its_own_exponent():
    growth = name_growth(curves(lambda n: n**3, memory=lambda n: 24 * n**2 + 100 * n + 500))
    assert growth.memory_rate == 1.95  # the slope from n = 64 to 128


def in_compiled_code(top, seed=0):
    return curves(lambda n: 9 * n, lambda n: 2e-5 * n + 5e-10 * n**3, top=top, seed=seed)


@pytest.mark.parametrize("seed", range(20))
def test_work_in_compiled_code_goes_by_time(seed):
    growth = name_growth(in_compiled_code(1280, seed))
    assert (growth.family, growth.basis) == ("polynomial", "time")
    assert round(growth.rate) == 3
    assert "compiled" in growth.detail


@pytest.mark.parametrize("top", [32, 64, 128, 224, 256, 320, 384])
def test_compiled_code_at_small_sizes_is_unknown_rather_than_linear(top):
    growth = name_growth(in_compiled_code(top))
    assert (growth.family, growth.rate, growth.agrees) == ("unknown", None, None)
    assert growth.detail


@pytest.mark.parametrize(
    ("steps", "top", "reason"),
    [
        (lambda n: n**3, 5, "too few"),
        (lambda n: n**3, 16, "only up to"),
        (lambda n: n**2 * (5 if n == 128 else 1), 256, "do not settle"),
        (lambda n: n**3 + 12 * n**2, 32, "do not settle"),
        (lambda n: 3, 128, "barely grow"),
    ],
)
def test_unknown_has_a_reason(steps, top, reason):
    growth = name_growth(curves(steps, top=top))
    assert growth.family == "unknown"
    assert reason in growth.detail


def test_tiny_timings_do_not_overrule_steps_counted_far_beyond_them():
    counted = curves(lambda n: 5 + 20 * math.log2(n) ** 2, top=10**12)
    timed = {n: [1e-6 * n] for n in (4, 6, 8, 10, 20)}
    assert name_growth(replace(counted, times=timed)).family == "sublinear"


def test_a_jump_in_the_size_of_a_dict_is_not_magnified():
    peaks = {8: 5200, 16: 18128, 32: 75120, 64: 329328}  # memoized, on CPython 3.15
    growth = name_growth(replace(curves(lambda n: n**3), memory=peaks))
    assert growth.memory_rate == pytest.approx(2, abs=0.2)


def test_a_compiled_inner_loop_goes_by_time():
    """As in min(map(...)) over the guesses of each range."""
    counted = curves(lambda n: n**2, top=192)
    timed = {n: [3e-4 + 6e-7 * n**2 + 7e-8 * n**3] for n in counted.times}
    growth = name_growth(replace(counted, times=timed))
    assert (growth.basis, growth.rate) == ("time", pytest.approx(3, abs=0.15))


@pytest.mark.parametrize(("seconds_a_step", "family"), [(3e-6, "unknown"), (2e-7, "polynomial")])
def test_a_numpy_call_for_each_range_is_not_called_quadratic(seconds_a_step, family):
    counted = curves(lambda n: n**2, lambda n: seconds_a_step * n**2)
    traced = {n: (seconds_a_step + 1e-6) * steps for n, steps in counted.steps.items()}
    assert name_growth(replace(counted, traced=traced)).family == family
