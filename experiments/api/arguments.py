"""Sort out what a caller of the Python API gives as solvers: names, files, functions or dicts."""

import os
from collections.abc import Iterable, Mapping

from experiments.benchmark.variants import errors_about, variant_of
from solvers.inputs import InputError
from solvers.registry import Solver, get, registered


def names_and_solutions(
    solvers: Iterable[object] | str | None,
) -> tuple[list[str] | None, list[object]]:
    """Split `solvers` into the names of built-in solvers and the user's own solutions.

    The names are None if `solvers` is None, which stands for the default ones.
    """
    if solvers is None:
        return None, []
    if isinstance(solvers, str) and not _is_path(solvers):
        solvers = solvers.split(",")
    names, solutions = list[str](), list[object]()
    for each in flattened([[solvers] if isinstance(solvers, Mapping) else solvers]):
        if isinstance(each, Mapping):
            for label in flattened([each]):
                built_in = _built_in(label, each[label])
                if built_in and built_in.name == label:
                    names.append(built_in.name)
                else:  # under another label, a built-in solver is taken as a file
                    source = registered()[built_in] if built_in else each[label]
                    solutions.append(variant_of(label, source))
        elif isinstance(each, Solver) and each in registered():
            names.append(each.name)
        elif isinstance(each, str) and not _is_path(each):
            names.append(each)
        else:
            solutions.append(each)
    return names, solutions


def _built_in(label: object, given: object) -> Solver | None:
    if isinstance(given, str) and not _is_path(given):
        with errors_about(label):
            return get(given)
    return given if isinstance(given, Solver) and given in registered() else None


def flattened(things: Iterable[object]) -> list[object]:
    """Flatten arguments that may be lists into one list. Raise InputError if it is empty."""
    flat: list[object] = []
    for thing in things:
        flat += thing if isinstance(thing, Iterable) and not isinstance(thing, str) else [thing]
    if not flat:
        raise InputError("there is nothing to try; give a solver, a function or a file")
    return flat


def _is_path(text: str) -> bool:
    return any(mark in text for mark in (".", "/", os.sep))
