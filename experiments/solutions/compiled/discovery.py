"""The code with braces in a file, its language, and its functions. Nothing is built here."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from tree_sitter import Node

from experiments.solutions.blocks import (
    NOTEBOOK,
    Block,
    Chunk,
    CodeFile,
    blocks_of,
    chunks_of,
    keep_only,
    left_out_note,
    without_odd_spaces,
)
from experiments.solutions.compiled.functions import (
    Function,
    names_in_main,
    names_reached,
    words_in,
)
from experiments.solutions.compiled.language import Language
from experiments.solutions.compiled.registry import BY_LABEL, LANGUAGES
from experiments.solutions.found import (
    INT_LIMIT,
    SCRIPT,
    FoundFunction,
    Setup,
    Shape,
    called_with_the_input,
    is_named_like_the_solver,
    save_for_worker,
    script_setups,
)
from experiments.solutions.syntax import parse, walk
from experiments.workers.protocol import SolverCommand, Task, module_command

_MOST_SLIPS = 2  # syntax errors; with more, it is more likely in a language that we do not know
_STATEMENT = re.compile(r"(const|let|var|import) .*|.*[;}]\s*(//.*)?$", re.DOTALL)
# Lines of code that cannot be parsed on their own.
_HEAD = re.compile(
    r"#\s*(include\s*[<\"]|(define|if|ifn?def|else|endif|pragma|undef)\b)"
    r"|template\s*<|@\w+(\(.*\))?\s*$|(static +)?(int|long|void)\s*$"
)

BUILD_SECONDS = 60.0
_RAN_MAIN = "its main was run before each call, for the set-up in it"
_TIMED = frozenset([Task.ANSWER, Task.TIME])


@dataclass(frozen=True)
class Snippet:
    language: Language
    text: str  # with all other lines of the file empty
    notes: tuple[str, ...]
    is_certain: bool = True  # its language was named, or it nearly parses in that one

    @cached_property
    def root(self) -> Node:
        return parse(self.text, self.language.grammar)


def snippets_of(file: CodeFile, by_content: bool = False) -> list[Snippet]:
    """`by_content` takes no notice of the file's suffix."""
    if file.suffix == NOTEBOOK:
        return []
    text = without_odd_spaces(file.text).replace("\0", "")
    blocks = blocks_of(text, ".txt" if by_content else file.suffix)
    return [snippet for block in blocks for snippet in _snippets(block, file.notes)]


def _snippets(block: Block, notes: tuple[str, ...]) -> Iterator[Snippet]:
    def snippet(language: Language, code: str, is_certain: bool = True) -> Snippet:
        left_out = left_out_note(bare, code, block.above) if code is not block.text else []
        return Snippet(language, "\n" * block.above + code, (*notes, *left_out), is_certain)

    language = BY_LABEL.get(block.label)
    # Code in a comment must not be taken for a chunk of its own.
    bare = re.sub(r"(?ms)^[ \t]*/\*.*?\*/|^//.*?$", lambda c: "\n" * c[0].count("\n"), block.text)
    if language and not parse(block.text, language.grammar).has_error:
        yield snippet(language, block.text)
    elif language:
        yield snippet(language, keep_only((c for run in _runs(bare) for c in run), bare))
    elif not block.label:
        for run in _runs(bare):
            if any("{" in chunk.text for chunk in run):
                code = keep_only(run, bare)
                faults = {each: _faults(code, each) for each in LANGUAGES.values()}
                likeliest = min(faults, key=lambda each: faults[each])
                yield snippet(likeliest, code, is_certain=faults[likeliest][0] <= _MOST_SLIPS)


def _runs(text: str) -> Iterator[list[Chunk]]:
    """The stretches of code between the prose. What has braces is code, even if it is broken."""
    run: list[Chunk] = []
    for chunk in chunks_of(text):
        if chunk.is_braced and chunk.lines[0].rstrip().endswith(":"):
            chunk.lines[0] = ""  # the code is indented below a line of prose
        is_statement = _STATEMENT.match(chunk.text.strip()) and _is_clean(chunk.text)
        if chunk.is_braced or is_statement or _HEAD.match(chunk.text):
            run.append(chunk)
        elif chunk.text.strip() and run:
            yield run
            run = []
    if run:
        yield run


