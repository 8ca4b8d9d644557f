"""The description of a language other than Python, and the tools and builds that it uses."""

import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tree_sitter import Node

from experiments.solutions.blocks import read_code, without_odd_spaces
from experiments.solutions.compiled.functions import Function
from experiments.solutions.found import MachineError, UnreadableError
from experiments.solutions.program import split_command
from experiments.text.files import replace_file
from experiments.workers.protocol import Failure

BESIDE = "beside-"  # starts the name of our copy of another file
DRIVERS = Path(__file__).parent / "drivers"
Words = Sequence[str]
_SAME_EVERYWHERE = {"LC_ALL": "C", "SOURCE_DATE_EPOCH": "1"}  # English messages, and no date
_FIRST_ERROR = re.compile(r"^.*?(?:[Ee]rror: |(?=undefined reference|Undefined symbols))(.*)", re.M)
_NO_CACHE = re.compile(r"(?m)^.*error: couldn't \w+ cache file.*\n")  # Apple's tools carry on
_COMPILERS_OWN_FAULT = re.compile("internal compiler|unrecognized command|cannot execute|No space")


class CompileError(UnreadableError):
    """The compiler has refused a file. `complaint` is its first error, in its own words."""

    def __init__(self, complaint: str, where: str) -> None:
        super().__init__(f"it does not compile: {complaint}{where}")
        self.complaint, self.where = complaint, where


@dataclass(frozen=True)
class Tool:
    """A program of the user's toolchain."""

    name: str
    install: str  # what to install to get it
    variable: str = ""  # an environment variable, such as CC, that can name a replacement

    def words(self) -> Words:
        first, *rest = split_command(os.environ.get(self.variable, "")) or [self.name]
        if not (found := shutil.which(first)):
            raise MachineError(
                f"it needs `{first}`, which is not on the PATH; install {self.install}"
            )
        return str(Path(found).absolute()), *rest

    def version(self) -> str:
        done = subprocess.run([*self.words(), "--version"], capture_output=True, errors="replace")
        return re.sub(r"\S*/\S*", "", (done.stdout or done.stderr).partition("\n")[0]).strip()


@dataclass
class Build:
    """All that is needed to compile one function of a user's file, or the file as a program."""

    text: str  # the code, on the lines that it has in the file
    root: Node
    function: Function | None  # None: the whole is to be a program that reads n
    home: Path  # the folder of the user's file, which is only read
    folder: Path
    counted: bool  # it has step counters and runtime checks, so it is not for timing
    with_setup: bool  # its `main` is run first
    beside: tuple[Path, ...] = ()  # the author's other files
    flags: tuple[str, ...] = ()  # the user's own, for the compiler
    diagnoses: bool = False  # build the diagnoser, which `FoundFunction` describes
    is_timed: bool = False  # it is for timing, so it is built as its author would build it
    compiled_by: str = ""  # the compiler's command line, once one has worked
    notes: list[str] = field(default_factory=list)  # for the user, on how it was built

    def others(self, *suffixes: str) -> dict[Path, str]:
        """Return the code of each of the author's other files that has one of these suffixes."""
        paths = (path for path in self.beside if path.suffix.lower() in suffixes)
        return {path: without_odd_spaces(read_code(path).text) for path in paths}

    def write(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text, encoding="utf-8")
        return name

    def compile(self, words: Sequence[str], source: str) -> None:
        """Run the compiler, and raise its first error as a CompileError.

        An error in `source` is saved, so that the builds of the file's other functions can fail
        without compiling it again.
        """
        key = repr((words, str(self.home))).encode() + (self.folder / source).read_bytes()
        known = self.folder.parent / f"{hashlib.sha256(key).hexdigest()[:16]}.error"
        if known.exists():
            raise CompileError(*json.loads(known.read_bytes()))
        with tempfile.TemporaryFile() as log:
            environment = os.environ | _SAME_EVERYWHERE
            done = subprocess.run(words, cwd=self.folder, env=environment, stdout=log, stderr=log)
            log.seek(0)
            said = _NO_CACHE.sub("", log.read(100_000).decode(errors="replace"))
        if not done.returncode:
            self.compiled_by = shlex.join(without_folders(word) for word in words)
            return
        error = _FIRST_ERROR.search(said)
        if not error or done.returncode < 0 or _COMPILERS_OWN_FAULT.search(error[0]):
            first = (error[0] if error else said.strip()).partition("\n")[0]
            raise MachineError(f"{Path(words[0]).name} itself failed: {first}")
        files = {source: ""} | {each.name: f" of {each.name}" for each in self.beside}
        place = re.compile(rf"({'|'.join(map(re.escape, files))}):(\d+)")
        line = place.search(error[0]) or place.search(said)
        where = f" (line {line[2]}{files[line[1]]})" if line else ""
        if line and line[1] == source and f"{BESIDE}{line[0]}" in error[0]:
            where = f" (line {line[2]} of {source})"
        symbol = re.search(r"^ +symbol:(.*)", said, re.MULTILINE)  # javac names it further down
        what = f":{symbol[1]}" if symbol and "symbol" in error[1] else ""
        complaint = " ".join((error[1] + what).split())
        if f"{source}:" in error[0] and "undefined reference" not in complaint:
            replace_file(known, json.dumps([complaint, where]).encode())
        raise CompileError(complaint, where)


def without_folders(word: str) -> str:
    """Shorten an absolute path in a word of a command, to its file name or to "..."."""
    if Path(word).is_absolute():
        return Path(word).name if Path(word).is_file() else "..."
    return re.sub(r"(^-\w|[=,])(/|[A-Za-z]:[/\\])[^,]*", r"\1...", word)


@dataclass(frozen=True)
class Language:
    """All that is particular to one language: how to recognize it, parse it and build it."""

    name: str
    labels: tuple[str, ...]  # its suffixes without their dot, and its other names on a fence
    grammar: Callable[[], object]  # such as tree_sitter_c.language
    tools: tuple[Tool, ...]
    functions: Callable[[Node], Iterator[Function]]
    build: Callable[[Build], Words]  # returns the command that runs the driver
    telltales: frozenset[str]  # words that tell it from another language with the same syntax
    input_words: frozenset[str]  # a file that has one of these may be a program that reads n
    sample: str  # a solution that any working toolchain builds
    step_rate: int  # about how many of its steps take as long as one line of Python
    has_top_level: bool = False  # it runs statements outside functions, instead of a `main`
    has_checks: bool = False  # the compiler counts and checks, so the code needs no edits for it
    restarts: bool = False  # only a new process makes a cold call
    # Explains why a driver has died, given its command, exit code and standard error.
    explain_death: Callable[[Words, int, str], Failure | None] = lambda *_: None
    # Finds the top-level statements that only try a function out, and a variable that both use.
    demos: Callable[[Node, Function], tuple[list[Node], str]] = lambda *_: ([], "")
