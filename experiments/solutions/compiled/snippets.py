"""Finding the C, C++, Java or JavaScript in a file, and its functions. Nothing is built here."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import starmap
from pathlib import Path

from tree_sitter import Node

from experiments.solutions.blocks import (
    MARKDOWN,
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
    names_reached,
    needs_main,
    words_in,
)
from experiments.solutions.compiled.language import Language
from experiments.solutions.compiled.registry import BY_LABEL, LANGUAGES
from experiments.solutions.found import (
    INT_LIMIT,
    SCRIPT,
    Contents,
    FoundFunction,
    Shape,
    as_a_program,
    is_named_like_the_solver,
    reads_one_value,
    save_for_worker,
    without_demos,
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
_RAN_MAIN = "its main was run before each call, to set up the variables that the function uses"


@dataclass(frozen=True)
class Snippet:
    """A stretch of code in one language, taken from a file that may also hold prose."""

    language: Language
    text: str  # the file's other lines are blank, so that line numbers stay the same
    notes: tuple[str, ...]
    is_certain: bool = True  # its language was named, or it nearly parses in that one
    left_out: tuple[str, ...] = ()  # the notes that list lines left out as prose

    @cached_property
    def root(self) -> Node:
        return parse(self.text, self.language.grammar)


def snippets_of(file: CodeFile) -> list[Snippet]:
    if language := BY_LABEL.get(file.suffix[1:]):
        return [Snippet(language, file.text, file.notes)]
    text = without_odd_spaces(file.text).replace("\0", "")
    blocks = blocks_of(text, file.suffix if file.suffix in (*MARKDOWN, NOTEBOOK) else ".txt")
    return [snippet for block in blocks for snippet in _snippets(block, file.notes)]


def _snippets(block: Block, notes: tuple[str, ...]) -> Iterator[Snippet]:
    def snippet(language: Language, code: str, is_certain: bool = True) -> Snippet:
        left_out = left_out_note(bare, code, block.above) if code is not block.text else []
        return Snippet(
            language, "\n" * block.above + code, (*notes, *left_out), is_certain, tuple(left_out)
        )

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
    """Yield the stretches of code between the prose. Anything in braces is code, even if broken."""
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
    """Score how badly code fits a language, lowest best: (syntax errors, -typical words found)."""
    root = parse(code, language.grammar)
    errors = sum(node.is_error or node.is_missing for node in walk(root))
    return errors, -len(words_in(root) & language.telltales)


def callable_functions(snippet: Snippet) -> list[Function]:
    functions = [each for each in snippet.language.functions(snippet.root) if each.arguments]
    functions = list({(each.title, each.arguments): each for each in functions}.values())
    is_lost = not any(is_named_like_the_solver(each.name) for each in functions)
    if is_lost and snippet.root.has_error and "getMoneyAmount" in words_in(snippet.root):
        # A syntax error or a macro hides it from the parser, so the compiler is to decide.
        return [
            Function("getMoneyAmount", snippet.root, ("Solution",), 1, "Solution().getMoneyAmount")
        ]
    return functions


def contents_of(
    snippet: Snippet, path: Path, beside: tuple[Path, ...], scratch: Path, flags: tuple[str, ...]
) -> Contents:
    language, everything = snippet.language, list(snippet.language.functions(snippet.root))
    description = path.resolve(), beside, language.name, snippet.text, snippet.notes, flags
    host = partial(
        module_command, f"{__package__}.driver_host", save_for_worker(description, scratch)
    )

    def command(title: str, index: str, build: str, *tasks: Task) -> SolverCommand:
        return SolverCommand(
            title,
            INT_LIMIT,
            host(index, build),
            frozenset([Task.ANSWER, Task.TIME, Task.STEPS, *tasks]),
            timing_words=host(index, build.replace("+counted", "+timed")),
            can_loop=Task.WARM in tasks,
            step_rate=language.step_rate,
            load_seconds=BUILD_SECONDS,
        )

    def found(index: int, function: Function) -> FoundFunction:
        setup = "setup" * (
            not language.has_top_level and needs_main(function, snippet.root, everything)
        )
        way = partial(command, function.title, str(index))
        alone = FoundFunction(
            function.title,
            function.line,
            language.name,
            way(f"{setup}+counted", *([] if setup else [Task.WARM])),  # main can run only once
            Shape.FUNCTION_OF_N if function.arguments == 1 else Shape.FUNCTION_OF_RANGE,
            returns_a_value=function.returns_a_value,
            is_stub=function.is_stub,
            mentions=frozenset(names_reached(function, everything) - {function.name}),
            diagnoser=way(f"{setup}+diagnoses+counted") if language.has_checks else None,
            notes=(_RAN_MAIN,) if setup else (),
            left_out=snippet.left_out,
        )
        demos, needs = language.demos(snippet.root, function)
        places = [f"line {demo.start_point.row + 1}" for demo in demos]
        written = as_a_program(alone, programs[0]) if programs else None
        return without_demos(alone, places, needs, written) if demos else alone

    programs = list[FoundFunction]()
    names = tuple(each.name for each in everything)
    can_start = "main" in names or language.has_top_level
    if can_start and words_in(snippet.root) & language.input_words:
        program = replace(
            command(SCRIPT, SCRIPT, "setup+counted", Task.OUTPUT),
            cold_start=0.005 if language.restarts else 0.05,  # a runtime is slow to start
        )
        whole = FoundFunction(SCRIPT, 1, language.name, program, Shape.PROGRAM)
        if language.has_checks:
            whole = replace(whole, diagnoser=command(SCRIPT, SCRIPT, "setup+diagnoses+counted"))
        is_single = reads_one_value(snippet.text)
        programs.append(replace(whole, reads_one_value=is_single, left_out=snippet.left_out))
    functions = starmap(found, enumerate(callable_functions(snippet)))
    return Contents((*functions, *programs), language.name, names)
