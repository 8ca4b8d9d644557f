"""Convert the samples of older result folders, so that nothing else needs to know of them.

Today every sample has a turn, and its time counts for its batch. Earlier releases also saved
samples with no turn.
"""

from collections import defaultdict
from dataclasses import replace

from experiments.measure.rows import Sample
from experiments.workers.protocol import Status


def with_todays_batches(samples: list[Sample]) -> list[Sample]:
    """Convert an older run's samples: those that go into a time get a batch, and no others.

    A trial call, which was round 1 and had no turn, loses its batch. If that leaves a size with no
    batch, its time has always been its fastest sample. That one now forms batch 0.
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
