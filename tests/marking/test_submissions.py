"""The program that the student wrote is the one that is judged, and its reason is true."""

import shlex
import shutil
import subprocess
import sys

import pytest
from support import DATA, ROOT, need

from experiments.solutions.program import split_command
from experiments.workers.protocol import death

pytestmark = pytest.mark.usefixtures("no_second_reading")

WORK = DATA / "submissions"
QUICK = ("--max-n", 6, "--no-growth")
RANGE = (
    "from functools import cache\n@cache\ndef cost(a, b):\n    return 0 if a >= b else "
    "min(k + max(cost(a, k - 1), cost(k + 1, b)) for k in range(a, b))\n"
)


with_a_c_compiler = pytest.mark.skipif(not shutil.which("c++"), reason="needs c++ on the PATH")


def outcomes(results):
    return {(r["verdict"], r["first_failure"] and r["first_failure"]["n"]) for r in results}


def class_of_one(tmp_path, files):
    for name, text in files.items():
        (path := tmp_path / "ann" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    (tmp_path / "ann" / "Makefile").touch()
    return tmp_path / "ann"


@pytest.mark.parametrize(
    ("name", "outcome", "words"),
    [
        ("broken_caller.py", ("unclear", 2), "gave 0, and the answer is 1"),
        ("broken_caller_js.js", ("unclear", 1), "(line 13)"),
        ("stray_keyword.py", ("unreadable", None), "(line 3)"),
        ("own_name_crashes.py", ("unclear", 2), "IndexError"),
        ("python_package", ("right", None), ""),
        ("GuessingGame.java", ("right", None), ""),
        ("Umlaut.java", ("right", None), ""),
        ("maven_layout", ("right", None), ""),
        ("demo_function.js", ("right", None), ""),
        ("index_slip.py", ("wrong", 3), "A hint"),
    ],
)
def test_what_is_judged(check, name, outcome, words):
    need("node", "javac")
    (result,) = check(WORK / name, *QUICK)
    assert outcomes([result]) == {outcome}
    assert words in result["why"]
    assert "guessbench" not in result["why"]


@pytest.mark.parametrize(
    ("name", "outcome", "words"),
    [
        ("two_c_files/guess.c", ("right", None), ""),
        ("class_in_header", ("right", None), ""),
        ("header_missing.cpp", ("unreadable", None), "pricing.h"),
        ("prints_sentence.c", ("unclear", 1), "You need 0 for n = 1"),
        ("used_before_declared.c", ("right", None), ""),
        ("at_out_of_range.cpp", ("error", 2), "std::out_of_range"),
        ("overflow.cpp", ("wrong", 2), "a signed integer overflows"),
    ],
)
@with_a_c_compiler
def test_c_and_cpp(check, name, outcome, words):
    results = check(WORK / name, *QUICK)
    assert outcomes(results) == {outcome}
    assert words in results[0]["why"]


@pytest.mark.skipif(sys.platform != "linux", reason="it takes glibc to fill new memory")
@with_a_c_compiler
def test_c_memory_that_was_never_set(check):
    assert "never set" in check(WORK / "uninitialised.c", *QUICK)[0]["why"]


@pytest.mark.parametrize(
    ("name", "unset", "hiding"),
    [
        ("mine.cpp", "new int[999]", "max(*unset, n - 1)"),
        ("mine.c", "(int *)malloc(3996)", "fmin(*unset, 0) + n - 1"),
        ("mine.c", "table", "fmax(*unset, n - 1)"),
        ("mine.c", "table", "fmin(*unset, 0) + n - 1"),
    ],
)
def test_c_memory_that_is_unset_cannot_hide_in_a_max_or_a_min(check, tmp_path, name, unset, hiding):
    need("cc", "c++")
    (file := tmp_path / name).write_text(
        f"int getMoneyAmount(int n) {{ int table[999], *volatile unset = {unset} + n;"
        f"return {hiding}; }}"
    )
    (result,) = check(file, "--max-n", 3, "--no-growth")
    assert (result["verdict"], "never set" in result["why"]) == ("wrong", True)


@with_a_c_compiler
def test_c_memory_from_malloc_is_watched_at_every_n(check, tmp_path):
    """Its answers stay right, since nothing else lies behind the table."""
    (file := tmp_path / "mine.c").write_text(
        "int getMoneyAmount(int n) { int costs[] = {0, 0, 1, 2, 4, 6, 8, 10, 12, 14, 16, 18, 21};\n"
        "volatile char *seen = malloc(12); seen[n] = 1; return costs[n]; }"
    )
    (result,) = check(file, "--max-n", 12, "--no-growth")
    assert outcomes([result]) == {("error", 12)}
    assert result["why"].endswith("past the end of memory from malloc or new (line 2).")


@with_a_c_compiler
def test_c_program_that_reads_n_is_counted(check):
    assert check(WORK / "reads_n.cpp", "--max-n", 12)[0]["growth"]["order"] == "n^3"


@pytest.mark.parametrize(("suffix", "tool"), [(".c", "cc"), (".java", "javac")])
def test_main_sets_up_but_its_demo_is_not_the_solvers_work(check, tmp_path, suffix, tool):
    need(tool)
    code = (DATA / "runs" / "Quick.java").read_text().replace("1 << 30", "big").rstrip()[:-1]
    code = code.replace("public int", "static int big; static int")
    demo = "{ for (;;) { big = 1 << 30; getMoneyAmount(300); } }"
    if tool == "cc":
        table = "int t[n + 2][n + 2]; memset(t, 0, sizeof t);"
        code = code.replace("int[][] t = new int[n + 2][n + 2];", table).replace("Math.", "f")
        code = code.partition("{")[2] + f"int main() {demo}"
    else:
        code += f"public static void main(String[] words) {demo} }}"
    (tmp_path / f"mine{suffix}").write_text(code)
    (result,) = check(tmp_path / f"mine{suffix}", "--max-n", 12, "--require", "n^2")
    assert (result["verdict"], result["growth"]["order"]) == ("slow", "n^3")


def test_steps_in_a_helper_count(check, tmp_path):
    need("javac")
    work = (
        (WORK / "Umlaut.java").read_text(encoding="utf-8").replace("Lösung", "public class Table")
    )
    files = {
        "game/Table.java": "package game;"
        + work.removeprefix("class").replace("int getMoneyAmount", "public int of"),
        "Solution.java": "import game.Table; "
        "class Solution { int getMoneyAmount(int n) { return new Table().of(n); } }",
    }
    (result,) = check(class_of_one(tmp_path, files), "--max-n", 12)
    assert (result["verdict"], result["growth"]["order"]) == ("right", "n^3")


@pytest.mark.parametrize(
    ("main", "outcome"),
    [
        ("def money(n): return cost(n, 1)", ("unclear", 2)),
        ("def money(n): return cost(1, n)", ("right", None)),
        ("def table(n): return [cost(1, m) for m in range(n)]", ("unclear", 1)),
        ("import time\ndef lap(n): cost(1, n); return time.time_ns()", ("unclear", 1)),
    ],
)
def test_a_helper_in_another_file_passes_for_nobody(check, tmp_path, main, outcome):
    files = {"ranges.py": RANGE, "main.py": f"from ranges import cost\n{main}"}
    (result,) = check(class_of_one(tmp_path, files), *QUICK)
    assert outcomes([result]) == {outcome}


@pytest.mark.parametrize(
    ("text", "words"),
    [(" \n", "no code was found"), (r"{\rtf1\ansi def f(n): return 0}", "rich text")],
)
def test_a_file_without_code_is_named_for_what_it_is(check, tmp_path, text, words):
    (tmp_path / "mine.py").write_text(text)
    assert words in check(tmp_path / "mine.py", *QUICK)[0]["why"]


@pytest.mark.parametrize(("first", "is_advised"), [("n - 1", True), ("n", False)])
def test_a_cost_that_comes_with_its_table(check, tmp_path, first, is_advised):
    (file := tmp_path / "mine.py").write_text(f"def getMoneyAmount(n): return {first}, [[0]]")
    assert ("Return the cost alone" in check(file, *QUICK)[0]["why"]) is is_advised


def test_an_abort_is_told_in_words(check, tmp_path):
    need("cc")
    (file := tmp_path / "mine.c").write_text("int getMoneyAmount(int n) { abort(); }")
    assert "it stopped: an abort, as from" in check(file, *QUICK)[0]["why"]


def test_a_reason_does_not_ask_for_what_the_code_has(check):
    need("node")
    assert "most expensive guess" not in check(WORK / "shared_rows.js", *QUICK)[0]["why"]


@pytest.mark.parametrize(
    ("name", "steps"),
    [("small_cache.py", 800_000), ("ArrayKeys.java", 30_000), ("../solutions/no_memo.py", 100_000)],
)
def test_an_exponential_solver_is_slow_where_less_is_required(check, count_up_to, name, steps):
    need("javac")
    count_up_to(steps)
    (result,) = check(WORK / name, "--require", "polynomial", "--max-n", 32)
    assert (result["verdict"], result["growth"]["family"]) == ("slow", "exponential")
    assert "the same ranges over and over" in result["why"]
    assert "memo" not in result["why"]


def stand_in_compiler(tmp_path, monkeypatch, code):
    """It runs this code, and then the real one."""
    need("c++")
    (script := tmp_path / "compiler.py").write_text(
        f"import subprocess, sys\n{code}\nsys.exit(subprocess.call(['c++', *sys.argv[1:]]))"
    )
    monkeypatch.setenv("CXX", shlex.join([sys.executable, str(script)]))


@pytest.mark.new_processes
@pytest.mark.parametrize(
    "fault", ["sys.exit('xcrun: error: invalid developer path')", "sys.argv.append('-nostdinc++')"]
)
def test_a_broken_toolchain_is_not_the_files_fault(cli, tmp_path, monkeypatch, fault):
    stand_in_compiler(tmp_path, monkeypatch, fault)
    _, output, _ = cli("check", WORK / "overflow.cpp", *QUICK)
    assert "this machine cannot build even our own c++ sample" in output


@pytest.mark.new_processes
@pytest.mark.parametrize(
    ("flag", "words"),
    [("-g1", "with our step counters"), ("-fsanitize=address", "no AddressSanitizer")],
)
def test_missing_checks_are_noted(check, tmp_path, monkeypatch, flag, words):
    refusal = f"if {flag!r} in sys.argv: sys.exit('error: no such option')"
    stand_in_compiler(tmp_path, monkeypatch, refusal)
    (result,) = check(DATA / "runs" / "quick.cpp", *QUICK)
    assert result["verdict"] == "right"
    assert any(words in note for note in result["notes"])


def test_a_file_that_does_not_compile_is_built_twice(check, tmp_path, monkeypatch):
    log = tmp_path / "builds"
    is_ours = "'oops' in open('solution.src').read()"
    note = f"if '-include' in sys.argv: print({is_ours}, file=open({str(log)!r}, 'a'))"
    refusal = f"if '-include' in sys.argv and {is_ours}: sys.exit('solution.src:1:1: error: oops')"
    stand_in_compiler(tmp_path, monkeypatch, f"{note}\n{refusal}")
    (folder := tmp_path / "class").mkdir()
    (folder / "mine.cpp").write_text(
        "int f(int n) { oops; } int g(int n) { return n; } int main() {}"
    )
    assert "(line 1)" in check(folder, *QUICK, "--unconfined")[0]["why"]
    assert log.read_text().count("True") == 2


@pytest.mark.parametrize("tool", ["x86_64-w64-mingw32-gcc", "x86_64-w64-mingw32-g++"])
def test_the_driver_builds_for_windows(tmp_path, tool):
    need(tool)
    (source := tmp_path / "mine.c").write_text('#include "driver.c"\nint main(void) { return 0; }')
    drivers = ROOT / "experiments" / "solutions" / "compiled" / "drivers"
    flags = ("-DGUESSBENCH_CALL(n)=n", "-DGUESSBENCH_RUNS_MAIN=0", "-I", drivers)
    subprocess.run([tool, *flags, source, "-o", tmp_path / "mine.exe"], check=True)
    program = (tmp_path / "mine.exe").read_bytes()
    assert b"NUL\0" in program
    assert b"/dev/null" not in program


def test_windows_commands_and_crashes():
    path = r"C:\Program Files\LLVM\clang.exe"
    assert split_command(f'"{path}" -I C:\\src', on_windows=True) == [path, "-I", r"C:\src"]
    assert "access violation" in death(3221225477).detail


C_RANGE = """#include <stdio.h>
int cost(int a, int b) {
    int best = 0;
    for (int k = a; k < b; k++) {
        int lower = cost(a, k - 1), higher = cost(k + 1, b);
        int total = k + (lower > higher ? lower : higher);
        if (k == a || total < best) best = total;
    }
    return best;
}
"""
JAVA_WITHOUT_A_TABLE = """public class Main {
    static int[][] memo;
    static int cost(int a, int b) { return a >= b ? 0 : memo[a][b]; }
    public static void main(String[] words) {
        System.out.println(cost(1, new java.util.Scanner(System.in).nextInt()));
    }
}"""


@pytest.mark.parametrize(
    ("name", "code", "outcome"),
    [
        ("text.py", RANGE + "print(cost(1, input()))", ("error", 1)),
        ("ends.py", RANGE + "a, b = map(int, input().split())\nprint(cost(a, b))", ("unclear", 1)),
        (
            "cases.py",
            RANGE + "for _ in range(int(input())): print(cost(1, int(input())))",
            ("unclear", 1),
        ),
        (
            "address.c",
            C_RANGE + 'int main() { int *n = 0; scanf("%d", n); printf("%d", cost(1, *n)); }',
            ("error", 1),
        ),
        (
            "status.c",
            C_RANGE + 'int main() { int n; scanf("%d", &n); printf("%d", cost(1, n)); return 1; }',
            ("unclear", 1),
        ),
        ("Main.java", JAVA_WITHOUT_A_TABLE, ("error", 2)),
        ("later.js", "async function getMoneyAmount(n) { return n - 1; }", ("wrong", 4)),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_a_program_is_judged_whole(check, tmp_path, name, code, outcome):
    need("cc", "javac", "node")
    (tmp_path / name).write_text(code)
    (result,) = check(tmp_path / name, *QUICK)
    assert outcomes([result]) == {outcome}
    assert "guessbench" not in result["why"]
