"""Check students in parallel: find each one's solutions, call them, and give verdicts."""

import shutil
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from experiments.marking.cache import Cache
from experiments.marking.decisions import read_decisions
from experiments.marking.observing import Observations, Observer
from experiments.marking.request import CheckRequest
from experiments.marking.result import Grade, Gradebook, Mark, Verdict, unreadable
from experiments.marking.spreadsheet import is_the_teachers, write_outputs
from experiments.marking.students import Student, find_students, run_by
from experiments.marking.surroundings import Place, Surroundings
from experiments.marking.verdicts import how_to_settle, may_lack_its_set_up, verdict_of
from experiments.measure.caller import Caller
from experiments.measure.parallel import cores, in_parallel
from experiments.measure.referee import Referee
from experiments.measure.settings import LEETCODE_LIMIT
from experiments.solutions.archives import ZIP
from experiments.solutions.commands import parse_program
from experiments.solutions.contents import BUILT_IN, SUFFIXES
from experiments.solutions.entries import Entry, entries_of, flaws_of, read_files
from experiments.solutions.files import EARLIER, UserFile
from experiments.solutions.found import Contents, FoundFunction, Shape
from experiments.text.display import printable
from experiments.text.progress import tqdm
from experiments.workers.built_in import built_in_command
from experiments.workers.pool import Workers
from experiments.workers.processes import scratch_folder
from experiments.workers.protocol import CannotRun, Failure, Ready, SolverCommand, Task
from experiments.workers.worker import CancelledError
from solvers.exact import quadratic
from solvers.inputs import InputError
from solvers.registry import best, min_cost

_AS_TEXT = (
    "It can be read if you pass it as text, which leaves out any prose: guessbench check - < FILE"
)
_USE_A_PROGRAM = "if it reads n and prints the cost, run it with --program 'COMMAND {}'"
_CLASS_BAR = "checking {percentage:3.0f}%|{bar:30}| {elapsed}, {remaining} left"


def run_check(
    request: CheckRequest, book: Gradebook, describe: Callable[[Mark], str] | None
) -> None:
    """Check every student, add their grades to `book`, and write any CSV file or spreadsheet.

    If `describe` is given, it turns each result into text to print. Ctrl-C keeps the results so
    far.
    """
    with scratch_folder() as scratch:
        roster = find_students(request.targets, scratch, partial(is_the_teachers, request))
        if request.program is not None:
            run_by(parse_program(request.program, Path()), roster.students)
        _apply_decisions(request, roster.students)
        _refuse_overwriting(request, [file for each in roster.students for file in each.files])
        surroundings = Surroundings(roster.students, request, scratch)
        book.assumptions, book.passed_over = roster.assumptions, roster.passed_over
        book.students = len(roster.students)
        layout = _CLASS_BAR if book.students > 1 else "{desc}"
        bar = tqdm(
            desc="checking",
            total=book.students,
            bar_format=layout,
            miniters=0,
            smoothing=0,
            leave=False,
            disable=None,
        )

        def advance(share: float, words: str) -> None:
            bar.set_description_str(words, refresh=False)
            bar.update(min(share, book.students - bar.n))

        def take(grade: Grade) -> None:
            book.grades += [grade] if grade.marks else []
            book.passed_over |= grade.passed_over
            for text in map(describe, grade.marks) if describe else ():
                bar.write(text)

        try:
            with bar:
                _check_students(roster.students, request, surroundings, scratch, take, advance)
        except KeyboardInterrupt:
            with suppress(OSError):
                write_outputs(request, book)
            raise
        write_outputs(request, book)


def _apply_decisions(request: CheckRequest, students: list[Student]) -> None:
    """Attach the teacher's --decisions to the students, and to each file the function to judge."""
    decisions = read_decisions(request.decisions, students) if request.decisions else {}
    for each in students:
        each.decision = decisions.get(each.name, each.decision)
        if (entry := each.decision.entry) and request.program:
            raise InputError(
                f"--decisions names an entry for {each.name}, but --program runs a whole file; "
                "remove that entry, or leave out --program"
            )
        if only := each.decision.file:
            each.files = [replace(f, wanted=entry * (f.shown == only)) for f in each.files]
        else:
            each.files = [
                replace(f, wanted=entry or f.wanted or request.entry or "") for f in each.files
            ]


