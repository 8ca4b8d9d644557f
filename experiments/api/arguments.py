"""Telling apart the kinds of thing that Python may give as a solver."""

import os
from collections.abc import Iterable

from solvers.inputs import InputError
from solvers.registry import Solver, registered


def names_and_solutions(
    solvers: Iterable[object] | str | None,
) -> tuple[list[str] | None, list[object]]:
    if solvers is None:
        return None, []
    if isinstance(solvers, str) and not _is_path(solvers):
        solvers = solvers.split(",")
    names, solutions = [], []
    for each in flattened([solvers]):
        if isinstance(each, Solver) and each in registered():
            names.append(each.name)
        elif isinstance(each, str) and not _is_path(each):
            names.append(each)
        else:
            solutions.append(each)
    return names, solutions


def flattened(things: Iterable[object]) -> list[object]:
    """One thing, several, or a list of them."""
    flat: list[object] = []
    for thing in things:
        flat += thing if isinstance(thing, Iterable) and not isinstance(thing, str) else [thing]
    if not flat:
        raise InputError("there is nothing to try; give a solver, a function or a file")
    return flat


def _is_path(text: str) -> bool:
    return any(mark in text for mark in (".", "/", os.sep))
