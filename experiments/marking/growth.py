"""The growth of a solution, and whether it is more than was required."""

from collections import deque
from itertools import chain

from experiments.measure.caller import Caller
from experiments.measure.growth import name_growth
from experiments.measure.ladder import climb, count_rung
from experiments.measure.order import Order
from experiments.measure.rows import Basis, Family, Growth


def growth_up_to(limit: int, top: int, caller: Caller) -> Growth:
    """Count a solution's steps at growing sizes up to `limit`, and return how they grow.

    The work is also counted at `top`, the largest n whose answer is checked.
    """
    # The counts go into the caller's history. If the count at `top` is cut off at its limit of
    # steps, the second climb bisects toward it.
    deque(chain(climb(caller, limit), count_rung(caller, top), climb(caller, limit)), maxlen=0)
    return name_growth(caller.history)


def exceeds(growth: Growth | None, allowed: Order | Family) -> bool | None:
    """Whether the growth is faster than `allowed`, or None if the counts cannot tell."""
    if not growth or growth.family is Family.UNKNOWN:
        return None
    if growth.family is Family.EXPONENTIAL or isinstance(allowed, Family):
        return growth.family is Family.EXPONENTIAL
    if growth.order:
        return growth.order > allowed
    gap = (growth.rate or 0) - allowed.power
    return None if growth.basis is Basis.TIME or abs(gap) < 0.45 else gap > 0
