"""The plan and its running, with made-up counts and workers, and so with no clock or process."""

import random
import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import groupby

import pytest
from paper import DEFAULT, PANEL, OnPaper, PaperWorkers, command, measure

from experiments.measure.caller import Caller
from experiments.measure.growth import name_growth
from experiments.measure.history import History
from experiments.measure.plan import Job, make_plan
from experiments.measure.referee import Referee
from experiments.measure.rows import Sample, WorkCount
from experiments.measure.runner import run_plan
from experiments.measure.settings import Settings
from experiments.measure.sizes import GRID, count_for_plan
from experiments.measure.work import STEPS_A_SECOND
from experiments.workers.pool import Outcome
from experiments.workers.protocol import Answer, Failure, Status, Task, Timing

PACE = 1 / STEPS_A_SECOND
SOLVERS = {"triples": OnPaper(lambda n: 3**n, PACE), "cubes": OnPaper(lambda n: n**3, PACE)}
USERS = {"mine": OnPaper(lambda n: 7 * n**2, PACE, is_ours=False)}


def run(budget=4, sizes=None, *, solvers=SOLVERS, before=(), seed=0, **options):
    return measure(PaperWorkers(solvers, **options), Settings(budget, 10, sizes), before, seed)


def failing(first, reply):
    return SOLVERS | {"cubes": replace(SOLVERS["cubes"], faults={first: reply})}


def samples(rows, solver):
    return [row for row in rows if isinstance(row, Sample) and row.solver == solver]


def repeats(rows, solver):
    """The batch of each sample, by size."""
    batches = defaultdict(list)
    for row in samples(rows, solver):
        if row.status == "ok":
            batches[row.n].append(row.batch)
    return batches


def planned(rows):
    columns = ("solver", "n", "lo", "round", "loops", "batch", "turn", "status")
    return [tuple(getattr(row, column, None) for column in columns) for row in rows]


@pytest.mark.parametrize("sizes", [None, (64,), tuple(range(1, 300))], ids=["grid", "one", "dense"])
@pytest.mark.parametrize("speeds", [(0.1,), (6,), (1, 1, 1.8, 9)])
def test_the_clock_has_no_say_in_the_plan(sizes, speeds):
    draw, solvers = random.Random(0), SOLVERS | USERS
    noisy = run(4, sizes, solvers=solvers, slowdown=lambda: draw.choice(speeds))
    assert planned(noisy) == planned(run(4, sizes, solvers=solvers))


def plan_for(steps, settings=DEFAULT):
    counts = [WorkCount(solver="s", n=n, lo=1, steps=steps(n)) for n in (*range(1, 13), 16, 32, 64)]
    histories = {command("s"): History.of("s", [c for c in counts if c.steps < 2e6])}
    plan = make_plan(histories, settings, 0)
    assert plan == make_plan(histories, settings, 0)
    return plan


def test_a_plan_is_a_list_that_can_be_read():
    plan, solver = plan_for(lambda n: n**3, Settings(4, 10, (300, 2000))), command("s")
    assert plan == [
        Job(solver, 300, round=1, batch=1, turn=1, seconds=pytest.approx(1.8, rel=0.01)),
        Job(solver, 2000, skip="past its limit of 1,000"),
    ]


def test_repeats_are_taken_whatever_the_budget():
    plan = plan_for(lambda n: n**3, Settings(0.1, 10, (300, 900), repeats=9))
    for n in (300, 900):
        assert [job.batch for job in plan if job.n == n] == sorted([*range(1, 9)] * 2)


