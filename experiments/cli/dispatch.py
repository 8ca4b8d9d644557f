"""Parse the command line, import and run the command's module, and return an exit status."""

import importlib
import traceback
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from experiments.cli import BAD_INPUT, FAILED, FINE
from experiments.cli.streams import finish_output, lasting_streams
from experiments.text.display import print_error, printable

T = TypeVar("T")


def dispatch(argv: Sequence[str] | None) -> int:
    with lasting_streams():
        try:
            return _run_command(argv)
        except Exception as error:
            if not (fault := _fault_in_a_solver_file(error)):
                raise
            return _refuse(fault, BAD_INPUT)


def _run_command(argv: Sequence[str] | None) -> int:
    from experiments.cli.parser import build_parser  # these load solvers, which may be broken
    from solvers.inputs import InputError

    try:
        try:
            return _call_handler(build_parser(), argv)
        finally:
            finish_output()
    except InputError as error:
        return _refuse(str(error), BAD_INPUT)
    except OSError as error:
        return _refuse(str(error), FAILED)


def _call_handler(parser: ArgumentParser, argv: Sequence[str] | None) -> int:
    args = parser.parse_args(argv)
    if "handler" not in args:
        parser.print_help()
        return FINE
    module, function = args.handler.split(":")
    status: int = getattr(importlib.import_module(f"{__package__}.{module}"), function)(args)
    return status


def request_of(kind: type[T], args: Namespace) -> T:
    """Build the dataclass `kind`, filling each field from the command-line argument of its name."""
    return kind(**{name: getattr(args, name) for name in kind.__annotations__})


def _refuse(message: str, status: int) -> int:
    print_error(f"guessbench: {printable(message, 1000)}")
    return status


def _fault_in_a_solver_file(error: Exception) -> str:
    """Describe an error that arose in a file of solvers/exact, or return "" for any other.

    People add and edit those files, so they get a one-line message instead of a traceback.
    """
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    cause = str(error)
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
        cause = error.msg
    for filename, line in reversed(places):
        if (path := Path(filename)).parts[-3:-1] == ("solvers", "exact"):
            where = f"solvers/exact/{path.name}, line {line}"
            return f"{where}: {type(error).__name__}: {cause}; fix or remove that file"
    return ""
