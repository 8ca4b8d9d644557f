"""Explain why each solver of a run was not timed at larger sizes."""

from collections import defaultdict

from experiments.benchmark.analyse.results import FAILED, Results
from experiments.text.display import listed
from experiments.workers.protocol import Status
from solvers.formatting import format_count


def why_stopped(results: Results, solver: str) -> str:
    """Say in one line at which n a solver's timing ended, and why.

    The line lists any sizes that the user asked for and that were skipped.
    """
    history, named = results.histories[solver], results.manifest.settings.sizes
    skipped = _skipped(results, solver)
    if stop := history.stop if named else results.stop_of(solver):
        cure = "; a larger --timeout may get further" * (stop.status is Status.TIMEOUT)
        sizes = [n for own in skipped.values() for n in own]
        lost = f", so it was not timed at n = {_sizes(sizes)}" if named and sizes else ""
        failed = "was wrong" if stop.status is Status.WRONG else FAILED[stop.status]
        return f"{solver} {failed} at n = {format_count(stop.n)}{lost}{cure}."
    if skipped and named:
        parts = (f"at n = {_sizes(sizes)}: {why}" for why, sizes in skipped.items())
        return f"{solver} was not timed {'. Nor '.join(parts)}."
    if skipped:
        why, (n, *_) = next(iter(skipped.items()))
        return f"{solver} stopped before n = {format_count(n)}: {why}."
    if not results.manifest.ended:
        return f"{solver} has not finished."
    return f"{solver} reached the last size, n = {format_count(max(history.samples, default=0))}."


def skipped_named_sizes(results: Results) -> list[str]:
    """Return an explanation for each solver that was not timed at every size the user asked for."""
    names = results.histories if results.manifest.settings.sizes else ()
    return [why_stopped(results, name) for name in names if _skipped(results, name)]


def _skipped(results: Results, solver: str) -> dict[str, list[int]]:
    """Group the sizes that a solver skipped by their reason, from the smallest up."""
    sizes = defaultdict(list)
    for n, (first, *_) in sorted(results.histories[solver].samples.items()):
        if first.status is Status.SKIPPED:
            sizes[first.detail].append(n)
    return sizes


def _sizes(sizes: list[int]) -> str:
    shown = list(map(format_count, sorted(sizes)))
    return listed(shown) if len(shown) < 5 else f"{shown[0]} to {shown[-1]}"
