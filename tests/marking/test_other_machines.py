"""Harm to the machine, and machines unlike this one. Each of those is stood in for by a mock."""

import platform
import re
import subprocess
import tomllib
import uuid
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from support import DATA, ROOT, need

from experiments.marking import rights
from experiments.solutions.compiled.language import DRIVERS
from experiments.workers import confinement
from experiments.workers.confinement import Rights, seatbelt_words

landlock = pytest.importorskip("py_landlock")

MACHINES = DATA / "machines"
RIGHT = (DATA / "runs" / "same.py").read_text(encoding="utf-8")
RIGHT_C = "int getMoneyAmount(int n) { return n == 4 ? 4 : n - 1; }"
QUICK = ("--no-growth", "--max-n", 4)


def saved(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


@pytest.fixture
def compiler(tmp_path, monkeypatch):
    """Make CC a shell script with these lines before the real compiler."""
    need("cc")

    def use(lines):
        saved(script := tmp_path / "tools" / "bin" / "mock-cc", f'#!/bin/sh\n{lines}\nexec cc "$@"')
        script.chmod(0o755)
        monkeypatch.setenv("CC", str(script))

    return use


def test_an_endless_log_is_an_error(check, tmp_path):
    many = "def getMoneyAmount(n):\n for k in range(400): open(str(k), 'w').write('x' * 10**6)\n"
    (item,) = check(MACHINES / "endless_log.py", *QUICK)
    (other,) = check(saved(tmp_path / "many.py", f"{many} while True: pass"), *QUICK)
    assert [(i["verdict"], "wrote 100 MB" in i["why"]) for i in (item, other)] == [
        ("error", True)
    ] * 2


def test_a_file_without_a_name_has_the_limit_too(check, tmp_path):
    code = "import tempfile\ndef getMoneyAmount(n): tempfile.TemporaryFile().truncate(10**9)"
    assert "File too large" in check(saved(tmp_path / "a.py", code), *QUICK)[0]["why"]


@pytest.mark.parametrize(("ending", "verdict"), [("", "right"), ("sleep(99)", "timeout")])
def test_nothing_is_left_in_shared_memory(check, tmp_path, ending, verdict):
    name = f"guessbench-test-{uuid.uuid4().hex}"
    code = f"""import os
from multiprocessing import shared_memory
from time import sleep
def getMoneyAmount(n):
    table = shared_memory.SharedMemory({name!r} + os.urandom(4).hex(), create=True, size=9)
    {ending}
    return [0, 0, 1, 2, 4][n]"""
    (item,) = check(saved(tmp_path / "a.py", code), "--no-growth", "--max-n", 2, "--timeout", 2)
    assert (item["verdict"], list(Path("/dev/shm").glob(f"{name}*"))) == (verdict, [])


@pytest.mark.new_processes
@pytest.mark.parametrize("abi", [2, landlock.get_abi_version()])
def test_a_teachers_file_keeps_its_mode_date_and_content(check, tmp_path, monkeypatch, abi):
    monkeypatch.setattr(landlock, "get_abi_version", lambda: abi)
    marks = saved(tmp_path / "marks", "secret")
    acts = ("chmod(M, 0)", "chmod(M, 0o700)", "truncate(M, 0)", "utime(M, (1, 1))", "utime(M)")
    acts += ("open(M, os.O_TRUNC | 3)", "chown(M, -1, os.getgid())", "setxattr(M, 'user.a', b'')")
    tries = "".join(f"    with suppress(OSError): os.{act}\n" for act in acts)
    code = f"""import os, pathlib, shutil
from contextlib import suppress
M = {str(marks)!r}
def getMoneyAmount(n):
{tries}    pathlib.Path("own").touch()
    shutil.copy2("own", "copy")
    return [0, 0, 1, 2, 4][n]"""
    before = marks.stat()
    assert check(saved(tmp_path / "class" / "a.py", code).parent, *QUICK)[0]["verdict"] == "right"
    assert marks.stat().st_ctime_ns == before.st_ctime_ns


@pytest.mark.new_processes
@pytest.mark.parametrize(("abi", "cause"), [(2, "forbidden write"), (3, "forbidden chmod")])
def test_the_proof_fails_without_the_filter(cli, tmp_path, monkeypatch, abi, cause):
    import pyseccomp

    allowing = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    monkeypatch.setattr(landlock, "get_abi_version", lambda: abi)
    monkeypatch.setattr(confinement, "system_call_filter", lambda *_: allowing)
    status, _, message = cli("check", saved(tmp_path / "a.py", RIGHT).parent)
    assert (status, cause in message) == (2, True)


def test_a_program_may_still_build_and_run_its_own(check, tmp_path):
    need("cc")
    main = '\n#include <stdio.h>\nint main() { int n; scanf("%d", &n); printf("%d", f(n)); }'
    path = saved(tmp_path / "a.c", RIGHT_C.replace("getMoneyAmount", "f") + main)
    (item,) = check(path, "--program", "sh -c 'cc {} -o mine && ./mine'", *QUICK)
    assert item["verdict"] == "right"


@pytest.mark.new_processes
def test_a_package_from_a_pth_file_is_seen_but_not_its_project(check, tmp_path, monkeypatch):
    project = tmp_path / "course"
    saved(project / "coursekit" / "__init__.py", "COSTS = [0, 0, 1, 2, 4]")
    saved(tmp_path / "site" / "course.pth", f"# a comment\n{project}\n")
    libraries = [*rights._python_libraries(), tmp_path / "site"]
    monkeypatch.setattr(rights, "_python_libraries", lambda: libraries)
    monkeypatch.syspath_prepend(project)
    uses = "from coursekit import COSTS\ndef getMoneyAmount(n): return COSTS[n]"
    reads = f"def getMoneyAmount(n): open({str(saved(project / 'marks.csv', ''))!r})"
    saved(project / "class" / "a.py", uses)
    right, refused = check(saved(project / "class" / "b.py", reads).parent, *QUICK)
    assert (right["verdict"], "Permission denied" in refused["why"]) == ("right", True)


@pytest.mark.new_processes
def test_a_sanitizer_that_never_starts_is_done_without(check, tmp_path, compiler):
    hangs = "int pause(void); __attribute__((constructor)) void hang(void) { pause(); }"
    compiler(f"""case "$*" in *=address*) echo '{hangs}' > s.c; set -- "$@" s.c;; esac""")
    (item,) = check(saved(tmp_path / "work" / "a.c", RIGHT_C), *QUICK)
    assert (item["verdict"], "no AddressSanitizer" in str(item["notes"])) == ("right", True)


@pytest.mark.new_processes
def test_xcrun_gets_a_cache_and_its_complaint_is_not_the_students(check, tmp_path, compiler):
    compiler("""touch "$xcrun_db" || exit 1\necho "cc: error: couldn't create cache file" >&2""")
    saved(tmp_path / "work" / "a.c", RIGHT_C)
    right, broken = check(
        saved(tmp_path / "work" / "b.c", RIGHT_C.replace("- 1", "- m")).parent, *QUICK
    )
    assert (right["verdict"], "undeclared" in broken["why"]) == ("right", True)


def test_seatbelt_hides_other_processes_arguments():
    profile = seatbelt_words(Rights((), ()))[-1]
    assert '(deny sysctl-read (sysctl-name-prefix "kern.procargs"))' in profile
    assert "(deny signal process-info*)" in profile


def test_an_intel_mac_is_not_asked_for_numba():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    (numba,) = (Requirement(r) for r in extras["optional-dependencies"]["dev"] if "numba" in r)
    macs = ({"sys_platform": "darwin", "platform_machine": cpu} for cpu in ("x86_64", "arm64"))
    assert list(map(numba.marker.evaluate, macs)) == [False, True]


@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_a_pool_that_is_not_forked_finds_the_students_functions(
    check, tmp_path, monkeypatch, method
):
    monkeypatch.setattr("experiments.marking.misses.WARM", (2,))
    code = (MACHINES / "spawned_pool.py").read_text(encoding="utf-8").replace("spawn", method)
    code = code.replace("Executor(2", "Executor(1")
    program = code.replace("getMoneyAmount", "f").replace("f(10)", "f(int(input()))")
    helper, function = code.split("def getMoneyAmount")
    saved(tmp_path / "a.py", code)
    saved(tmp_path / "b.py", program)
    saved(tmp_path / "c" / "helper.py", helper)
    saved(tmp_path / "c" / "c.py", f"from helper import *\ndef getMoneyAmount{function}")
    items = check(tmp_path, "--no-growth", "--max-n", 2)
    assert [(item["verdict"], item["why"]) for item in items] == [("right", "")] * 3


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the flag is for x86")
def test_a_library_with_another_long_double_prints_the_answer(check, tmp_path, compiler):
    compiler('set -- -mlong-double-64 "$@"')
    assert check(saved(tmp_path / "work" / "a.c", RIGHT_C), *QUICK)[0]["verdict"] == "right"


@pytest.mark.parametrize("before", ["", "#include <windows.h>"])
def test_on_windows_the_driver_reads_the_fine_clock(tmp_path, before):
    need(tool := "x86_64-w64-mingw32-g++")
    code = f"{before}\n#define GUESSBENCH_CALL(n) n\n#define GUESSBENCH_RUNS_MAIN 0\n"
    path = saved(tmp_path / "a.cpp", f'{code}#include "{DRIVERS}/driver.c"\nint main() {{}}')
    assembly = subprocess.check_output([tool, "-S", "-o", "-", path], text=True)
    assert "__imp_QueryPerformanceCounter" in assembly
    assert not re.search(r"call\s+clock\b", assembly)


def test_in_wsl_the_advice_is_to_leave_mnt(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(platform, "release", lambda: "6.6.87.2-microsoft-standard-WSL2")
    monkeypatch.setattr("experiments.marking.surroundings.why_not_confined", lambda *_: "denied")
    _, _, message = cli("check", saved(tmp_path / "a.py", RIGHT).parent)
    assert ("not under /mnt" in message, "on Windows in WSL" in message) == (True, False)


def test_java_25s_main_needs_no_arguments_and_no_static(check, tmp_path):
    need("javac")
    code = (MACHINES / "instance_main.java").read_text(encoding="utf-8")
    io = """class IO {
      static String readln() { return new java.util.Scanner(System.in).nextLine(); }
      static void println(Object what) { System.out.println(what); } }"""
    saved(tmp_path / "a.java", code + io)
    mocked, real = check(saved(tmp_path / "b.java", code).parent, *QUICK)
    assert mocked["verdict"] == "right"
    assert real["verdict"] == "right" or "Java 25; install" in real["why"]
