"""Convert timings saved by earlier releases, so that no other module needs to know their form.

Today a time is estimated from batches of samples, and every sample has a value in the column
`turn`. Earlier releases also saved samples without one.
"""

from collections import defaultdict
from dataclasses import replace

from experiments.measure.rows import Sample
from experiments.workers.protocol import Status


def with_todays_batches(samples: list[Sample]) -> list[Sample]:
    """Return an older run's samples, with `batch` set only on those that count toward a time.

    A trial call (round 1, with no `turn`) does not count. If that leaves a size with no batch, its
    fastest sample becomes batch 0, since earlier releases took that as the time.
    """
    converted = [replace(s, batch=None) if s.round == 1 and not s.turn else s for s in samples]
    places = defaultdict(list)
    for place, sample in enumerate(converted):
        if sample.status is Status.OK:
            places[sample.solver, sample.n].append(place)
    for own in places.values():
        if all(converted[place].batch is None for place in own):
            fastest = min(own, key=lambda place: converted[place].own_seconds)
            converted[fastest] = replace(converted[fastest], batch=0)
    return converted