def _is_clean(text: str) -> bool:
    return any(not parse(text + "\n", each.grammar).has_error for each in LANGUAGES.values())


def _faults(code: str, language: Language) -> tuple[int, int]:
    """Its syntax errors in that language; and for a tie, the fewer of its words the worse."""
    root = parse(code, language.grammar)
    errors = sum(node.is_error or node.is_missing for node in walk(root))
    return errors, -len(words_in(root) & language.telltales)


def callable_functions(snippet: Snippet) -> list[Function]:
    functions = [each for each in snippet.language.functions(snippet.root) if each.arguments]
    is_lost = not any(is_named_like_the_solver(each.name) for each in functions)
    if is_lost and snippet.root.has_error and "getMoneyAmount" in words_in(snippet.root):
        # A syntax error or a macro hides it from the parser, so the compiler is to decide.
        return [
            Function("getMoneyAmount", snippet.root, ("Solution",), 1, "Solution().getMoneyAmount")
        ]
    return functions


def functions_in(
    snippet: Snippet, path: Path, beside: tuple[Path, ...], scratch: Path
) -> Iterator[FoundFunction]:
    language, everything = snippet.language, list(snippet.language.functions(snippet.root))
    has_main = any(each.name == "main" for each in everything)
    in_main = frozenset(names_in_main(snippet.root, everything))
    description = path.resolve(), beside, language.name, snippet.text, snippet.notes
    host = partial(
        module_command, f"{__package__}.driver_host", save_for_worker(description, scratch)
    )

    def script(trailing: int) -> SolverCommand:
        return SolverCommand(
            SCRIPT,
            INT_LIMIT,
            host(SCRIPT, "setup+counted", str(trailing)),
            _TIMED | {Task.STEPS},
            timing_words=host(SCRIPT, "setup", str(trailing)),
            step_rate=language.step_rate,
            cold_start=0.005 if language.restarts else 0.05,  # a runtime is slow to start
            load_seconds=BUILD_SECONDS,
        )

    def command(index: int, title: str, variant: str) -> SolverCommand:
        runs_main = variant and not language.has_top_level  # which it can do only once
        return SolverCommand(
            title,
            INT_LIMIT,
            host(str(index), f"{variant}+counted"),
            _TIMED | ({Task.STEPS} if runs_main else {Task.STEPS, Task.WARM}),
            variant,
            timing_words=host(str(index), variant),
            can_loop=not runs_main,
            step_rate=language.step_rate,
            load_seconds=BUILD_SECONDS,
        )

    for index, function in enumerate(callable_functions(snippet)):
        bare, full = (command(index, function.title, variant) for variant in ("", "setup"))
        if language.has_top_level:
            setups = [Setup(full, without_demo_code=bare, without_slow_code=bare)]
        else:
            setups = [Setup(bare), Setup(full, notes=(_RAN_MAIN,))] if has_main else [Setup(bare)]
        yield FoundFunction(
            function.title,
            function.line,
            language.name,
            tuple(setups),
            Shape.FUNCTION_OF_N if function.arguments == 1 else Shape.FUNCTION_OF_RANGE,
            returns_a_value=function.returns_a_value,
            is_stub=function.is_stub,
            in_main=in_main,
            diagnoser=command(index, function.title, "+diagnoses") if language.has_checks else None,
            mentions=frozenset(names_reached(function, everything) - {function.name}),
        )
    if (has_main or language.has_top_level) and words_in(snippet.root) & language.input_words:
        ways, called = script_setups(script), called_with_the_input(snippet.text)
        yield FoundFunction(SCRIPT, 1, language.name, ways, Shape.SCRIPT, mentions=called)