@pytest.mark.parametrize(
    ("steps", "wanted"), [(lambda n: 7 * 3**n // 3, [14, 15]), (lambda n: 2 * n**3, [100, 200])]
)
def test_the_default_plan_reaches_the_sizes_that_readers_know(steps, wanted):
    batches = defaultdict(set)
    for job in (job for job in plan_for(steps) if not job.skip):
        batches[job.n].add(job.batch)
    assert max(batches) == wanted[-1]
    assert min(map(len, batches.values())) == 4 <= len(batches[wanted[0]])


@pytest.mark.parametrize("sizes", [None, (77,), (5, 300), tuple(range(1, 300))], ids=lambda s: "")
@pytest.mark.parametrize("budget", [0.3, 4, 30])
def test_the_largest_size_that_is_timed_is_a_rung(budget, sizes):
    rows = run(budget, sizes, solvers=SOLVERS | USERS)
    for history in (History.of(name, rows) for name in SOLVERS | USERS):
        assert max(history.times, default=1) in history.rungs


@pytest.mark.parametrize("budget", [1, 4, 60])
@pytest.mark.parametrize("solver", SOLVERS)
def test_a_quick_run_uses_its_budget_and_keeps_to_it(solver, budget):
    rows = samples(measure(PaperWorkers(SOLVERS), Settings(budget, 10, quick=True)), solver)
    assert 0.25 * budget < sum(row.spent for row in rows) <= budget


def test_a_dense_list_keeps_to_the_budget_and_a_short_one_is_tried_whole():
    dense = samples(run(4, tuple(range(1, 1001))), "cubes")
    assert 2 < sum(row.spent for row in dense) <= 4
    short = samples(run(0.1, (100, 300, 500)), "cubes")
    assert [(row.n, row.status) for row in short] == [(100, "ok"), (300, "ok"), (500, "ok")]


@pytest.mark.parametrize("budget", [1e-6, 0.3, 4])
def test_any_budget_gives_the_orders_and_a_factor(budget):
    rows = run(budget)
    triples, cubes = (name_growth(History.of(name, rows)) for name in SOLVERS)
    assert (triples.order, triples.time_rate, triples.time_to_n - triples.time_from_n) == (
        "3^n",
        3,
        1,
    )
    assert (cubes.order, cubes.time_rate, cubes.time_to_n / cubes.time_from_n) == ("n^3", 3, 2)


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_default_run_repeats_small_sizes_most(solver):
    batches = dict(sorted(repeats(run(), solver).items()))
    shapes = [(len(set(each)), len(each) >= 24) for each in batches.values()]
    assert list(batches)[:-1] == list(GRID[: len(batches) - 1])
    assert shapes == sorted(shapes, reverse=True)
    assert (shapes[9], shapes[-1]) == ((8, True), (4, False))


def test_one_doubling_is_small_large_small_with_equal_time():
    rows = samples(run(), "cubes")
    turn = [(row.n, row.loops) for row in rows if (row.batch, row.turn) == (2, GRID.index(64) + 1)]
    assert turn == [(32, 4), (64, 1), (32, 4)]


@pytest.mark.parametrize(
    ("sizes", "flag"), [((5, 19), "timeout"), (tuple(range(1, 300)), "budget")]
)
def test_the_flag_that_a_skipped_size_names_does_reach_it(sizes, flag):
    def skips(settings):
        return {job.skip for job in plan_for(steps, settings)} - {""}

    steps = (lambda n: 3**n) if flag == "timeout" else (lambda n: n**3)
    (why,) = skips(settings := Settings(4, 10, sizes))
    assert not skips(replace(settings, **{flag: float(re.search(rf"--{flag} (\S+)", why)[1])}))


def test_more_budget_buys_more_samples():
    small, large = (repeats(run(budget, (64,)), "cubes")[64] for budget in (4, 16))
    assert len(large) > 3 * len(small) >= 72


def test_a_slow_named_size_gets_its_batches_with_fewer_rounds():
    batches = repeats(run(4, (14,)), "triples")[14]  # a third of a second a call
    assert len(batches) == len(set(batches)) == 8


def test_solvers_share_a_new_process_in_each_batch():
    workers = PaperWorkers(SOLVERS)
    rows = [row for row in measure(workers, Settings(4, 10, (5, 7))) if isinstance(row, Sample)]
    guests = defaultdict(set)
    for row, (name, process) in zip(rows, workers.timed, strict=True):
        guests[process].add((row.batch, name))
    assert [*guests.values()] == [{(batch, name) for name in SOLVERS} for batch in range(1, 9)]
    turns = [list(turn) for _, turn in groupby(rows, key=lambda row: (row.batch, row.turn))]
    assert all(a.n == b.n and a.solver != b.solver for a, b in turns)
    assert {turn[0].solver for turn in turns} == set(SOLVERS)


@pytest.mark.parametrize(
    "reply", [Failure(Status.TIMEOUT, ""), Timing(49, 1e-5, 1e-5, disturbs=True)]
)
def test_one_that_failed_or_left_a_thread_shares_no_process(reply):
    workers = PaperWorkers(failing(7, reply) | USERS)
    measure(workers, Settings(4, 10, (5, 7)))
    processes = {name: {p for own, p in workers.timed if own == name} for name in workers.solvers}
    assert len(processes["triples"] & processes["mine"]) == 8
    assert not processes["cubes"] & (processes["triples"] | processes["mine"])


@pytest.mark.parametrize(("is_ours", "statuses"), [(False, {"ok"}), (True, {"error"})])
def test_a_failure_beside_a_users_solver_counts_only_if_it_recurs_alone(is_ours, statuses):
    class Spoiled(PaperWorkers):
        def ask(self, solver, *rest, **more):
            is_hit = solver.name == "cubes" and len(solver.words) > 1
            return (
                Outcome(Failure(Status.ERROR, "")) if is_hit else super().ask(solver, *rest, **more)
            )

    workers = Spoiled(SOLVERS | {"mine": replace(USERS["mine"], is_ours=is_ours)})
    rows = measure(workers, Settings(4, 10, (5,)))
    assert {row.status for row in samples(rows, "cubes")} == statuses
    assert {row.status for row in samples(rows, "mine")} == {"ok"}


def test_work_that_counts_cannot_see_is_stopped_by_the_clock():
    hidden = OnPaper(lambda n: 5, is_ours=False, hidden=lambda n: 1e-9 * n**3, limit=10**18)
    rows = run(solvers={"jit": hidden})
    assert 1 < sum(row.spent for row in samples(rows, "jit")) <= 4
    assert max(row.n for row in rows) <= 1024


def test_a_run_resumes_anywhere_with_the_same_samples():
    whole = run()
    assert run(before=whole) == []
    for cut in range(1, len(whole), 97):
        assert whole[:cut] + run(before=whole[:cut]) == whole


def test_turns_are_shuffled_by_the_seed():
    def order(seed):
        return [(r.solver, r.n) for r in run(seed=seed) if isinstance(r, Sample) and r.round == 2]

    assert order(1) == order(1) != order(2)
    assert sorted(order(1)) == sorted(order(2))


def test_what_cannot_finish_is_not_started():
    rows = samples(run(4, (5, 10, 11, 12, 30, 40, 2000)), "triples")
    skipped = {row.n: row.detail for row in rows if row.status == "skipped"}
    assert list(skipped) == [30, 40, 2000]
    assert "timeout" in skipped[30]
    assert "limit" in skipped[2000]
    assert [row.status for row in samples(run(4, (64,)), "triples")] == ["skipped"]


@pytest.mark.parametrize("fault", [Timing(8, 1.0, 1.0), Failure(Status.TIMEOUT, "")])
def test_a_failure_stops_that_solver_alone(fault):
    rows = run(4, (4, 5, 6, 7), solvers=failing(6, fault))
    failed = [(row.n, row.status, row.seconds) for row in samples(rows, "cubes") if row.n >= 6]
    assert failed == [(6, "wrong" if fault.cost else "timeout", None), (7, "skipped", None)]
    assert {row.status for row in samples(rows, "triples")} == {"ok"}
    assert len(repeats(rows, "cubes")[5]) >= 24


def test_a_hang_that_only_a_count_has_reached_becomes_a_sample():
    rows = samples(run(0.01, solvers=failing(60, Failure(Status.TIMEOUT, ""))), "cubes")
    assert (64, "timeout") in {(row.n, row.status) for row in rows}


@pytest.mark.parametrize("fault", [Answer(8), Failure(Status.ERROR, "")])
def test_a_faulty_referee_does_not_condemn_the_right(fault):
    rows = samples(run(4, (4, 5), best=fault), "cubes")
    assert {(row.status, row.checked_against) for row in rows} == {("ok", "second")}


@pytest.mark.parametrize(
    ("n", "wrong", "status", "against"),
    [
        (1250, {"best": Failure(Status.ERROR, "")}, "ok", "second"),
        (1251, {"best": Failure(Status.ERROR, "")}, "ok", ""),
        (5000, {"best": Answer(8)}, "ok", "second"),  # a second opinion goes to the whole limit
        (5001, {"best": Answer(8)}, "wrong", "best"),
    ],
)
def test_how_far_a_referee_goes(n, wrong, status, against):
    ruling = Referee(PaperWorkers(**wrong), 10, PANEL).judge(command("cubes"), 1, n, Answer(7 * n))
    assert (getattr(ruling.reply, "status", "ok"), ruling.against) == (status, against)


def test_an_outvoted_referee_cannot_condemn_later_when_alone():
    referee = Referee(PaperWorkers(best=Answer(8)), 10, PANEL)
    rulings = [referee.judge(command("cubes"), 1, n, Answer(7 * n)) for n in (5, 6000)]
    assert [(r.reply.cost, r.against) for r in rulings] == [(35, "second"), (42_000, "")]


def test_a_known_answer_spares_the_referees_a_call():
    referee = Referee(None, 10, PANEL)
    referee.learn(PANEL[0], {1200: 5}.get)
    assert referee.judge(PANEL[-1], 1, 1200, Answer(5)).against == "weak"


@pytest.mark.parametrize(("second", "status"), [(5, "wrong"), (6, "ok")])
def test_a_known_answer_serves_as_a_second_opinion_too(second, status):
    referee = Referee(None, 10, PANEL)
    referee.learn(PANEL[-1], {9: 5}.get)
    referee.learn(PANEL[0], {9: second}.get)
    assert getattr(referee.judge(command("mine"), 1, 9, Answer(6)).reply, "status", "ok") == status


def test_a_fault_on_another_range_skips_the_larger_sizes():
    wrong = WorkCount(solver="cubes", n=5, lo=1000, status=Status.WRONG)
    rows = samples(run(4, (4, 6), before=[wrong]), "cubes")
    assert {(row.n, row.status) for row in rows} == {(4, "ok"), (6, "skipped")}


def test_only_timings_use_the_build_without_counters():
    class Recording(PaperWorkers):
        def ask(self, solver, task, *rest, **more):
            asked[task is Task.TIME, solver.words] += solver.name == "cubes"
            return super().ask(solver, task, *rest, **more)

    asked, workers, referee = Counter(), Recording(SOLVERS), Referee(PaperWorkers(), 10, PANEL)
    solver = replace(command("cubes"), guest=(), timing_words=("optimised",))
    histories = {solver: (caller := Caller(solver, workers, referee, 10)).history}
    list(count_for_plan(caller, solver, DEFAULT))
    list(run_plan(make_plan(histories, DEFAULT, 0), histories, workers, referee, 10))
    assert set(+asked) == {(True, ("optimised",)), (False, ("cubes",))}
