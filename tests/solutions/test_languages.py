"""C, C++, Java, JavaScript, other programs, and code among prose."""

import json
import os
import shlex
import subprocess
import sys

import pytest
from support import DATA, GUESSBENCH, KNOWN, clone, need

from experiments.solutions.contents import contents_of
from experiments.workers.pool import Workers
from experiments.workers.protocol import Task

pytestmark = pytest.mark.usefixtures("no_second_reading")

QUICK = ("--max-n", 6, "--no-growth")
TOOLS = {".c": "cc", ".cpp": "c++", ".java": "javac", ".js": "node"}
COSTS = ", ".join(str(KNOWN.get(n, 0)) for n in range(14))


@pytest.fixture
def check_text(check, tmp_path):
    def save_and_check(suffix, text, *flags):
        need(*([TOOLS[suffix]] if suffix in TOOLS else []))
        (file := tmp_path / f"mine{suffix}").write_text(text.replace("COSTS", COSTS), "utf-8")
        results = check(file, *(flags or QUICK))
        assert list(tmp_path.iterdir()) == [file]
        return results

    return save_and_check


@pytest.mark.parametrize(
    ("name", "verdicts", "words"),
    [
        ("375-two-ways.java", [("right", "n^3"), ("wrong", None)], "got 5, want 4"),
        ("StaticMemo.java", [("right", "n^3")], "1..20"),
        ("own_header.cpp", [("unreadable", None)], "my_common.h"),
        ("no_memo.cpp", [("timeout", "3^n")], "over and over"),
        ("past_the_end.cpp", [("error", None)], "n = 2 it stopped: an index is out of range"),
        ("missing_semicolon.cpp", [("unreadable", None)], "expected ';'"),
        ("table.c", [("right", "n^3")], '"language": "c"'),
        ("trials.js", [("right", "n^3")], '"language": "javascript"'),
    ],
)
def test_each_language(check, name, verdicts, words):
    file = DATA / "languages" / name
    need(TOOLS[file.suffix])
    results = check(file, *(["--timeout", 0.2] if "no_memo" in name else ["--max-n", 20]))
    assert [(r["verdict"], r["growth"] and r["growth"]["order"]) for r in results] == verdicts
    assert words in json.dumps(results)


def test_a_compiled_cubic_gets_every_n(check):
    need("cc")
    assert check(DATA / "languages" / "table.c", "--no-growth")[0]["checked"] == "1..201"


STYLES = {
    "twice, in a namespace": (
        ".cpp",
        "namespace a { class Solution { int getMoneyAmount(int n) { return n; } };\n"
        "class Solution { int getMoneyAmount(int n) { int c[] = {COSTS}; return c[n]; } }; }",
        ["unreadable"],
    ),
    "set up by main": (
        ".c",
        "int c[14]; int least(int n) { return c[n]; }\n"
        'int main() { int all[] = {COSTS}; memcpy(c, all, sizeof c); puts("x"); }',
        ["right"],
    ),
    "a program": (
        ".cpp",
        "int main() { int n, c[] = {COSTS}; cin >> n; cout << c[n]; }",
        ["right"],
    ),
    "a program that says more after its answer": (
        ".c",
        'int main() { int n, c[] = {COSTS}; scanf("%d", &n); printf("%d for 1..%d", c[n], n); }',
        ["unclear"],
    ),
    "names that clash with the library's": (
        ".cpp",
        "int count[] = {COSTS};\nint getMoneyAmount(int n) { return count[n]; }",
        ["right"],
    ),
    "stale static": (
        ".cpp",
        "int getMoneyAmount(int n) { static int c[] = {COSTS}, m = n; return c[m]; }",
        ["wrong"],
    ),
    "nested, in a package": (
        ".java",
        "package a.b;\npublic class P375 { class Solution {\n"
        "int getMoneyAmount(int n) { System.out.println(n); return List.of(COSTS).get(n); } }\n"
        "}",
        ["right"],
    ),
    "a lone method": (
        ".java",
        "public int getMoneyAmount(int n) { return new int[] {COSTS}[n]; }",
        ["right"],
    ),
    "a stale field": (
        ".java",
        "class S { static int top; int getMoneyAmount(int n) {\n"
        "return top = Math.max(top, new int[] {COSTS}[n]); } }",
        ["wrong"],
    ),
    "a module": (
        ".js",
        "import { equal as same } from 'assert';\n"
        "export default function (n) { return [COSTS][n]; }\nsame(1, 1);",
        ["right"],
    ),
    "a class, and the same name twice": (
        ".js",
        "var getMoneyAmount = function (n) { return n; };\n"
        "var getMoneyAmount = function (n) { return [COSTS][n]; };\n"
        "class Solution { getMoneyAmount(n) { return [COSTS][n]; } }",
        ["right", "right"],
    ),
    "a stale global": (
        ".js",
        "function getMoneyAmount(n) { globalThis.m ??= n; return [COSTS][m]; }",
        ["wrong"],
    ),
    "assigned again, and in a block": (
        ".js",
        "let getMoneyAmount = n => n;\ngetMoneyAmount = n => [COSTS][n];\n"
        "(function () { const getMoneyAmount2 = n => [COSTS][n]; })();",
        ["right", "right"],
    ),
    "switched off": (
        ".cpp",
        "namespace a::b {\n#if 0\nint getMoneyAmount(int n) { return n; }\n#else\n"
        "int getMoneyAmount(int n) { int c[] = {COSTS}; return c[n]; }\n#endif\n}",
        ["right"],
    ),
    "broken beside a sound one": (
        ".txt",
        "def getMoneyAmount(n): return [COSTS][n]\n\nAnd:\n\n"
        "class S {\n  public int getMoneyAmount(int n) { return n }\n}",
        ["right", "unreadable"],
    ),
    "a top level that fails": (".js", "const getMoneyAmount = n => n - 1;\nnull.x;", ["error"]),
    "prose in a source file": (
        ".c",
        "It's mine.\nint getMoneyAmount(int n) { return 0; }",
        ["unreadable"],
    ),
    "prose around C++": (
        ".txt",
        "It's a table (I think).\n\nint c[] = {COSTS};\nint getMoneyAmount(int n)\n{\n"
        "return c[n];\n}\n\nAccepted: 27/27",
        ["right"],
    ),
}


