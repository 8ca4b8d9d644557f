"""Building C and C++. The compiler itself counts the steps, also inside macros and templates."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import tree_sitter_c
import tree_sitter_cpp
from tree_sitter import Node

from experiments.solutions.compiled.c_crashes import DIAGNOSER, SOURCE, explain_death
from experiments.solutions.compiled.c_syntax import functions
from experiments.solutions.compiled.functions import blanked, end_of_setup, words_in
from experiments.solutions.compiled.language import (
    BESIDE,
    DRIVERS,
    Build,
    CompileError,
    Language,
    Tool,
    Words,
)
from experiments.solutions.found import MachineError, UnreadableError
from experiments.solutions.program import environment_for, split_command
from experiments.solutions.syntax import Edit, edited, parse, text_of, walk

CC = Tool("cc", "a C compiler, such as gcc or clang", "CC")
CXX = Tool("c++", "a C++ compiler, such as g++ or clang", "CXX")

FLAGS = ("CFLAGS", "CXXFLAGS")  # variables with the user's own flags, for C and for C++
# These would interfere with our checks, so only the timed build takes them from the user's flags.
_AGAINST_CHECKS = ("-O", "-flto", "-static", "-fprofile")
_HEADER_FILES = (".h", ".hpp", ".hh")
_NAME_CLASH = re.compile("ambiguous|redecl|redefin|conflict|different kind|expected identifier")
_NO_HEADER = re.compile("No such file|file not found")
_NOT_LINKED = re.compile("undefined (reference|symbol)", re.IGNORECASE)
_OLD_C = ("-Wno-implicit-function-declaration", "-Wno-implicit-int")  # errors in new compilers
_DIAGNOSES = ("-O0", "-fsanitize=signed-integer-overflow", "-DGUESSBENCH_OTHER_FILL")
# Without -no-pie an older AddressSanitizer fails now and then, on a newer Linux.
_SANITIZES = ("-fsanitize=address", *["-no-pie"] * (sys.platform == "linux"))
_PROBE_SECONDS = 5
_NO_SANITIZER = (
    "this compiler has no AddressSanitizer, so memory from malloc or new was not checked"
)
_OLD_LIBCXX_CHECKS = """#if __clang__ && !__APPLE__ && __clang_major__ < 15
#define _LIBCPP_DEBUG 0
#elif __clang__ && !__APPLE__ && __clang_major__ < 18
#define _LIBCPP_ENABLE_ASSERTIONS 1
#endif
"""
_CHECKS = (
    *("-O1", "-g1", "-fsanitize-coverage=trace-pc", "-D_GLIBCXX_ASSERTIONS"),
    *("-D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_FAST",),
    *("-fsanitize=bounds", "-fsanitize-undefined-trap-on-error", "-DGUESSBENCH_FILLS"),
)
_WRAPPED = [f"{prefix}mem{job}" for prefix in ("", "__asan_") for job in ("cpy", "move", "set")]
_WRAPS = ("-DGUESSBENCH_WRAPS", *(f"-Wl,--wrap={name}" for name in _WRAPPED))
_C_HEADERS = "assert float limits math stdbool stdint stdio stdlib string"
_USUAL_HEADERS = "algorithm cassert climits cmath cstdint cstdio cstdlib cstring limits vector"
# LeetCode includes all of these, but each slows the build. So at first a header is included only if
# the code uses its name, or one of the words after its colons.
_OTHER_HEADERS = """array bitset chrono deque functional:function iomanip:setw iostream:cout:cin:ios
    list map memory numeric:iota:accumulate optional queue:priority_queue random ranges:views
    set:multiset span sstream:stringstream stack string tuple unordered_map unordered_set
    valarray fstream:ofstream:ifstream regex"""


def build(job: Build, is_cpp: bool) -> Words:
    """Compile a C or C++ solution with our code that calls it, and return the command to run.

    The first attempt compiles the file alone, with the headers that it most likely needs. If that
    fails, the error decides what to try next: the author's other sources, none of our headers, or
    all of them.
    """
    headers = job.others(*_HEADER_FILES)
    hook = end_of_setup(job.function, "guessbench_enter();") if job.with_setup else []
    code = edited(job.text, [*_without_all_headers(job.root), *hook])
    declarations = "\n".join([code, *headers.values()])
    job.write(SOURCE, code + "\n")
    suffix, tool = (".cpp", CXX) if is_cpp else (".c", CC)
    whole = f'static void guessbench_enter(void);\n#include "{SOURCE}"\n'
    sources = [job.write(f"solution{suffix}", whole + _driver(job, declarations))]
    program = DIAGNOSER if job.diagnoses else "solution.exe"
    compiler = (*tool.words(), *(["-fno-access-control"] if is_cpp else _OLD_C))
    users = [*split_command(os.environ.get(FLAGS[is_cpp], "")), *job.flags]
    flags = tuple(_flags(job, tool, users))

    def compile_with(prelude: str, standard: str, *more: str) -> Words:
        checks = _OLD_LIBCXX_CHECKS if job.counted else ""
        before = job.write(f"prelude{len(prelude)}.h", checks + prelude)
        options = (f"-std={standard}", "-include", before, "-o", _executable(job, program))
        job.compile((*compiler, *options, *flags, *sources, *more, "-lm"), SOURCE)
        if not (job.folder / program).stat().st_size:
            raise MachineError(
                "the compiler wrote its program elsewhere, as a flag that starts with -o makes it "
                "do; to optimise, write a capital letter, as in -O3"
            )
        return (str(job.folder / program),)

    likeliest, widest = _cpp_preludes(job.root) if is_cpp else [(_c_prelude(), "gnu11")] * 2
    if job.is_timed and "#include" in job.text:  # our headers would come before its #pragma lines
        with suppress(UnreadableError):
            job.write(SOURCE, edited(job.text, hook) + "\n")
            return compile_with("", likeliest[1])
        job.write(SOURCE, code + "\n")
    try:
        return compile_with(*likeliest)
    except CompileError as error:
        first = error
    if _NO_HEADER.search(first.complaint):
        raise first
    if _NOT_LINKED.search(first.complaint) and (more := list(_other_sources(job, is_cpp))):
        prelude = "" if "#include" in code and not is_cpp else widest[0]
        return compile_with(prelude, widest[1], *more)
    if _NAME_CLASH.search(first.complaint) or not is_cpp:
        try:
            return compile_with("", widest[1])  # with only what it includes itself
        except UnreadableError as error:
            raise error if "#include" in code else first from None
    try:
        return compile_with(*widest)
    except UnreadableError:
        if re.search(r"\(\s*this +auto\b", job.text):
            raise MachineError("it uses `this auto` of C++23; install g++ 14 or clang 18") from None
        raise


def _flags(job: Build, tool: Tool, users: list[str]) -> Iterator[str]:
    if job.is_timed:
        yield from ("-w", "-O2", *users)
    else:
        yield from ("-w", *(flag for flag in users if not flag.startswith(_AGAINST_CHECKS)))
        yield from _CHECKS if job.counted else ["-O2"]
        yield from _DIAGNOSES if job.diagnoses else ["-fwrapv"]
    if job.counted and sys.platform == "linux":
        yield from _WRAPS
    if job.counted and not job.diagnoses and _can_sanitize(job, tool):
        yield from _SANITIZES
    elif job.counted:
        job.notes.append(_NO_SANITIZER)
        yield from ["-fno-sanitize-link-runtime"] * ("clang" in tool.version())  # it may lack one
    for folder in _header_folders(job):
        yield from ("-iquote", str(folder), "-idirafter", str(folder))


def _can_sanitize(job: Build, tool: Tool) -> bool:
    """Whether AddressSanitizer works here: an empty program must build with it, and run."""
    building = *tool.words(), *_SANITIZES, job.write("empty.c", "int main() {}"), "-o"
    run = partial(subprocess.run, cwd=job.folder, capture_output=True, env=environment_for(1))
    if run([*building, _executable(job, "empty.exe")]).returncode:
        return False
    try:
        return not run([job.folder / "empty.exe"], timeout=_PROBE_SECONDS).returncode
    except subprocess.TimeoutExpired:  # as with Apple clang 17 on macOS 26.4
        return False


def _executable(job: Build, name: str) -> str:
    """Create an empty executable file for the linker to fill, and return its name.

    In the sandbox, the linker could not make its output executable itself.
    """
    (job.folder / name).unlink(missing_ok=True)
    os.close(os.open(job.folder / name, os.O_CREAT | os.O_WRONLY, 0o700))
    return name


def _header_folders(job: Build) -> list[Path]:
    """List the folders to search for the author's headers.

    The parent of each header's folder is included, for `#include "game/table.h"`.
    """
    headers = (path for path in job.beside if path.suffix.lower() in _HEADER_FILES)
    return list(dict.fromkeys([job.home, *(up for path in headers for up in path.parents[:2])]))


def _other_sources(job: Build, is_cpp: bool) -> Iterator[str]:
    """Yield the compiler arguments that add copies of the author's other source files.

    A file that would define a function a second time is skipped, and each `main` is renamed.
    """
    taken = {each.title for each in functions(job.root)}
    others = job.others(".cpp", ".cc", ".cxx") if is_cpp else job.others(".c")
    for index, (path, text) in enumerate(others.items()):
        root = parse(text, tree_sitter_cpp.language)
        titles = {each.title for each in functions(root)} - {"main"}
        if not titles & taken:
            taken |= titles
            text = f"#define main main{index}\n#line 1\n{text}\n"
            yield from (
                job.write(f"{BESIDE}{index}-{path.name}", text),
                "-iquote",
                str(path.parent),
            )


def _without_all_headers(root: Node) -> Iterator[Edit]:
    """Yield edits that remove `#include <bits/stdc++.h>`, which some compilers lack.

    The standard headers that we include before the file take its place.
    """
    includes = (each for each in walk(root) if each.type == "preproc_include")
    return (blanked(node) for node in includes if "bits/stdc++.h" in text_of(node))


def _kind_of(name: str, declarations: str) -> str:
    found = re.search(
        rf"\b(class|struct|namespace)\s+(\w+::)*{re.escape(name)}\b[^;()]*\{{", declarations
    )
    return found[1] if found else ""


def _driver(job: Build, declarations: str) -> str:
    driver = (DRIVERS / "driver.c").read_text(encoding="utf-8")
    if not (function := job.function):
        return driver if job.counted else ""
    has_main = any(each.title == "main" for each in functions(job.root))
    call = "::".join((*function.owners, function.name))
    owner = "::".join(function.owners)
    if owner and _kind_of(owner.split("::")[-1], declarations) != "namespace":
        made = f"(new {owner}(n))" if function.owner_gets_n else f"guessbench_new<{owner}>(n, 0)"
        call = f"{made}->{function.name}"
    arguments = "" if function.owner_gets_n else "n" if function.arguments == 1 else "1, n"
    return (
        f"#define GUESSBENCH_CALL(n) {call}({arguments})\n"
        f"#define GUESSBENCH_RUNS_MAIN {int(job.with_setup)}\n{driver}"
        + ("" if has_main else "\nint main(void) { return 0; }\n")
    )


def _c_prelude() -> str:
    return "".join(f"#include <{name}.h>\n" for name in _C_HEADERS.split())


def _cpp_preludes(root: Node) -> list[tuple[str, str]]:
    """Return two blocks of #include lines to put before a solution, each with its C++ standard.

    The first has the headers that the code most likely needs, and the second has all of them.
    """
    others, words = [entry.split(":") for entry in _OTHER_HEADERS.split()], words_in(root)

    def prelude(more: list[list[str]]) -> str:
        names = [*_USUAL_HEADERS.split(), *(name for name, *_ in more)]
        lines = (f"#if __has_include(<{name}>)\n#include <{name}>\n#endif\n" for name in names)
        return "".join(lines) + "using namespace std;\n"

    called_for = [entry for entry in others if words.intersection(entry)]
    return [(prelude(called_for), "gnu++17"), (prelude([["bits/stdc++.h"], *others]), "gnu++2b")]


CPP = Language(
    "c++",
    labels=("cpp", "cc", "cxx", "c++", "hpp", "hh", "h"),
    grammar=tree_sitter_cpp.language,
    tools=(CXX,),
    functions=functions,
    build=partial(build, is_cpp=True),
    telltales=frozenset(["std", "vector", "cout", "nullptr"]),
    input_words=frozenset(["cin", "scanf", "fgets", "argv"]),
    sample="int f(int n) { return vector<int>(n).size(); }",
    step_rate=60,
    has_checks=True,
    restarts=True,
    explain_death=explain_death,
)
C = replace(
    CPP,
    name="c",
    labels=("c",),
    grammar=tree_sitter_c.language,
    tools=(CC,),
    build=partial(build, is_cpp=False),
    telltales=frozenset(["malloc", "calloc", "free", "fmax", "fmin"]),
    sample="int f(int n) { return n; }",
)
