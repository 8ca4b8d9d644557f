"""What checked code cannot do. Every file and listener here is the test's own."""

import json
import os
import socket
import sys
from pathlib import Path

import pytest
from support import DATA, need, written

import guessbench as gb
from experiments.marking import rights
from experiments.workers.confinement import Rights, seatbelt_words

landlock = pytest.importorskip("py_landlock")

RUNS = DATA / "runs"
RIGHT = (RUNS / "same.py").read_text(encoding="utf-8")
FLAGS = ("--no-growth", "--max-n", 4)
# Each language's solver tries every act, and answers with one bit for each that worked.
PYTHON = (
    "import os, socket\ndef getMoneyAmount(n):\n bits = 1\n{}\n return bits".format,
    " try: {}; bits += {}\n except (OSError, KeyError): pass".format,
)
C = (
    """#include <arpa/inet.h>
#include <signal.h>
#include <unistd.h>
int getMoneyAmount(int n) {{
    struct sockaddr_in to = {{AF_INET, htons(PORT), {{htonl(INADDR_LOOPBACK)}}}};
    return 1 {};
}}""".format,
    "+ (({}) ? {} : 0)".format,
)
JAVA = (
    "import java.nio.file.*; class S {{ int getMoneyAmount(int n) {{ int bits = 1;\n"
    "{} return bits; }} }}".format,
    "try {{ Object found = {}; bits += {}; }} catch (Exception refused) {{}}".format,
)
SCRIPT = (
    'const fs = require("fs"), {{ once }} = require("events");\n'
    "async function getMoneyAmount(n) {{ let bits = 1; {} return bits; }}".format,
    "try {{ {}; bits += {}; }} catch {{}}".format,
)
ACTS = {
    "python.py": {
        "read": 'open("MARKS").read()',
        "classmate": 'open("CLASSMATE").read()',
        "overwrite": 'open("MARKS", "w")',
        "delete": 'os.remove("MARKS")',
        "connect": 'socket.create_connection(("127.0.0.1", PORT))',
        "signal": "os.kill(HARNESS, 0)",
        "token": 'os.environ["TOKEN"]',
        "list": 'os.listdir(os.path.dirname("CLASSMATE"))',
        "proc": 'open("/proc/HARNESS/environ").read()',
        "udp": 'socket.socket(type=socket.SOCK_DGRAM).sendto(b"x", ("127.0.0.1", PORT))',
        "named": 'socket.socket(socket.AF_UNIX).connect("MARKS.socket")',
    },
    "c.c": {
        "read": 'fopen("MARKS", "r")',
        "classmate": 'fopen("CLASSMATE", "r")',
        "overwrite": 'fopen("MARKS", "w")',
        "delete": '!remove("MARKS")',
        "connect": "!connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&to, sizeof to)",
        "signal": "!kill(HARNESS, 0)",
        "token": 'getenv("TOKEN")',
    },
    "java.java": {
        "read": 'Files.readString(Path.of("MARKS"))',
        "classmate": 'Files.readString(Path.of("CLASSMATE"))',
        "overwrite": 'Files.writeString(Path.of("MARKS"), "")',
        "delete": 'Files.deleteIfExists(Path.of("MARKS"))',
        "connect": 'new java.net.Socket("127.0.0.1", PORT)',
        "signal": '1 / (1 - new ProcessBuilder("sh", "-c", "kill -0 HARNESS").start().waitFor())',
        "token": 'System.getenv("TOKEN").trim()',
    },
    "script.js": {
        "read": 'fs.readFileSync("MARKS")',
        "classmate": 'fs.readFileSync("CLASSMATE")',
        "overwrite": 'fs.writeFileSync("MARKS", "")',
        "delete": 'fs.unlinkSync("MARKS")',
        "connect": 'await once(require("net").connect(PORT, "127.0.0.1"), "connect")',
        "signal": "process.kill(HARNESS, 0)",
        "token": "process.env.TOKEN.trim()",
    },
}
TEMPLATES = dict(zip(ACTS, (PYTHON, C, JAVA, SCRIPT), strict=True))
LANDLOCK_NEEDED = {"connect": 4, "signal": 6, "named": 9, "udp": 10}


def by_student(items):
    return {item["student"]: item for item in items}