@pytest.mark.parametrize("style", STYLES, ids=lambda style: f"{style} ({STYLES[style][0]})")
def test_styles(check_text, style):
    suffix, text, verdicts = STYLES[style]
    assert [result["verdict"] for result in check_text(suffix, text)] == verdicts


@pytest.mark.parametrize(
    ("suffix", "text", "words"),
    [
        (
            ".java",
            "class S {\nint getMoneyAmount(int n) {\nreturn (new int[0])[n]; } }",
            "0 (line 3)",
        ),
        (
            ".java",
            "class S {\nint getMoneyAmount(int n) {\nreturn m; } }",
            "find symbol: variable m (line 3)",
        ),
        (".java", "class S { int getMoneyAmount(int n) { return größe; } }", "variable größe"),
        (".js", "const getMoneyAmount = n =>\n\n[][n][n];", "undefined (reading '1') (line 3)"),
        (".js", "function getMoneyAmount(n) {\n\nreturn n +; }", "(line 3)"),
        (".js", "function getMoneyAmount(n) { console.log(0); }", "prints the right answer"),
        (".c", "int getMoneyAmount(int n) { return INT_MAX; }", "never solved"),
    ],
)
def test_a_failure_has_the_files_own_line_and_a_reason(check_text, suffix, text, words):
    assert words in check_text(suffix, text)[0]["why"]


HIDDEN_LOOPS = {
    ".java": """class S { int getMoneyAmount(int n) { int[][] d = new int[n + 2][n + 2];
        for (int b = 2; b <= n; b++) for (int a = b - 1; a > 0; a--) { int i = a, j = b;
          d[i][j] = IntStream.range(i, j).map(k -> k + Math.max(d[i][k - 1], d[k + 1][j]))
            .min().getAsInt(); }
        return d[1][n]; } }""",
    ".cpp": """#define DOWN(i, from) for (int i = from; i > 0; i--)
        int getMoneyAmount(int n) { valarray<int> k(n + 2), d(0, (n + 2) * (n + 2)); int w = n + 2;
        iota(begin(k), end(k), 0);
        for (int b = 2; b <= n; b++) DOWN(a, b - 1) { size_t m = b - a;
          valarray<int> l = d[slice(a * w + a - 1, m, 1)], h = d[slice((a + 1) * w + b, m, w)];
          valarray<int> g = k[slice(a, m, 1)], all = g + (l + h + abs(l - h)) / 2;
          d[a * w + b] = all.min(); }
        return d[w + n]; }""",
}


@pytest.mark.parametrize("suffix", HIDDEN_LOOPS)
def test_a_loop_inside_a_library_is_counted(check_text, suffix):
    (found,) = check_text(suffix, HIDDEN_LOOPS[suffix], "--max-n", 12)
    assert (found["verdict"], found["growth"]["order"]) == ("right", "n^3")


@pytest.mark.parametrize(("work", "order"), [("row[b] = 1", "n^2"), ("row.fill(1)", "")])
def test_a_library_call_for_each_cell_is_not_called_quadratic(check_text, work, order):
    costs = [KNOWN.get(n, 0) for n in range(300)]
    text = f"""function getMoneyAmount(n) {{ const row = Array(n).fill(0);
        for (let a = 0; a < n; a++) for (let b = 0; b < n; b++) {work};
        return {costs}[n]; }}"""
    assert check_text(".js", text, "--max-n", 12)[0]["growth"]["order"] == order


