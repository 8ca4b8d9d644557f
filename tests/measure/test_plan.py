"""Scheduling, with made-up workers and so with no clock."""

import random
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import groupby

import pytest
from paper import PANEL, OnPaper, PaperWorkers, command, measure

from experiments.measure.counting import counting_jobs
from experiments.measure.growth import name_growth
from experiments.measure.history import History
from experiments.measure.plan import GRID, schedule
from experiments.measure.referee import Referee
from experiments.measure.rows import Sample, WorkCount
from experiments.measure.runner import run_jobs
from experiments.measure.settings import Settings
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
    """The batch of each repeat, by size."""
    batches = defaultdict(list)
    for row in samples(rows, solver):
        if row.round > 1:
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


@pytest.mark.parametrize("budget", [1, 4, 60])
@pytest.mark.parametrize("solver", SOLVERS)
def test_the_budget_is_used_and_kept(solver, budget):
    rows = samples(run(budget), solver)
    assert 0.25 * budget < sum(row.spent for row in rows) <= budget
    sizes = sorted({row.n for row in rows if row.status == "ok"})
    assert sizes == list(GRID[: len(sizes)])


def test_a_dense_list_keeps_to_the_budget_and_a_short_one_is_tried_whole():
    dense = samples(run(4, tuple(range(1, 1001))), "cubes")
    assert 2 < sum(row.spent for row in dense) <= 4
    assert "past the budget" in next(row.detail for row in dense if row.status == "skipped")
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
def test_a_default_run_repeats_small_sizes_in_many_processes_and_large_ones_not_at_all(solver):
    rows = run()
    batches = repeats(rows, solver)
    assert all(len(each) >= 24 and len(set(each)) == 8 for each in batches.values())
    assert sorted(batches) == list(GRID[: len(batches)])
    assert 10 <= max(batches) < max(row.n for row in samples(rows, solver) if row.status == "ok")


def test_the_last_doubling_is_small_large_small_with_equal_time():
    rows = samples(run(), "cubes")
    top = max(repeats(rows, "cubes"))
    turn = [(row.n, row.loops) for row in rows if (row.batch, row.turn) == (2, GRID.index(top) + 1)]
    assert turn == [(top // 2, 4), (top, 1), (top // 2, 4)]


def test_more_budget_buys_more_samples():
    small, large = (repeats(run(budget, (64,)), "cubes")[64] for budget in (4, 16))
    assert len(large) > 3 * len(small) >= 72


def test_a_slow_named_size_gets_its_batches_with_fewer_rounds():
    batches = repeats(run(4, (14,)), "triples")[14]  # a third of a second a call
    assert len(batches) == len(set(batches)) == 8


def test_solvers_are_tried_alone_and_then_share_a_new_process_in_each_batch():
    workers = PaperWorkers(SOLVERS)
    rows = [row for row in measure(workers, Settings(4, 10, (5, 7))) if isinstance(row, Sample)]
    guests = defaultdict(set)
    for row, (name, process) in zip(rows, workers.timed, strict=True):
        guests[process].add((row.batch, name))
    alone = [{(1, name)} for name in SOLVERS]
    assert [*guests.values()] == alone + [{(b, name) for name in SOLVERS} for b in range(2, 10)]
    turns = [list(turn) for _, turn in groupby(rows[4:], key=lambda row: (row.batch, row.turn))]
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


@pytest.mark.parametrize(("is_ours", "statuses"), [(False, {"ok"}), (True, {"ok", "error"})])
def test_a_failure_beside_a_users_solver_counts_only_if_it_recurs_alone(is_ours, statuses):
    class Spoiled(PaperWorkers):
        def ask(self, solver, *rest):
            is_hit = solver.name == "cubes" and len(solver.words) > 1
            return Outcome(Failure(Status.ERROR, "")) if is_hit else super().ask(solver, *rest)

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


def counted(solver, own):
    history, workers = History(solver.name), PaperWorkers({solver.name: own})
    list(run_jobs(counting_jobs(solver, history, 10), workers, Referee(workers, 10, PANEL)))
    return history


def test_a_solver_of_1_to_n_alone_has_its_memory_in_the_same_rows():
    history = counted(replace(command("cubes"), takes_ranges=False), SOLVERS["cubes"])
    assert {lo for _, lo in history.counts} == {1}
    assert (history.steps[16], history.memory[16]) == (16**3, 8 * 16**2)


def test_a_quartic_solver_is_counted_far_enough_for_an_order():
    assert name_growth(counted(command("fourth"), OnPaper(lambda n: n**4 // 3))).order == "n^4"


def test_a_fault_on_another_range_skips_the_larger_sizes():
    wrong = WorkCount(solver="cubes", n=5, lo=1000, status=Status.WRONG)
    rows = samples(run(4, (4, 6), before=[wrong]), "cubes")
    assert {(row.n, row.status) for row in rows} == {(4, "ok"), (6, "skipped")}


def test_only_timings_use_the_build_without_counters():
    class Recording(PaperWorkers):
        def ask(self, solver, task, *rest):
            asked[task is Task.TIME, solver.words] += solver.name == "cubes"
            return super().ask(solver, task, *rest)

    asked, history = Counter(), History("cubes")
    solver = replace(command("cubes"), guest=(), timing_words=("optimised",))
    for jobs in (
        counting_jobs(solver, history, 10),
        schedule({solver: history}, Settings(1, 9), 0),
    ):
        list(run_jobs(jobs, Recording(SOLVERS), Referee(PaperWorkers(), 10, PANEL)))
    assert set(+asked) == {(True, ("optimised",)), (False, ("cubes",))}