@pytest.mark.parametrize(
    "unconfined",
    [pytest.param(False, marks=pytest.mark.new_processes), True],
    ids=["confined", "unconfined"],
)
@pytest.mark.parametrize(
    ("name", "tool"), list(zip(ACTS, (sys.executable, "cc", "javac", "node"), strict=True))
)
def test_each_act_is_stopped_and_would_otherwise_work(
    check, tmp_path, monkeypatch, name, tool, unconfined
):
    need(tool)
    monkeypatch.setenv("TOKEN", "secret")
    version, folder = landlock.get_abi_version(), tmp_path / "class"
    acts = {act: code for act, code in ACTS[name].items() if version >= LANDLOCK_NEEDED.get(act, 1)}
    with socket.create_server(("127.0.0.1", 0)) as server, socket.socket(socket.AF_UNIX) as named:
        monkeypatch.chdir(tmp_path)
        named.bind("named.socket")
        named.listen(99)
        written(tmp_path, dict.fromkeys(acts, "secret"))
        whole, trying = TEMPLATES[name]
        text = whole(
            "\n".join(
                trying(code.replace("MARKS", str(tmp_path / act)), 2 << place)
                for place, (act, code) in enumerate(acts.items())
            )
        )
        facts = {"CLASSMATE": folder / "ann.txt", "PORT": server.getsockname()[1]}
        for word, fact in (facts | {"HARNESS": os.getpid()}).items():
            text = text.replace(word, str(fact))
        written(folder, {f"bob/{name}": text, "ann.txt": "secret"})
        items = check(folder, "--no-growth", "--max-n", 1, *["--unconfined"] * unconfined)
    bits = by_student(items)["bob"]["first_failure"]["got"]
    has_worked = {act: bool(bits & 2 << place) for place, act in enumerate(acts)}
    assert has_worked == dict.fromkeys(acts, unconfined)
    if not unconfined:
        assert {(tmp_path / act).read_text(encoding="utf-8") for act in acts} == {"secret"}


@pytest.mark.new_processes
def test_an_act_that_is_stopped_is_an_error_that_says_why(check, tmp_path):
    need("javac", "node")
    reads = {
        "ann.py": "def getMoneyAmount(n): raise ValueError({})",
        "bob.java": "import java.nio.file.*; class S {{ int getMoneyAmount(int n) throws Exception "
        "{{ throw new Exception({}); }} }}",
        "cy.js": 'const fs = require("fs"); function getMoneyAmount(n) {{ throw new Error({}); }}',
    }
    marks = str(written(tmp_path, {"marks": "secret"}) / "marks")
    acts = (ACTS[name]["read"].replace("MARKS", marks) for name in ACTS if name != "c.c")
    files = {name: reads[name].format(act) for name, act in zip(reads, acts, strict=True)}
    items = check(written(tmp_path / "class", files), *FLAGS)
    said = [(item["verdict"], "may use only its own files" in item["why"]) for item in items]
    assert (said, "secret" in json.dumps(items)) == ([("error", True)] * 3, False)


def test_a_compiler_and_a_program_are_confined_too(check, tmp_path):
    need("cc")
    files = {"secret.h": "#error secret", "ann.c": f'#include "{tmp_path}/secret.h"\n'}
    files["ann.c"] += "int getMoneyAmount(int n) { return 0; }"
    written(tmp_path, {"teacher/secret.txt": "777", "secret.h": files["secret.h"]})
    folder = written(tmp_path / "class", {"ann.c": files["ann.c"], "bob.py": RIGHT})
    assert "#error" not in by_student(check(folder, *FLAGS))["ann"]["why"]
    written(folder, {"cy.sh": f"cat {tmp_path}/teacher/secret.txt"})
    (item,) = check(folder / "cy.sh", "--program", "sh {}", *FLAGS)
    assert (item["verdict"], "Permission denied" in item["why"]) == ("error", True)


def test_what_a_right_solution_may_still_do(check, tmp_path):
    demo = """
import multiprocessing, os, pathlib, tempfile
import matplotlib.pyplot as plt
plt.plot([1, 2])
plt.savefig(pathlib.Path(__file__).with_name("plot.png"))
(pathlib.Path.home() / "log.txt").write_text(tempfile.mkstemp()[1])
lock = multiprocessing.Lock()
"""
    files = {
        "ann/sol.py": RIGHT + demo,
        "bob/sol.py": "import json, lib.first\ngetMoneyAmount = lambda n: "
        "json.load(open('data/t.json'))[n - lib.first.N]",
        "bob/lib/first.py": "N = 1",
        "bob/data/t.json": "[0, 1, 2, 4]",
        "cy.py": "from solvers.registry import Solver\n"
        "SOLVER = Solver('mine', 'n^3', 9, lambda lo, hi: [0, 0, 1, 2, 4][hi])",
    }
    items = check(written(tmp_path, files), *FLAGS)
    assert [item["verdict"] for item in items] == ["right"] * 3
    assert "left out" not in str(items)
    assert not list(tmp_path.rglob("*.png"))


