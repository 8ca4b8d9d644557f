"""Checking students' files on several cores: from each to its solvers, and on to verdicts."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from experiments.marking.request import CheckRequest, parse_program
from experiments.marking.result import Grade, Gradebook, Mark, unreadable
from experiments.marking.spreadsheet import is_output, write_outputs
from experiments.marking.surroundings import Surroundings
from experiments.marking.trial import Trial
from experiments.measure.parallel import in_parallel
from experiments.measure.referee import Referee
from experiments.solutions.archives import ZIP
from experiments.solutions.choosing.attempts import attempts_of
from experiments.solutions.choosing.caller import Caller
from experiments.solutions.choosing.choice import Choice
from experiments.solutions.discovery import SUFFIXES
from experiments.solutions.files import EARLIER, UserFile
from experiments.solutions.found import MachineError
from experiments.solutions.students import Student, find_students, run_by
from experiments.text.display import printable
from experiments.text.progress import tqdm
from experiments.workers.pool import Workers
from experiments.workers.processes import scratch_folder
from experiments.workers.worker import CancelledError
from solvers.inputs import InputError


def run_check(
    request: CheckRequest, book: Gradebook, describe: Callable[[Mark], str] | None
) -> None:
    """Fill in the book, and print each mark if told how. Ctrl-C keeps those so far."""
    with scratch_folder() as scratch:
        roster = find_students(request.targets, scratch, partial(is_output, request))
        if request.program is not None:
            run_by(parse_program(request.program), roster.students)
        _refuse_overwriting(request, [file for each in roster.students for file in each.files])
        surroundings = Surroundings(roster.students, request, scratch)
        book.assumptions, book.passed_over = roster.assumptions, roster.passed_over
        bar = tqdm(total=len(roster.students), desc="checking", leave=False, disable=None)

        def take(grade: Grade) -> None:
            book.grades += [grade] if grade.marks else []
            book.passed_over |= grade.passed_over
            for text in map(describe, grade.marks) if describe else ():
                bar.write(text)
            bar.update()

        try:
            with bar:
                _check_students(roster.students, request, surroundings, scratch, take)
        except KeyboardInterrupt:
            with suppress(OSError):
                write_outputs(request, book)
            raise
        write_outputs(request, book)


def _check_students(
    students: list[Student],
    request: CheckRequest,
    surroundings: Surroundings,
    scratch: Path,
    take: Callable[[Grade], None],
) -> None:
    """Hand over each grade, in the students' order however many jobs there are."""
    waiting = deque((student, Grade(student.name)) for student in students)

    def check(pair: tuple[Student, Grade], workers: Workers, referee: Referee) -> None:
        stops_if_steep = request.allowed is not None
        with surroundings.of(pair[0], workers.cancelled) as (student, own):
            caller = Caller(own, referee, request.timeout, request.max_n, stops_if_steep)
            _check_student(student, pair[1], request, caller)

    with closing(in_parallel(check, [*waiting], scratch, request.timeout, request.jobs)) as checked:
        try:
            for _ in checked:
                take(waiting.popleft()[1])
        except KeyboardInterrupt:
            for _, grade in waiting:
                take(replace(grade, marks=list(grade.marks)))
            raise


def _check_student(student: Student, grade: Grade, request: CheckRequest, caller: Caller) -> None:
    def add(mark: Mark, file: UserFile, shown: str) -> None:
        grade.marks.append(
            replace(mark, file=shown, submission=file.submission, student=student.name)
        )

    first = student.files[0]
    try:
        attempts = attempts_of(student, caller)
        grade.passed_over = {file.shown: why for file, why in attempts.passed_over.items()}
        for file, choice in attempts.choices.items():
            for mark in _marks_of(choice, request, caller):
                add(mark, file, file.shown)
    except (CancelledError, MemoryError):
        raise
    except Exception as error:  # one odd file must not cost a class its marks
        cause = printable(f"guessbench itself failed: {type(error).__name__}: {error}")
        add(unreadable(cause, blames_machine=True), first, first.top)
    if not grade.marks and not student.is_helper:
        last = [file for file in student.files if file.skip != EARLIER]
        names = ", ".join(Path(file.shown).name for file in last[:3])
        names += "; only the last attempt counts" * (last != student.files)
        cause = f"no solution was found among what was handed in ({names}); it takes source code"
        add(unreadable(cause), first, first.top)
        grade.passed_over.pop(first.top, None)
    grade.is_finished = True


def _marks_of(choice: Choice, request: CheckRequest, caller: Caller) -> Iterator[Mark]:
    if choice.error:
        is_machine = isinstance(choice.error, MachineError)
        mark = unreadable(printable(str(choice.error), 600), blames_machine=is_machine)
        yield replace(mark, language=choice.language)
    last = {(solver.language, solver.entry): solver for solver in choice.solvers}
    for solver, notes in choice.solvers.items():
        mark = Trial(solver, request, caller).run()
        caller.stop_all()
        is_replaced = last[solver.language, solver.entry] is not solver
        said = mark.notes + notes + ["a later definition replaces this one"] * is_replaced
        yield replace(
            mark, language=solver.language, notes=list(dict.fromkeys(said)), is_replaced=is_replaced
        )


def _refuse_overwriting(request: CheckRequest, files: list[UserFile]) -> None:
    read = {file.path.resolve() for file in files if not file.skip}
    for flag, path in (("csv", request.csv), ("xlsx", request.xlsx)):
        if path and (path.suffix.lower() in (*SUFFIXES, ZIP) or path.resolve() in read):
            raise InputError(f"--{flag} {path} could overwrite a solution; end it in .{flag}")
    if request.csv and request.xlsx and request.csv.resolve() == request.xlsx.resolve():
        raise InputError("--csv and --xlsx name the same file; give each its own")
