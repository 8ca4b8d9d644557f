"""guessbench check: judge the solutions that the flags name, and print the verdicts."""

import json
from argparse import Namespace

from experiments.cli import FAILED, FINE, INTERRUPTED
from experiments.cli.dispatch import request_of
from experiments.marking import terminal
from experiments.marking.checking import run_check
from experiments.marking.request import CheckRequest
from experiments.marking.result import Gradebook, Verdict
from experiments.text.display import print_error, printable


def check(args: Namespace) -> int:
    request = request_of(CheckRequest, args)
    book = Gradebook()
    try:
        run_check(request, book, None if args.json else terminal.describe)
        is_fine = book.grades and all(grade.verdict == Verdict.RIGHT for grade in book.grades)
        status = FINE if is_fine else FAILED
    except KeyboardInterrupt:
        print_error("Interrupted. The results so far are kept.")
        status = INTERRUPTED
    except OSError as error:
        print_error(f"guessbench: {printable(str(error))}")
        status = FAILED
    _sum_up(args, book)
    return status


def _sum_up(args: Namespace, book: Gradebook) -> None:
    several = len(book.grades) > 1 or bool(book.assumptions)
    say = print_error if args.json else print
    if args.json:
        print(json.dumps(list(map(vars, book.results)), indent=2))
    elif several:
        print(terminal.table(book), end="\n\n")
    elif book.grades and book.grades[0].ruling:
        print(f"By the teacher: {book.grades[0].verdict}")
    elif len(book.marks) > 1:
        print(f"As a whole: {book.grades[0].verdict}")
    if args.list_skipped and book.passed_over:
        say(terminal.passed_over(book) + "\n")
    needs_a_word = any(g.needs_confirming or g.deciding.blames_machine for g in book.grades)
    if several or needs_a_word:
        say(terminal.summary(book, several))