def _check_students(
    students: list[Student],
    request: CheckRequest,
    surroundings: Surroundings,
    scratch: Path,
    take: Callable[[Grade], None],
    advance: Callable[[float, str], None],
) -> None:
    """Check the students in parallel, and pass each grade to `take` in the students' order.

    `advance` moves the progress bar: it gets the fraction of a student that has just been done,
    and words on how far that student is.
    """
    waiting = deque((s, Grade(s.name, s.id, s.is_late, s.work, s.decision)) for s in students)
    kept = request.cache and Cache(request.cache, request, surroundings.is_class)
    cache_files = {}
    for student, grade in waiting:
        if kept and not student.is_a_function:
            cache_files[student.name] = kept.file_for(student, surroundings.needed_by(student))
            grade.marks = kept.load(cache_files[student.name], student.files)
            grade.is_from_cache = grade.is_finished = bool(grade.marks)
    to_run = sum(not grade.is_from_cache for _, grade in waiting)
    cores_each = max((request.jobs or cores()) // max(to_run, 1), 1)

    def check(pair: tuple[Student, Grade], workers: Workers, referee: Referee) -> None:
        (student, grade), done = pair, 0.0

        def on_progress(share: float, words: str = "") -> None:
            nonlocal done
            advance(max(share - done, 0), words)
            done = max(share, done)

        if not grade.is_from_cache:
            referee.learn(built_in_command(best()), min_cost)
            referee.learn(built_in_command(quadratic.SOLVER), _second_opinion)
            with surroundings.of(student, workers.cancelled) as place:

                def observe(function: FoundFunction) -> Observations:
                    solver = _for_checking(function.command)
                    with Caller(solver, place.workers, referee, request.timeout) as caller:
                        return Observer(function, caller, request).observe(cores_each, on_progress)

                _check_student(place, grade, partial(_judge, observe, request, place.needed))
            if kept and student.name in cache_files:
                kept.save(cache_files[student.name], student.files, grade.marks)
        _finish(grade, student.files)
        on_progress(1)

    with closing(in_parallel(check, [*waiting], scratch, request.timeout, request.jobs)) as checked:
        try:
            for _ in checked:
                take(waiting.popleft()[1])
        except KeyboardInterrupt:
            for _, grade in waiting:
                take(replace(grade, marks=list(grade.marks)))
            raise


def _judge(
    observe: Callable[[FoundFunction], Observations],
    request: CheckRequest,
    files: list[Path],
    entry: Entry,
) -> Mark:
    """Check one function or program of a student's, and return its verdict with the details.

    Top-level code that seems only to try the solution out is skipped at first. If a failure may be
    due to that, the whole file is run too, and that result counts if it gets further.
    """
    function, written = entry.function, entry.function.as_written
    seen = observe(function)
    if written and (miss := seen.miss) and may_lack_its_set_up(function, miss):
        whole = observe(written)
        if not whole.miss or whole.miss.n > miss.n:
            function, seen = written, whole
        elif _is_confirmed(miss.failure, whole.miss.failure, written.shape):
            function = replace(function, as_written=None, needs="")
    mark = verdict_of(replace(entry, function=function), seen, request.allowed, files)
    return replace(mark, decides=entry.decides, language=function.language)


def _is_confirmed(failure: Failure, as_written: Failure, shape: Shape) -> bool:
    """Whether a student's file also fails when run whole, so skipping code did not cause `failure`.

    `as_written` is the failure of the whole file. A program must fail in the very same way: any
    other failure may come from how we give it n or read its output.
    """
    is_its_fault = as_written.status.is_fault and not isinstance(as_written, CannotRun)
    return as_written == failure or (is_its_fault and shape is not Shape.PROGRAM)


def _for_checking(solver: SolverCommand) -> SolverCommand:
    """Make a solver's command use only its build with bounds checks, and not measure memory."""
    return replace(solver, tasks=solver.tasks - {Task.MEMORY}, timing_words=())


@cache
def _second_opinion(n: int) -> int | None:
    return quadratic.cost(1, n) if n <= LEETCODE_LIMIT else None


def _check_student(place: Place, grade: Grade, judge: Callable[[Entry], Mark]) -> None:
    def add(mark: Mark, file: UserFile, shown: str = "") -> None:
        is_alone = file.is_named and file.path.suffix.lower() in BUILT_IN
        is_broken = mark.verdict is Verdict.UNREADABLE and not mark.blames_machine
        if is_alone and is_broken and _loads_as_text(file, place):
            mark = replace(mark, advice=_AS_TEXT)
        grade.marks.append(replace(mark, file=shown or file.shown, submission=file.submission))

    first = place.files[0]
    try:
        read = read_files(place.files, place.needed, place.workers.scratch)
        entries = entries_of(read)
        for file in flaws_of(read, entries):
            flaw = read[file].flaw + f"; {_USE_A_PROGRAM}" * read[file].needs_a_command
            add(replace(unreadable(flaw), language=read[file].language), file)
        for entry in entries:
            add(judge(entry), entry.file)
        if not grade.marks:
            add(*_without_an_entry(place.files, read))
    except (CancelledError, MemoryError):
        raise
    except Exception as error:  # one odd file must not cost a class its marks
        cause = printable(f"guessbench itself failed: {type(error).__name__}: {error}")
        add(unreadable(cause, blames_machine=True), first, first.top)


def _loads_as_text(file: UserFile, place: Place) -> bool:
    """Whether a source file that cannot be read would load if it were pasted as text."""
    scratch = place.workers.scratch
    pasted = Path(shutil.copyfile(file.path, scratch / "pasted.txt"))
    read = read_files([replace(file, path=pasted)], [], scratch)
    entries = entries_of(read)
    loads = (isinstance(place.workers.load(e.function.command, 0), Ready) for e in entries)
    return bool(entries) and not flaws_of(read, entries) and all(loads)


def _finish(grade: Grade, files: list[UserFile]) -> None:
    for file in files:
        if not any(file.shown == mark.file for mark in grade.marks):
            grade.passed_over[file.shown] = file.skip or "nothing in it is judged"
    grade.is_finished = True


def _without_an_entry(
    files: list[UserFile], read: Mapping[UserFile, Contents]
) -> tuple[Mark, UserFile, str]:
    """Explain why no function or program to judge was found in a student's files.

    Return the verdict, the file that it is about, and a path to show in place of that file's, or
    "".
    """
    code = [file for file, own in read.items() if own.language or own.names]
    if code := [file for file in code if file.wanted] or code:
        names = [name for own in read.values() for name in own.names]
        lacks = f"no {code[0].wanted}" if code[0].wanted else "no function or program"
        why, language = f"It has {lacks} that takes n and gives an answer.", read[code[0]].language
        advice = how_to_settle(names, language)
        return Mark(None, Verdict.UNCLEAR, language=language, why=why, advice=advice), code[0], ""
    last = [file for file in files if file.skip != EARLIER]
    listed = ", ".join(Path(file.shown).name for file in last[:3])
    listed += "; only the last attempt counts" * (last != files)
    cause = f"no code was found in what was handed in ({listed})"
    return unreadable(cause), last[0], last[0].top


def _refuse_overwriting(request: CheckRequest, files: list[UserFile]) -> None:
    read = {file.path.resolve() for file in files if not file.skip}
    for flag, path in (("csv", request.csv), ("xlsx", request.xlsx)):
        if path and (path.suffix.lower() in (*SUFFIXES, ZIP) or path.resolve() in read):
            raise InputError(f"--{flag} {path} could overwrite a solution; end it in .{flag}")
        if path and request.decisions and path.resolve() == request.decisions.resolve():
            raise InputError(f"--{flag} {path} would replace your decisions; name another file")
    if request.csv and request.xlsx and request.csv.resolve() == request.xlsx.resolve():
        raise InputError("--csv and --xlsx name the same file; give each its own")
