"""One solver in each language, and a loop that times it without guessbench. See accuracy.py."""

import subprocess
import sys
import timeit
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from statistics import median

N = 100

_TABLE = """
    for (int i = n - 1; i > 0; i--)
        for (int j = i + 1; j <= n; j++) {
            if (t[i][j] > 0) continue;
            int best = n * n;
            for (int k = i; k <= j; k++) best = min(best, k + max(t[i][k - 1], t[k + 1][j]));
            t[i][j] = best;
        }
    return t[1][n];
"""
# The solver keeps its table in `kept` if CACHE is true. The loop prints the seconds of LOOPS calls.
_SOLVERS = {
    ".py": """import builtins
def getMoneyAmount(n):
    t = vars(builtins).setdefault("kept", {}).get(n) if CACHE else None
    t = t or [[0] * (n + 2) for _ in range(n + 2)]
    if CACHE:
        builtins.kept[n] = t
    for i in range(n - 1, 0, -1):
        for j in range(i + 1, n + 1):
            t[i][j] = t[i][j] or min(k + max(t[i][k - 1], t[k + 1][j]) for k in range(i, j + 1))
    return t[1][n]
""",
    ".cpp": """#include <algorithm>
#include <vector>
using namespace std;
vector<vector<int>> kept;
int getMoneyAmount(int n) {
    if (!CACHE || kept.size() != n + 2) kept.assign(n + 2, vector<int>(n + 2));
    auto &t = kept; TABLE }
""",
    ".java": """import static java.lang.Math.*;
class Solution { static int[][] kept = {};
static int getMoneyAmount(int n) {
    if (!CACHE || kept.length != n + 2) kept = new int[n + 2][n + 2];
    int[][] t = kept; TABLE } }
""",
    ".js": """const { min, max } = Math;
let kept = [];
function getMoneyAmount(n) {
    if (!CACHE || kept.length != n + 2)
        kept = Array.from({ length: n + 2 }, () => Array(n + 2).fill(0));
    const t = kept; TABLE }
""",
}
_LOOPS = {
    ".py": """import time
for _ in range(LOOPS):
    start = time.perf_counter(); getMoneyAmount(SIZE); print(time.perf_counter() - start)
""",
    ".cpp": """#include <chrono>
#include <cstdio>
volatile int n = SIZE, answer;
int main() { for (int call = 0; call < LOOPS; call++) {
    auto start = chrono::steady_clock::now(); answer = getMoneyAmount(n);
    printf("%g\\n", chrono::duration<double>(chrono::steady_clock::now() - start).count()); } }
""",
    ".java": """class Loop { public static void main(String[] unused) {
    new Solution();
    for (int call = 0; call < LOOPS; call++) {
        long start = System.nanoTime(); Solution.getMoneyAmount(SIZE);
        long nanos = System.nanoTime() - start; System.out.println(nanos / 1e9); } } }
""",
    ".js": """for (let call = 0; call < LOOPS; call++) {
    const start = performance.now(); getMoneyAmount(SIZE);
    const milliseconds = performance.now() - start; console.log(milliseconds / 1e3); }
""",
}
_COMMANDS = {  # to build, and to run
    ".py": ([], [sys.executable, "loop.py"]),
    ".cpp": (["c++", "-O2", "loop.cpp", "-o", "loop"], ["./loop"]),
    ".java": (["javac", "loop.java"], ["java", "Loop"]),
    ".js": ([], ["node", "loop.js"]),
}
SUFFIXES = tuple(_SOLVERS)
_BUILT_IN_LOOP = """import statistics, sys, timeit, solvers
cost = solvers.get(sys.argv[1]).function
cost(1, 1)  # which may import NumPy
for n in map(int, sys.argv[2:]):
    timer = timeit.Timer(lambda: cost(1, n), "import gc; gc.enable()")
    first = timer.timeit(1)
    print(statistics.median(timer.repeat(1 + int(0.2 / first), 1)))
"""


def built_in_seconds(name: str, sizes: Iterable[int]) -> list[float]:
    """Time a built-in solver at each size, as the median of the calls that fit in 0.2 s."""
    words = [sys.executable, "-c", _BUILT_IN_LOOP, name, *map(str, sizes)]
    return list(map(float, subprocess.check_output(words, cwd=Path(__file__).parents[1]).split()))


def prepare(
    folder: Path, suffix: str, has_cache: bool = False, flags: str = "", python: str = ""
) -> tuple[Path, Callable[[], float]]:
    """Write a solver in the language of `suffix`, and a loop that times it without guessbench.

    Return the solver's file, and a function that runs the loop and gives the seconds of one call.
    """
    table = _TABLE.replace("int ", "let ") if suffix == ".js" else _TABLE
    flag = str(has_cache) if suffix == ".py" else str(has_cache).lower()
    solver = _SOLVERS[suffix].replace("TABLE", table).replace("CACHE", flag)
    loops = 1 if has_cache else 10 if suffix == ".py" else 2000
    loop = _LOOPS[suffix].replace("LOOPS", str(loops)).replace("SIZE", str(N))
    (file := folder / f"solver{suffix}").write_text(solver, encoding="utf-8")
    (folder / f"loop{suffix}").write_text(solver + loop, encoding="utf-8")
    build, run = _COMMANDS[suffix]
    run = [python, *run[1:]] if python else run
    if build:
        subprocess.run([*build, *flags.split()], cwd=folder, check=True)

    def seconds() -> float:
        outputs = (subprocess.check_output(run, cwd=folder) for _ in range(7))
        return median(median(map(float, output.split())) for output in outputs)

    return file, seconds


def prepare_program(folder: Path) -> tuple[Path, Callable[[], float]]:
    """Build a C++ program that takes n. Return its path, and a function that times it."""
    source, _ = prepare(folder, ".cpp")
    main = 'int main(int, char **words) { printf("%d", getMoneyAmount(atoi(words[1]))); }'
    code = f"#include <cstdio>\n#include <cstdlib>\n{source.read_text(encoding='utf-8')}{main}"
    source.write_text(code, encoding="utf-8")
    subprocess.run(["c++", "-O2", source, "-o", program := folder / "program"], check=True)
    run_once = partial(subprocess.check_output, [program, str(N)])
    return program, lambda: median(timeit.repeat(run_once, number=1, repeat=50))
