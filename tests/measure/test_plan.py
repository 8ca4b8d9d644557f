"""The plan and its running, with made-up counts and workers, and so with no clock or process."""

import math
import random
import re
from collections import Counter, defaultdict
from dataclasses import replace
from functools import partial
from itertools import groupby

import pytest
from paper import DEFAULT, PANEL, OnPaper, PaperWorkers, command, measure

import solvers
from experiments.benchmark.running import prepare_to_time
from experiments.measure.caller import Caller
from experiments.measure.growth import name_growth
from experiments.measure.history import History
from experiments.measure.plan import Job, make_plan
from experiments.measure.referee import Referee
from experiments.measure.rows import Sample, WorkCount
from experiments.measure.runner import run_plan
from experiments.measure.settings import Settings
from experiments.measure.sizes import BATCHES, GRID, choose_sizes
from experiments.measure.timer import Timer
from experiments.measure.work import STEPS_A_SECOND
from experiments.workers.pool import Outcome
from experiments.workers.protocol import Answer, Failure, Status, Task, Timing

PACE = 1 / STEPS_A_SECOND
SOLVERS = {"triples": OnPaper(lambda n: 3**n, PACE), "cubes": OnPaper(lambda n: n**3, PACE)}
USERS = {"mine": OnPaper(lambda n: 7 * n**2, PACE, is_ours=False)}


def run(budget=10, sizes=None, *, solvers=SOLVERS, before=(), seed=0, **options):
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
    columns = ("solver", "n", "lo", "round", "batch", "turn", "status")
    return [tuple(getattr(row, column, None) for column in columns) for row in rows]


@pytest.mark.parametrize("sizes", [None, (64,), tuple(range(1, 300))], ids=["grid", "one", "dense"])
@pytest.mark.parametrize("speeds", [(0.1,), (6,), (1, 1, 1.8, 9)])
def test_the_clock_has_no_say_in_the_plan(sizes, speeds):
    draw, solvers = random.Random(0), SOLVERS | USERS
    noisy = run(4, sizes, solvers=solvers, slowdown=lambda: draw.choice(speeds))
    assert planned(noisy) == planned(run(4, sizes, solvers=solvers))


def plan_for(steps, settings=DEFAULT):
    counts = [WorkCount(solver="s", n=n, lo=1, steps=steps(n)) for n in (*range(1, 13), 16, 32, 64)]
    history = History.of("s", [c for c in counts if c.steps < 2e6])
    sizes = {command("s"): choose_sizes(command("s"), history, settings)}
    plan = make_plan(sizes, settings, 0)
    assert plan == make_plan(sizes, settings, 0)
    return plan


def test_a_plan_is_a_list_that_can_be_read():
    plan, solver = plan_for(lambda n: n**3, Settings(4, 10, (300, 2000))), command("s")
    seconds = pytest.approx(0.675, rel=0.01)
    assert plan == [
        *(Job(solver, 300, round=b, batch=b, turn=1, seconds=seconds) for b in range(1, 7)),
        Job(solver, 2000, skip="past its limit of 1,000"),
    ]


@pytest.mark.parametrize(("repeats", "turns"), [(1, 1), (6, 1), (7, 2), (1000, 167)])
def test_repeats_are_taken_whatever_the_budget(repeats, turns):
    plan = plan_for(lambda n: n**3, Settings(0.1, 10, (*range(300, 340), 900), repeats=repeats))
    for n in (300, 900):
        assert [job.batch for job in plan if job.n == n] == sorted([*range(1, 7)] * turns)