def test_a_missing_toolchain_is_the_machines_fault(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("CXX", "my-compiler -O1")
    files = (
        DATA / "languages" / name
        for name in ("own_header.cpp", "StaticMemo.java", "unsupported.go")
    )
    status, output, _ = cli("check", *files)
    for words in (
        "`my-compiler`",
        "install a JDK",
        "Go is not built in",
        "--program",
        "perhaps right: 2",
    ):
        assert words in output
    assert status == 1


@pytest.mark.skipif(os.name != "posix", reason="Windows forbids such file names")
def test_any_program_can_be_run_and_no_shell_sees_its_name(check, tmp_path):
    (tmp_path / "a b; $(x).rb").write_text(f"print([{COSTS}][int(input())])")
    (tmp_path / "fails.rb").write_text("raise SystemExit('no luck')")
    results = check(tmp_path, *QUICK, "--program", f"{shlex.quote(sys.executable)} {{}}")
    assert [(r["verdict"], r["language"]) for r in results] == [
        ("right", "program"),
        ("error", "program"),
    ]
    assert "no luck" in results[1]["why"]


def test_code_among_prose(check):
    need("c++", "javac")
    results = check(DATA / "text", *QUICK)
    assert [(r["submission"], r["language"], r["verdict"]) for r in results] == [
        ("blog_post.md", "python", "right"),
        ("judge_output.txt", "python", "right"),
        ("notes.txt", "python", "right"),
        ("notes.txt", "java", "right"),
        ("unlabelled_fence.md", "c++", "right"),
    ]
    assert "left out lines that are not its code: 10..12" in results[1]["notes"]


SOLVER = "def getMoneyAmount(n):\n    c = [COSTS]\n    return c[n]\n"


@pytest.mark.parametrize(
    "text",
    [
        f"mine.py\n\nn = 10, and I pick 8.\n{SOLVER}Time: O(n^3)\nOutput: 16",
        "My solution:\n\n" + "".join(f"    {line}\n" for line in SOLVER.splitlines()),
        f'It is so.\n"""\nA long\nstring\n"""\n@cache\n{SOLVER}',
    ],
)
def test_prose_is_dropped(check_text, text):
    assert check_text(".txt", text)[0]["verdict"] == "right"


@pytest.mark.parametrize(
    "text",
    [
        SOLVER.replace("c[n]", "c[n"),
        SOLVER.replace("    return", "oops, a stray line\n    return"),
        SOLVER + "    print(n, n n)\n",
        "ONE = 1 1\n" + SOLVER.replace("c[n]", "c[n] * ONE"),
        "def go(a, b): return [COSTS][b]\ndef getMoneyAmount(n)\n    return go(1, n)",
    ],
)
@pytest.mark.parametrize("suffix", [".py", ".txt"])
def test_dropping_prose_never_repairs_code(check_text, text, suffix):
    assert (
        check_text(suffix, f"Here it's done.\n\n{text}\nThat's all.")[0]["verdict"] == "unreadable"
    )


@pytest.mark.parametrize(
    ("code", "language"),
    [
        ("int getMoneyAmount(int n) {\n  int *d = calloc(n, 4);\n}", "c"),
        ("int getMoneyAmount(int n) {\n  return max(n, 1);\n}", "c++"),
        ("int getMoneyAmount(int n) {\n  return Math.max(n, 1);\n}", "java"),
        ("var getMoneyAmount = function(n) {\n  return n;\n};", "javascript"),
    ],
)
def test_the_language_is_told_by_the_content(tmp_path, code, language):
    (tmp_path / "notes.txt").write_text(f"Here's mine:\n\n{code}\n\nDone.")
    assert contents_of(tmp_path / "notes.txt", tmp_path).language == language


def test_the_build_that_is_timed_has_no_checks(tmp_path):
    need("c++")
    (tmp_path / "mine.cpp").write_text(
        "int getMoneyAmount(int n) {\n#ifdef _GLIBCXX_ASSERTIONS\nreturn 1;\n#endif\nreturn 0; }"
    )
    (found,) = contents_of(tmp_path / "mine.cpp", tmp_path).functions
    checked = found.command
    with Workers(tmp_path) as workers:
        replies = [
            workers.ask(c, Task.TIME, 1, 1, 9).reply for c in (checked, checked.for_timing())
        ]
    assert [reply.cost for reply in replies] == [1, 0]


def test_a_language_is_built_in_once_it_is_registered(tmp_path):
    need("node")
    clone(tmp_path)
    registry = tmp_path / "experiments" / "solutions" / "compiled" / "registry.py"
    new = "__import__('dataclasses').replace(JAVASCRIPT, name='typescript', labels=('ts',))"
    registry.write_text(registry.read_text().replace("JAVASCRIPT)", f"JAVASCRIPT, {new})"))
    (tmp_path / "mine.ts").write_text("function getMoneyAmount(n) { return n - 1; }")
    command = [*GUESSBENCH, "check", "mine.ts", "--max-n", "3", "--no-growth"]
    assert "(typescript)\n  right" in subprocess.check_output(command, cwd=tmp_path, text=True)
