"""The order of counts that have no noise: 1, log n, n^p or n^p log n.

Divide the counts at n = 8, 16, 32, … by n^p, and see how much the quotient gains with each
doubling. For p = 2:

    counts            quotient         its gains
    n^2 + 9n          1 + 9/n          halve
    n^2 log n         log n            hold steady
    n^2.5             √n               grow by 1.41
    n^3 + 100 n^2     n + 100          double

Lower terms drop out of the gains, so this tells orders apart long before their slopes settle.
"""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

HIGHEST_POWER = 8
SMALLEST = 6  # below this n, special cases outweigh any order
FEWEST_DOUBLINGS = 4  # four sizes give three gains, and so two ratios of gains


@dataclass(frozen=True)
class Order:
    """The order of growth n^power, n^power log n, or with a base above 1, base^n."""

    power: int = 0
    has_log: bool = False
    base: int = 1

    def __gt__(self, other: "Order") -> bool:
        return (self.base, self.power, self.has_log) > (other.base, other.power, other.has_log)

    def __str__(self) -> str:
        if self.base > 1:
            return f"{self.base}^n"
        power = {0: "", 1: "n"}.get(self.power, f"n^{self.power}")
        return f"{power} log n".strip() if self.has_log else power or "1"

    def at(self, n: int) -> float:
        return float(self.base**n * n**self.power) * (math.log2(max(n, 2)) if self.has_log else 1)


CONSTANT = Order()


@dataclass(frozen=True)
class Gains:
    """How a series changed over its last three doublings of n.

    A *gain* is what one doubling adds: value(2n) - value(n).
    """

    top: int  # the last size
    share: float  # the last gain, as a share of the last value
    ratios: tuple[float, float]  # of the second gain to the first, and of the third to the second

    @property
    def grow(self) -> bool:
        return self.share > 0.1 and min(self.ratios) > 1.4

    @property
    def double(self) -> bool:
        earlier, later = self.ratios
        return self.share > 0.1 and 1.6 < earlier < 2.65 and 1.8 < later < 2.25

    @property
    def hold_steady(self) -> bool:
        """Whether each doubling of n adds about the same amount, as it does to log n.

        The test is strict enough to reject log² n, whose gains grow by about 1/k at n = 2^k, and
        log log n, whose gains shrink by as much.
        """
        each_is_near = all(0.8 < ratio < 1.25 for ratio in self.ratios)
        drift = abs(abs(math.prod(self.ratios)) ** 0.5 - 1) * math.log2(self.top)
        return self.share > 0.005 and each_is_near and drift < 0.55

    @property
    def die_away(self) -> bool:
        """Whether what each doubling of n adds is shrinking quickly, or too small to be a trend."""
        is_trend = self.share > 0.005 and all(ratio > 0.7 for ratio in self.ratios)
        is_small = abs(self.share) < 0.02 and (self.share < 0 or self.ratios[1] < 1.25)
        return abs(self.ratios[1]) < 0.7 or (is_small and not is_trend)


def parse_order(text: str) -> Order | None:
    """Parse an order of growth such as "n^2 log n", however spaced. Return None for other text."""
    match = re.fullmatch(r"1|(n(?:\^(\d\d?))?)?(logn)?", "".join(text.lower().split()))
    if not match or not match[0]:
        return None
    return Order(int(match[2] or 1) if match[1] else 0, has_log=bool(match[3]))


def doublings(series: Mapping[int, float]) -> list[int]:
    """Return sizes from `series` in which each is twice the one before, such as [8, 16, 32, 64].

    Of the chains with at least FEWEST_DOUBLINGS sizes, this is the one that ends highest. If there
    is none, it is the longest.
    """
    longest: list[int] = []
    for top in sorted(series, reverse=True):
        chain = [top]
        while chain[0] % 2 == 0 and (half := chain[0] // 2) in series and half >= SMALLEST:
            chain.insert(0, half)
        if len(chain) >= FEWEST_DOUBLINGS:
            return chain
        longest = max(longest, chain, key=len)
    return longest


def gains_of(series: Mapping[int, float], power: int = 0) -> Gains | None:
    """Return how series / n^power changed over its last three doublings of n.

    Return None if the series has too few sizes.
    """
    if len(sizes := doublings(series)) < FEWEST_DOUBLINGS:
        return None
    quotients = [series[n] / n**power for n in sizes[-FEWEST_DOUBLINGS:]]
    gains = [after - before for before, after in pairwise(quotients)]
    earlier, later = (_ratio(after, before) for before, after in pairwise(gains))
    return Gains(sizes[-1], gains[-1] / quotients[-1], (earlier, later))


def order_of(counts: Mapping[int, float]) -> Order | None:
    if len(doublings(counts)) < FEWEST_DOUBLINGS:
        return None
    if len({count for n, count in counts.items() if n >= 16}) == 1:
        return CONSTANT
    for power in reversed(range(HIGHEST_POWER + 1)):
        own, below = gains_of(counts, power), gains_of(counts, power - 1)
        assert own
        assert below
        if own.hold_steady:
            return Order(power, has_log=True)
        if power > 0 and below.double and own.die_away:
            return Order(power)
    return None


def measured_power(counts: Mapping[int, float], order: Order) -> float:
    """Return the exponent that the counts really show, such as 2.99 for the order n^3.

    `order` must have no log factor.
    """
    gains = gains_of(counts, order.power - 1)
    assert gains
    return order.power - 1 + math.log2(gains.ratios[1])


def _ratio(after: float, before: float) -> float:
    return after / before if before else math.inf if after else 0.0