@pytest.mark.parametrize(
    ("steps", "largest"),
    [(lambda n: 7 * 3**n // 3, 15), (lambda n: 2 * n**3, 200), (lambda n: 5 * n**3 // 7, 200)],
)
def test_by_default_a_solver_goes_on_while_a_call_takes_under_a_second(steps, largest):
    *timed, stop = plan_for(steps)
    assert (max(job.n for job in timed), stop.skip) == (largest, "past the budget")
    assert steps(largest) * PACE < 1 < steps(stop.n) * PACE


def test_default_sizes_end_where_every_cost_still_fits_pandas():
    rows = run(solvers={"log": OnPaper(lambda n: 9 * n.bit_length(), limit=10**18)})
    assert max(repeats(rows, "log")) == 10**15
    assert solvers.min_cost(10**15) < 2**63


@pytest.mark.parametrize("sizes", [None, (77,), (5, 300), tuple(range(1, 300))], ids=lambda s: "")
@pytest.mark.parametrize("budget", [0.3, 10, 30])
def test_the_samples_are_a_rectangle(budget, sizes):
    rows = [
        row
        for row in run(budget, sizes, solvers=SOLVERS | USERS)
        if isinstance(row, Sample) and row.status == "ok"
    ]
    turns = defaultdict(list)
    for row in rows:
        turns[row.n, row.batch, row.turn].append(row.solver)
    for (n, *_), present in turns.items():
        assert sorted(present) == sorted({row.solver for row in rows if row.n == n})
    assert len(set(Counter((n, batch) for n, batch, _ in turns).values())) == 1
    assert len({(n, batch) for n, batch, _ in turns}) == BATCHES * len({row.n for row in rows})
    assert max((mine := History.of("mine", rows)).times) == max(mine.samples)


@pytest.mark.parametrize("sizes", [None, (77,), (5, 300), tuple(range(1, 300))], ids=lambda s: "")
def test_a_users_solver_is_counted_at_the_largest_size_that_is_timed(sizes):
    history = History.of("mine", run(10, sizes, solvers=USERS))
    assert max(history.times) in history.rungs


@pytest.mark.parametrize("budget", [1, 10, 60])
@pytest.mark.parametrize("solver", SOLVERS)
def test_a_run_keeps_to_its_budget(solver, budget):
    rows = samples(run(budget), solver)
    assert 0.15 * budget < sum(row.spent for row in rows) <= 1.1 * budget


def test_a_dense_list_keeps_to_the_budget_and_a_short_one_is_tried_whole():
    dense = samples(run(4, tuple(range(1, 1001))), "cubes")
    assert 3 < sum(row.spent for row in dense) <= 1.1 * 4
    assert list(repeats(run(0.1, (100, 300, 500)), "cubes")) == [100, 300, 500]


@pytest.mark.parametrize("budget", [1e-6, 0.3, 10])
def test_any_budget_gives_the_orders_and_the_rates_at_the_top_sizes(budget):
    rows = run(budget)
    for name, order, span in (
        ("triples", "3^n", lambda n: n - 3),
        ("cubes", "n^3", lambda n: n // 8),
    ):
        growth = name_growth(history := History.of(name, rows))
        assert (str(growth.order), growth.time_rate) == (order, 3)
        assert (growth.time_from_n, growth.time_to_n) == (span(top := max(history.times)), top)


def test_the_rate_of_the_time_is_the_slope_at_the_top_and_not_at_small_sizes():
    bent = OnPaper(lambda n: n**3, PACE, hidden=lambda n: 1e-4)
    growth = name_growth(history := History.of("bent", run(solvers={"bent": bent})))
    assert list(history.times) == list(GRID[:21])
    assert growth.time_rate == round(math.log((0.2 + 1e-4) / (25**3 * PACE + 1e-4), 8), 3)


def test_the_budget_that_a_skipped_size_names_does_reach_it():
    def skips(settings):
        return {job.skip for job in plan_for(lambda n: n**3, settings)} - {""}

    (why,) = skips(settings := Settings(4, 10, tuple(range(1, 300))))
    assert not skips(replace(settings, budget=float(re.search(r"--budget (\S+)", why)[1])))


def test_more_budget_buys_more_samples():
    counts = [len(repeats(run(budget, (64,)), "cubes")[64]) for budget in (0.1, 1, 10, 100)]
    assert counts == [6, 36, 96, 96]


@pytest.mark.parametrize(
    ("steps", "cold_start", "loops"),
    [(12_000, 0, [1, 7, 7]), (10**5, 0, [1]), (12_000, 0.003, [1])],
)
def test_a_short_call_is_warmed_up_and_looped_unless_it_must_be_cold(steps, cold_start, loops):
    class Recording(PaperWorkers):
        def ask(self, solver, task, lo, hi, timeout, loops=1):
            asked.extend([loops] * (solver.name == "s"))
            return super().ask(solver, task, lo, hi, timeout, loops)

    asked, timer = [], Timer(Recording({"s": OnPaper(lambda _: steps, PACE)}))
    timer.start_batch(1, [])
    outcome, _ = timer.sample(replace(command("s"), cold_start=cold_start), 5, 10)
    assert (asked, outcome.reply.loops) == (loops, loops[-1])


def test_a_wrong_answer_in_a_warm_up_is_not_thrown_away():
    class WrongAtFirst(PaperWorkers):
        def ask(self, solver, task, lo, hi, timeout, loops=1):
            return Outcome(Timing(35 + (loops == 1), 1e-4, 1e-4, loops))

    timer = Timer(WrongAtFirst())
    timer.start_batch(1, [])
    assert timer.sample(command("s"), 5, 10)[0].reply.status == "wrong"


def test_solvers_share_a_new_process_in_each_batch():
    workers = PaperWorkers({name: replace(own, pace=2e-5) for name, own in SOLVERS.items()})
    rows = [row for row in measure(workers, Settings(4, 10, (5, 7))) if isinstance(row, Sample)]
    guests = defaultdict(set)
    for row, (name, process) in zip(rows, workers.timed, strict=True):
        guests[process].add((row.batch, name))
    assert [*guests.values()] == [{(batch, name) for name in SOLVERS} for batch in range(1, 7)]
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
    assert len(processes["triples"] & processes["mine"]) == 6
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
    assert 1 < sum(row.spent for row in samples(rows, "jit")) <= 10
    assert max(row.n for row in rows) <= 1600


def test_a_run_resumes_anywhere_with_the_same_samples():
    go_on = partial(run, solvers=SOLVERS | USERS)
    whole = go_on()
    assert go_on(before=whole) == []
    for cut in range(1, len(whole), 97):
        assert whole[:cut] + go_on(before=whole[:cut]) == whole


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
    solver = replace(
        command("cubes"), guest=(), timing_words=("optimised",), is_ours=False, can_loop=True
    )
    histories = {solver: (caller := Caller(solver, workers, referee, 10)).history}
    sizes = {solver: prepare_to_time(caller, DEFAULT).sizes}
    list(run_plan(make_plan(sizes, DEFAULT, 0), histories, workers, referee, 10))
    assert set(+asked) == {(True, ("optimised",)), (False, ("cubes",))}
