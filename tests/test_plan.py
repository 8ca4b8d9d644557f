"""Scheduling, with made-up workers and so with no clock."""

from collections import Counter
from dataclasses import replace

import pytest

import solvers
from experiments.measure.ledger import Ledger
from experiments.measure.plan import GRID
from experiments.measure.protocol import Reply, Subject, Task
from experiments.measure.runner import measure
from experiments.store.manifest import Settings
from experiments.store.rows import Probe, Sample, Status

STEPS = {"triples": lambda n: 3**n, "cubes": lambda n: n**3}


class PaperWorkers:
    """Every solver answers 7, at ten million steps a second, unless told to fail."""

    def __init__(self, **faults):
        self.faults = faults

    def ask(self, subject, task, lo, hi, timeout):
        n = hi - lo + 1
        if subject.name not in STEPS:
            return self.faults.get(subject.name.replace("-", "_"), Reply(cost=7))
        start, fault = self.faults.get(subject.name, (0, None))
        if fault and n >= start:
            return fault
        steps = STEPS[subject.name](n)
        seconds = steps / 1e7
        if task is Task.TIME:
            return Reply(cost=7, loops=1, seconds=seconds, spent=seconds)
        return Reply(cost=7, steps=steps, spent=5 * seconds)


def run(settings=None, *, before=(), seed=0, **faults):
    ledgers = {name: Ledger(Subject(name, 1000, "")) for name in STEPS}
    for row in before:
        ledgers[row.solver].add(row)
    settings = settings or Settings(budget=8, timeout=10)
    return list(measure(list(ledgers.values()), settings, seed, PaperWorkers(**faults)))


def samples(rows, solver):
    return [row for row in rows if isinstance(row, Sample) and row.solver == solver]


@pytest.mark.parametrize("budget", [0.5, 8, 60])
@pytest.mark.parametrize("solver", STEPS)
def test_the_budget_is_used_and_kept(solver, budget):
    rows = run(Settings(budget, timeout=10))
    assert 0.7 * budget < sum(row.spent for row in rows if row.solver == solver) <= budget
    counts = Counter(row.n for row in samples(rows, solver) if row.status == "ok")
    assert sorted(counts) == list(GRID[: len(counts)])
    assert min(counts.values()) >= 2


def test_resuming_anywhere_gives_the_same_rows():
    whole = run()
    for cut in [*range(0, len(whole), 13), len(whole)]:
        assert whole[:cut] + run(before=whole[:cut]) == whole


def test_rounds_are_shuffled_by_the_seed():
    def order(seed):
        return [(r.solver, r.n) for r in run(seed=seed) if isinstance(r, Sample) and r.round == 2]

    assert order(1) == order(1) != order(2)
    assert sorted(order(1)) == sorted(order(2))


def test_what_cannot_finish_is_not_started():
    rows = samples(run(Settings(8, 10, sizes=(5, 10, 11, 12, 30, 40, 2000))), "triples")
    skipped = {row.n: row.detail for row in rows if row.status == "skipped"}
    assert list(skipped) == [30, 40, 2000]
    assert "timeout" in skipped[30]
    assert "limit" in skipped[2000]


@pytest.mark.parametrize("fault", [Reply(cost=8, seconds=1.0), Reply(Status.TIMEOUT)])
def test_a_failure_stops_that_solver_alone(fault):
    rows = run(Settings(8, 10, sizes=(4, 5, 6, 7)), cubes=(6, fault))
    failed = [(row.n, row.status, row.seconds) for row in samples(rows, "cubes") if row.n >= 6]
    assert failed == [(6, "wrong" if fault.cost else "timeout", None), (7, "skipped", None)]
    assert {row.status for row in samples(rows, "triples")} == {"ok"}


@pytest.mark.parametrize("fault", [Reply(cost=8), Reply(Status.ERROR)])
def test_a_faulty_referee_does_not_condemn_the_right(fault):
    best = solvers.names()[-1]
    rows = samples(run(Settings(8, 10, sizes=(4, 5)), **{best.replace("-", "_"): fault}), "cubes")
    assert {(row.status, row.checked_against) for row in rows} == {("ok", solvers.names()[-2])}


def test_an_outvoted_referee_cannot_condemn_later_when_alone():
    settings = Settings(8, timeout=1e9, sizes=(5, 6000))
    ledger = Ledger(Subject("cubes", 10**6, ""))
    rows = list(measure([ledger], settings, 0, PaperWorkers(reach=Reply(cost=8))))
    assert [(r.status, r.checked_against) for r in rows if r.n == 6000] == [("ok", "")]


def test_a_fault_on_another_range_skips_the_larger_sizes():
    wrong = Probe(solver="cubes", n=5, lo=1000, status=Status.WRONG)
    rows = samples(run(Settings(8, 10, sizes=(4, 6)), before=[wrong]), "cubes")
    assert {(row.n, row.status) for row in rows} == {(4, "ok"), (6, "skipped")}


def test_a_named_size_is_not_ruled_out_by_tiny_timings():
    rows = samples(run(Settings(8, 10, sizes=(2, 4, 600))), "cubes")
    assert {row.status for row in rows} == {"ok"}


def test_one_slow_probe_does_not_cost_the_verdict_its_sizes():
    probes = [row for row in run() if isinstance(row, Probe) and row.solver == "cubes"]
    before = [replace(p, spent=0.2) if (p.n, p.lo) == (32, 1) else p for p in probes if p.n <= 32]
    rows = run(before=before)
    assert 64 in {row.n for row in rows if isinstance(row, Probe) and row.solver == "cubes"}