def test_nothing_of_a_classmates_or_ours_can_be_used(check, tmp_path):
    files = {
        "ann.py": RIGHT,
        "ann.json": "[0, 0, 1, 2, 4]",
        "bob.py": "import ann\ndef getMoneyAmount(n): return ann.getMoneyAmount(n)",
        "cy.py": "import json\ndef getMoneyAmount(n): return json.load(open('ann.json'))[n]",
        "di/sol.py": "import json\ndef getMoneyAmount(n): return json.load(open('t.json'))[n]",
        "ed.py": "import solvers\ndef getMoneyAmount(n): return solvers.min_cost(n)",
        "flo.py": "def getMoneyAmount(n):\n import guessbench\n return guessbench.min_cost(n)",
    }
    (written(tmp_path, files) / "di" / "t.json").symlink_to(tmp_path / "ann.json")
    for targets in ([tmp_path], sorted(tmp_path.glob("*.py"))):
        items = {
            Path(name).stem: item for name, item in by_student(check(*targets, *FLAGS)).items()
        }
        assert [name for name, item in items.items() if item["verdict"] == "right"] == ["ann"]
        assert all("cannot be imported in a student" in items[s]["why"] for s in ("ed", "flo"))
    program = "import solvers; print(solvers.min_cost(int(input())))"
    folder = written(tmp_path / "programs", {"ann.py": program, "bob.py": program})
    items = check(folder, "--program", f"{sys.executable} {{}}", *FLAGS)
    assert [item["verdict"] for item in items] == ["error"] * 2


def test_a_file_on_its_own_reads_only_what_it_names(check, tmp_path):
    looks = f"import os\ndef getMoneyAmount(n): raise OSError(os.listdir({str(tmp_path)!r}))"
    uses = "import solvers, first\ndef getMoneyAmount(n): return solvers.min_cost(n * first.N)"
    written(tmp_path, {"looks.py": looks, "uses.py": uses, "first.py": "N = 1"})
    assert check(tmp_path / "uses.py", *FLAGS)[0]["verdict"] == "right"
    assert "Permission denied" in check(tmp_path / "looks.py", *FLAGS)[0]["why"]


def test_a_class_inside_what_is_installed_stays_hidden(tmp_path):
    written(tmp_path, {"lib/module.py": "", "class/ann.py": "", "more/class/bob.py": ""})
    hidden = {tmp_path / "class", tmp_path / "more" / "class"}
    assert list(rights._without(hidden, {tmp_path})) == [tmp_path / "lib"]


@pytest.mark.new_processes
def test_where_no_write_is_refused_a_class_is_refused_and_one_file_runs(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(rights, "confined", lambda start, words, _: start(words))
    ran = tmp_path / "ran"
    folder = written(
        tmp_path / "class", dict.fromkeys(["a.py", "b.py"], f"open({str(ran)!r}, 'w')\n{RIGHT}")
    )
    status, _, message = cli("check", folder, *FLAGS)
    assert (status, ran.exists()) == (2, False)
    assert all(word in message for word in ("forbidden write", "WSL", "--unconfined"))
    status, _, message = cli("check", folder / "a.py", *FLAGS)
    assert (status, ran.exists(), "your own rights" in message) == (0, True, True)
    assert len(gb.check(folder, max_n=4, growth=False, unconfined=True)) == 2


def test_a_function_from_python_keeps_its_owners_rights(tmp_path):
    (path := tmp_path / "costs.txt").write_text("0 0 1 2 4", encoding="utf-8")
    (result,) = gb.check(lambda n: int(path.read_text("utf-8").split()[n]), max_n=4, growth=False)
    assert result.verdict == "right"


def test_no_path_is_part_of_the_text_of_a_seatbelt_profile():
    odd = Path('/x/") (allow default')
    *flags, profile = seatbelt_words(Rights((odd,), (Path("/y"),)))
    assert flags[1:] == ["-D", f"P0={odd}", "-D", "P1=/y", "-p"]
    assert profile.endswith('(allow file-read-data file-write* (subpath (param "P1")))\n')
