"""A guest of a `host` whose file is slow to load, and so is loaded only once for each range."""

import importlib
from dataclasses import replace
from functools import cache

from experiments.workers.protocol import Failure
from experiments.workers.serve import Guest


def guest(module: str, *arguments: str) -> Guest | Failure:
    """Load a solver whose file is slow to load, so that its calls reuse what was loaded."""
    inner: Guest | Failure = importlib.import_module(module).guest(*arguments)
    return inner if isinstance(inner, Failure) else replace(inner, fresh=cache(inner.fresh))
