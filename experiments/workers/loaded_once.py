"""Load a slow-loading Python solver once for each range, instead of anew for every call."""

import importlib
from dataclasses import replace
from functools import cache

from experiments.workers.protocol import Failure
from experiments.workers.serve import Guest


def guest(module: str, *arguments: str) -> Guest | Failure:
    """Load a solver with `module.guest(*arguments)`, so that calls on one range reuse one copy.

    This is for a solver whose file is too slow to load anew for every call.
    """
    inner: Guest | Failure = importlib.import_module(module).guest(*arguments)
    return inner if isinstance(inner, Failure) else replace(inner, fresh=cache(inner.fresh))
