"""The growth of a solution, and whether it is more than was required."""

from collections import deque
from itertools import chain

from experiments.measure.caller import Caller
from experiments.measure.growth import name_growth
from experiments.measure.ladder import climb, count_rung
from experiments.measure.order import Order, parse_order
from experiments.measure.rows import Basis, Family, Growth


def growth_up_to(limit: int, top: int, caller: Caller) -> Growth:
    """Climb the ladder as far as `limit`. `top`, the largest n that is asked, is a rung too."""
    # The history keeps the rows. If `top` is broken off, the second climb bisects toward it.
    deque(chain(climb(caller, limit), count_rung(caller, top), climb(caller, limit)), maxlen=0)
    return name_growth(caller.history)


def exceeds(growth: Growth | None, allowed: Order | Family) -> bool | None:
    """Whether it grows faster than is allowed. None if the counts cannot tell."""
    if not growth or growth.family is Family.UNKNOWN:
        return None
    if growth.family is Family.EXPONENTIAL or isinstance(allowed, Family):
        return growth.family is Family.EXPONENTIAL
    if order := parse_order(growth.order):
        return order > allowed
    gap = (growth.rate or 0) - allowed.power
    return None if growth.basis is Basis.TIME or abs(gap) < 0.45 else gap > 0
