"""Which rungs are counted, and what growth they name."""

from dataclasses import replace
from functools import partial
from itertools import chain, repeat

import pytest
from paper import PANEL, OnPaper, PaperWorkers, command, measure
from support import DATA, need

from experiments.measure.caller import Caller
from experiments.measure.growth import name_growth
from experiments.measure.history import History
from experiments.measure.ladder import climb
from experiments.measure.referee import Referee
from experiments.measure.settings import Settings
from experiments.solutions.contents import contents_of
from experiments.workers.pool import Workers
from experiments.workers.protocol import BROKEN_OFF, StepCount, Task


def climbed(own, slowdown=lambda: 1, **facts):
    workers, solver = (
        PaperWorkers({"s": own}, slowdown),
        replace(command("s", is_ours=False), **facts),
    )
    caller = Caller(solver, workers, Referee(workers, 10, PANEL), 10)
    list(climb(caller, 10**6))
    return caller.history


def switching(at, small, large):
    return lambda n: round(small(n) if n <= at else large(n))


def brute(n):
    return 2 * 3 ** min(n, 99)


def table(n):
    return n**3 // 6 + n**2


def window(n):
    return 7 * n**2


@pytest.mark.parametrize(
    ("steps", "order", "counted_to", "broken_off"),
    [
        (brute, "3^n", 12, [16, 32]),
        (table, "n^3", 128, [256]),
        (window, "n^2", 512, [1024]),
        (lambda n: n**4 // 3, "n^4", 48, [64]),
        (switching(10, brute, table), "n^3", 128, [256]),
        (switching(15, brute, table), "n^3", 128, [256]),
        (switching(20, brute, window), "n^2", 512, [16, 1024]),
        (switching(50, table, window), "n^2", 512, [1024]),
    ],
)
def test_the_top_rungs_name_the_order(steps, order, counted_to, broken_off):
    growth = name_growth(history := climbed(OnPaper(steps)))
    assert (str(growth.order), growth.counted_to_n) == (order, counted_to)
    assert list(history.broken_off) == broken_off


@pytest.mark.parametrize("full_at", [17, 40, 100])
def test_steps_that_multiply_once_a_cache_is_full_are_exponential(full_at):
    steps = switching(full_at, table, lambda n: table(full_at) * 1.5 ** min(n - full_at, 99))
    growth = name_growth(climbed(OnPaper(steps)))
    assert (growth.family, growth.rate) == ("exponential", pytest.approx(1.5, abs=0.01))


@pytest.mark.parametrize("at", range(20, 200, 10))
@pytest.mark.parametrize("lines", [1, 2, 4])
def test_one_leap_between_two_polynomials_is_not_exponential(at, lines):
    steps = switching(at, lambda n: 3.7 * n**2, lambda n: lines * table(n))
    assert name_growth(climbed(OnPaper(steps))).family != "exponential"


def test_a_rung_that_is_broken_off_too_early_refutes_the_order():
    growth = name_growth(climbed(OnPaper(switching(64, window, lambda n: n**5))))
    assert (growth.family, growth.order) == ("unknown", None)
    assert growth.detail.startswith("steps grow as n^2 up to n = 64, but not at")


@pytest.mark.parametrize(
    ("steps", "sizes", "order"),
    [
        (table, (300, 600), "n^3"),
        (switching(100, lambda n: n**3, window), (128, 256, 512), ""),
        (switching(300, lambda n: n**3, window), (400, 500), ""),  # the top rung shows it
        (switching(300, lambda n: n**3, window), (900,), ""),  # only the clock does
        (switching(600, window, table), (900,), ""),
    ],
)
def test_no_order_is_named_that_the_timed_sizes_contradict(steps, sizes, order):
    rows = measure(PaperWorkers({"s": OnPaper(steps, is_ours=False)}), Settings(4, 99, sizes))
    assert str(name_growth(History.of("s", rows)).order or "") == order


def test_the_clock_ends_a_climb_whose_work_is_not_counted():
    history = climbed(OnPaper(window, hidden=lambda n: 2e-8 * n**3))
    growth = name_growth(history)
    assert (max(history.rungs), growth.basis, growth.order) == (512, "time", None)
    assert growth.rate == pytest.approx(3, abs=0.25)


def test_no_single_slow_call_changes_the_order():
    for stalled in range(90):
        slowdowns = chain(repeat(1, stalled), [1000], repeat(1))
        growth = name_growth(climbed(OnPaper(window), partial(next, slowdowns)))
        assert (str(growth.order), growth.counted_to_n) == ("n^2", 512)


def test_a_solver_of_1_to_n_alone_has_its_memory_in_the_same_rows():
    history = climbed(OnPaper(lambda n: n**3), takes_ranges=False)
    assert {lo for _, lo in history.counts} == {1}
    assert (history.steps[16], history.memory[16]) == (16**3, 8 * 16**2)
    assert name_growth(history).memory_rate is None  # small integers would bend it
    assert name_growth(climbed(OnPaper(lambda n: n**3))).memory_rate == 2


def test_a_wrong_answer_ends_the_climb_and_is_kept():
    history = climbed(OnPaper(lambda n: n, faults={5: StepCount(0, 9)}))
    assert [rung.status for rung in history.rungs.values()] == ["ok"] * 4 + ["wrong"]


_C = "volatile int s; int f(int n) { while (n > 1) s++; return 0; }"
_JAVA = "static int f(int n) { while (n > 1) try { n += 0; } catch (Throwable t) {} return 0; }"
_JS = "function f(n) { while (n > 1) try { n += 0; } catch {} return 0; }"
ENDLESS = {  # from n = 2 on. Each holds a function and a program.
    ".py": "def f(n):\n  while n > 1:\n    try: n += 0\n    except: pass\n  return 0\n"
    "print(f(int(input())))",
    ".c": _C + '\nint main() { int n; scanf("%d", &n); printf("%d", f(n)); }',
    ".java": f"class S {{ {_JAVA}\npublic static void main(String[] a) {{\n"
    "System.out.println(f(new Scanner(System.in).nextInt())); } }",
    ".js": _JS + '\nconsole.log(f(+require("fs").readFileSync(0)));',
}


@pytest.mark.parametrize("suffix", ENDLESS)
def test_every_language_breaks_a_count_off(tmp_path, suffix):
    need(*{".c": ["cc"], ".java": ["javac"], ".js": ["node"]}.get(suffix, []))
    (file := tmp_path / f"endless{suffix}").write_text(ENDLESS[suffix])
    function, program = contents_of(file, tmp_path).functions
    with Workers(tmp_path) as workers:
        for solver in (function.command, program.command):
            endless, quick = (
                workers.ask(solver, Task.STEPS, 1, n, 20, 1, 9999, 9999).reply for n in (2, 1)
            )
            assert (endless.exit_status, quick.cost) == (BROKEN_OFF, 0)


def test_a_users_call_is_killed_for_its_steps_only_if_it_could_not_end_in_time():
    class Recording(PaperWorkers):
        def ask(self, solver, task, lo, hi, timeout, loops=1, most_steps=0, exit_at=0):
            killed.extend([hi] * (0 < exit_at < brute(hi)))
            return super().ask(solver, task, lo, hi, timeout, loops, most_steps, exit_at)

    killed, workers = [], Recording({"s": OnPaper(brute)})
    caller = Caller(command("s", is_ours=False), workers, Referee(workers, 10, PANEL), 10)
    list(climb(caller, 1000))
    assert (list(caller.history.broken_off), killed) == ([16, 32], [32])


@pytest.mark.usefixtures("plain_python")
def test_brute_force_for_small_n_is_no_reason_to_be_slow(check, count_up_to):
    count_up_to(800_000)
    (found,) = check(DATA / "growth/brute_when_small.py", "--require", "polynomial", "--max-n", 30)
    assert (found["verdict"], found["growth"]["order"], found["checked"]) == (
        "right",
        "n^3",
        "1..30",
    )
    assert found["counted_to_n"] == 128


@pytest.mark.parametrize(("name", "rate"), [("lazy_cubic", 3), ("quadratic_when_large", 2)])
def test_real_solutions_get_no_false_order(check, count_up_to, name, rate):
    count_up_to(250_000)  # the clock shows a hidden loop only from n = 256
    (found,) = check(DATA / "growth" / f"{name}.py", "--max-n", 10)
    assert found["growth"]["order"] in ("", f"n^{rate}")
    assert round(found["growth"]["rate"] or rate) == rate
