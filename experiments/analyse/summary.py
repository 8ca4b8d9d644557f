"""All samples of a solver at one n, as one row."""

from collections.abc import Iterator, Sequence
from statistics import median

from experiments.analyse.curves import Curves
from experiments.store.rows import Sample, Status, Summary


def summarize(curves: Sequence[Curves], samples: Sequence[Sample]) -> Iterator[Summary]:
    # A failure in any round speaks for that size; otherwise the first round does.
    ranked = sorted(samples, key=lambda s: (s.status is Status.OK, s.round), reverse=True)
    for curve in curves:
        speakers = {sample.n: sample for sample in ranked if sample.solver == curve.solver}
        for n, sample in sorted(speakers.items()):
            seconds = curve.times.get(n, [])
            middle = median(seconds) if seconds else 0.0
            yield Summary(
                solver=curve.solver,
                n=n,
                cost=sample.cost,
                status=sample.status,
                checked_against=sample.checked_against,
                samples=len(seconds),
                seconds_min=min(seconds, default=None),
                seconds_median=middle or None,
                seconds_mad=median(abs(s - middle) for s in seconds) if seconds else None,
            )
