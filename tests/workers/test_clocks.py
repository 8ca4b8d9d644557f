"""Timers, on clocks that the tests move by hand."""

import pytest

from experiments.workers.meters import Clocks, time_calls
from experiments.workers.protocol import Timing
from experiments.workers.worker import Stopwatch


class FakeClock:
    now = 0.0

    def __call__(self):
        return self.now


def timed(seconds, most_loops=1, cpu_share=1, queued_share=0, building=2**-12):
    clock = FakeClock()

    def solver():
        clock.now += seconds
        return 7

    def fresh():
        clock.now += building
        return solver

    return time_calls(
        fresh,
        most_loops,
        Clocks(clock, lambda: cpu_share * clock(), lambda: queued_share * clock()),
    )


@pytest.mark.parametrize(
    ("most_loops", "building", "loops"), [(9, 2**-12, 9), (1, 64, 1), (9, 2**-9, 3)]
)
def test_a_sample_is_the_time_of_one_call_without_building_it(most_loops, building, loops):
    assert timed(2**-14, most_loops, building=building) == Timing(7, 2**-14, 2**-14, loops)


@pytest.mark.parametrize(
    ("cpu_share", "queued_share", "waited"),
    [
        pytest.param(0.25, 0.75, 0.75, id="on a busy machine"),
        pytest.param(0.25, 0, 0, id="asleep"),
        pytest.param(0.25, 0.5, 0.5, id="both"),
        pytest.param(0.75, 0.5, 0.25, id="behind its own thread"),
    ],
)
@pytest.mark.parametrize("loops", [1, 4])
def test_only_a_known_wait_for_a_core_is_taken_off(cpu_share, queued_share, waited, loops):
    assert timed(1, loops, cpu_share, queued_share) == Timing(7, 1, cpu_share, loops, waited)


@pytest.mark.parametrize(
    ("lap", "cpu_share", "wants_core", "charged"),
    [
        pytest.param(0.25, 1, True, 10, id="computing"),
        pytest.param(0.25, 2, True, 10, id="computing on two cores"),
        pytest.param(0.25, 0.125, True, 1.25, id="on a busy machine"),
        pytest.param(0.25, 0, False, 10, id="asleep"),
        pytest.param(0.25, 0, True, 8.25, id="asleep where all seem to run"),
        pytest.param(60, 0, False, 0, id="all stopped"),
        pytest.param(60, 1, True, 0, id="the harness stopped"),
    ],
)
def test_the_stopwatch_charges_only_the_workers_own_time(lap, cpu_share, wants_core, charged):
    clock = FakeClock()
    stopwatch = Stopwatch(clock)
    stopwatch.look(0, wants_core)
    for _ in range(40):
        clock.now += lap
        stopwatch.look(cpu_share * clock.now, wants_core)
    assert (stopwatch.stop(), stopwatch.was_paused) == (charged, lap == 60)
