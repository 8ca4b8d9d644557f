"""A strategy as a tree of bounded depth, and that tree as text, JSON or DOT."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass

from solvers.strategies import Strategy


@dataclass(frozen=True)
class Node:
    lo: int
    hi: int
    guess: int
    costliest: bool  # whether the costliest game passes through it
    cut: bool  # whether it has sides that are not shown
    lower: Node | None = None
    higher: Node | None = None

    @property
    def sides(self) -> list[tuple[str, Node]]:
        return [(name, s) for name, s in (("lower", self.lower), ("higher", self.higher)) if s]

    def walk(self, depth: int = 0) -> Iterator[tuple[Node, int]]:
        """Every node and its depth, from the lowest guess to the highest."""
        if self.lower:
            yield from self.lower.walk(depth + 1)
        yield self, depth
        if self.higher:
            yield from self.higher.walk(depth + 1)


def unfold(strategy: Strategy, levels: int | None) -> Node:
    """The first `levels` guesses of every game, or all of them."""
    secret = strategy.worst_secret

    def visit(at: Strategy, level: int) -> Node:
        cut = level == levels and at.lo < at.hi
        sides = () if cut else (at.lower, at.higher)
        below = (visit(side, level + 1) if side else None for side in sides)
        return Node(at.lo, at.hi, at.guess, at.lo <= secret <= at.hi, cut, *below)

    return visit(strategy, 1)


def as_text(root: Node) -> str:
    def lines(node: Node, head: str, indent: str) -> Iterator[str]:
        within = f" in {node.lo}..{node.hi}" * (node.lo < node.hi)
        yield f"{head}guess {node.guess}{within}{' *' * node.costliest}{' ...' * node.cut}"
        for answer, side in node.sides:
            last = side is node.sides[-1][1]
            branch, stem = ("`-- ", "    ") if last else ("|-- ", "|   ")
            yield from lines(side, f"{indent}{branch}{answer}: ", indent + stem)

    return "\n".join(lines(root, "", ""))


def as_json(root: Node) -> str:
    def content(node: Node) -> dict[str, object]:
        own = {"lo": node.lo, "hi": node.hi, "guess": node.guess}
        if node.cut:  # null would claim that a side is empty
            return own | {"cut": True}
        lower, higher = (side and content(side) for side in (node.lower, node.higher))
        return own | {"lower": lower, "higher": higher}

    return json.dumps(content(root))


def as_dot(root: Node, caption: str) -> str:
    marked = ', color="#D55E00", penwidth=3'
    lines = [f"label={json.dumps(caption)};", "ordering=out;", "node [shape=box, style=rounded];"]
    for node, _ in root.walk():
        label = f"{node.guess}" + f"\\n{node.lo}..{node.hi}" * (node.lo < node.hi)
        cut = ', style="rounded,dashed"' * node.cut
        lines.append(f'{node.guess} [label="{label}"{marked * node.costliest}{cut}];')
        lines += [
            f'{node.guess} -> {side.guess} [label="{answer}"{marked * side.costliest}];'
            for answer, side in node.sides
        ]
    return "\n  ".join(["digraph strategy {", *lines]) + "\n}"


def caption(strategy: Strategy, root: Node) -> str:
    """The costliest game in a sentence, and where the tree was cut if it was."""
    game = strategy.game(strategy.worst_secret)
    route = f"{len(game.guesses)} guesses"
    if len(listed := ", ".join(map(str, game.guesses))) <= 60:
        route = f"guesses {listed}"
    text = f"Costliest game: secret {strategy.worst_secret}, {route}; it costs {game.cost}."
    cut_at = [depth + 1 for node, depth in root.walk() if node.cut]
    return text + (f" The tree is cut at depth {cut_at[0]}." if cut_at else "")
