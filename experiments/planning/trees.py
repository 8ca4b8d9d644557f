"""A strategy as a tree that is small enough to show, and that tree as text, JSON or DOT."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from experiments.planning import wording
from solvers.formatting import format_amount, format_exact
from solvers.puzzle import Amount, Puzzle
from solvers.strategies import EXACT_UP_TO, Game, Strategy


class Form(StrEnum):
    TEXT = "text"
    DOT = "dot"
    JSON = "json"
    PICTURE = "picture"


WHOLE_UP_TO = {Form.TEXT: 200, Form.DOT: 200, Form.JSON: EXACT_UP_TO, Form.PICTURE: 40}  # numbers
CUT_DEPTH = 5
DEEPEST = 200  # steep prices make long chains, and few programs read JSON that is nested deeper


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
    def is_last(self) -> bool:
        return self.lo == self.hi

    def walk(self, depth: int = 0) -> Iterator[tuple[Node, int]]:
        """Every node and its depth, from the lowest guess to the highest."""
        if self.lower:
            yield from self.lower.walk(depth + 1)
        yield self, depth
        if self.higher:
            yield from self.higher.walk(depth + 1)


@dataclass(frozen=True)
class Tree:
    """All that is shown of a strategy, worked out beforehand."""

    root: Node
    puzzle: Puzzle
    cost: Amount
    worst_secret: int
    costliest: Game

    def sides(self, node: Node) -> list[tuple[str, Node]]:
        """Each with the answer that leads to it."""
        both = zip(wording.answers(self.puzzle), (node.lower, node.higher), strict=True)
        return [(answer, side) for answer, side in both if side]

    def price(self, node: Node) -> str:
        """What the guess costs if it is paid. Naming the last candidate may be free."""
        rules = self.puzzle.rules
        is_free = node.is_last and (rules.pass_fail or not rules.pay_last)
        return "free" if is_free else f"costs {format_amount(self.puzzle.price(node.guess))}"

    @property
    def cut_depth(self) -> int | None:
        return next((depth + 1 for node, depth in self.root.walk() if node.cut), None)

    @property
    def caption(self) -> str:
        """The costliest game in a sentence, and where the tree was cut if it was."""
        guesses = self.costliest.guesses
        listed = ", ".join(map(str, guesses))
        noun = "probes" if self.puzzle.rules.pass_fail else "guesses"
        route = f"{noun} {listed}" if 0 < len(listed) <= 60 else f"{len(guesses)} {noun}"
        cost = format_amount(self.costliest.cost)
        text = f"Costliest game: secret {self.worst_secret}, {route}; it costs {cost}."
        return f"{text} The tree is cut at depth {self.cut_depth}." if self.cut_depth else text


def build_tree(strategy: Strategy, form: Form) -> Tree:
    secret, deepest = strategy.worst_secret, _depth_shown(strategy, form)

    def visit(at: Strategy, depth: int) -> Node:
        cut = depth == deepest and at.lo < at.hi
        sides = () if cut else (at.lower, at.higher)
        below = (visit(side, depth + 1) if side else None for side in sides)
        return Node(at.lo, at.hi, at.guess, at.lo <= secret <= at.hi, cut, *below)

    return Tree(visit(strategy, 1), strategy.puzzle, strategy.cost, secret, strategy.game(secret))


def _depth_shown(strategy: Strategy, form: Form) -> int:
    """How many guesses of each game there is room for."""
    digits = len(str(strategy.hi))
    if form is Form.PICTURE and digits > 3:  # the boxes are wide, so fewer fit side by side
        return CUT_DEPTH - 1 if digits <= 9 else CUT_DEPTH - 2
    boxes = 2 if form is Form.PICTURE and strategy.puzzle.rules.pass_fail else 1  # for a number
    if boxes * (strategy.hi - strategy.lo) < WHOLE_UP_TO[form]:
        return DEEPEST
    return CUT_DEPTH


def as_text(tree: Tree) -> str:
    puzzle = tree.puzzle

    def lines(node: Node, head: str, indent: str) -> Iterator[str]:
        is_found = node.is_last and puzzle.rules.pass_fail
        verb = "it is" if is_found else wording.verb(puzzle)
        text = f"{verb} {wording.candidate(puzzle, node.guess)}"
        text += "" if node.is_last else f" in {node.lo}..{node.hi}"
        text += f", {tree.price(node)}" if puzzle.prices and not is_found else ""
        yield head + text + (" *" if node.costliest else "") + (" ..." if node.cut else "")
        for answer, side in tree.sides(node):
            last = side is (node.higher or node.lower)
            branch, stem = ("`-- ", "    ") if last else ("|-- ", "|   ")
            yield from lines(side, f"{indent}{branch}{answer}: ", indent + stem)

    asks = [f"Each probe asks: {wording.question('it')}", ""] * puzzle.rules.pass_fail
    return "\n".join([*asks, *lines(tree.root, "", ""), "", f"* {tree.caption}"])


def as_json(tree: Tree) -> str:
    puzzle = tree.puzzle

    def content(node: Node) -> dict[str, object]:
        own: dict[str, object] = {"lo": node.lo, "hi": node.hi, "guess": node.guess}
        own |= {"label": puzzle.label(node.guess)} if puzzle.labels else {}
        own |= {"price": json_amount(puzzle.price(node.guess))} if puzzle.prices else {}
        if node.cut:  # null would claim that a side is empty
            return own | {"cut": True}
        return own | {
            "lower": node.lower and content(node.lower),
            "higher": node.higher and content(node.higher),
        }

    return json.dumps(content(tree.root))


def json_amount(amount: Amount) -> int | str:
    """What is not whole becomes text, since a JSON number would be read as a float."""
    return int(amount) if amount.denominator == 1 else format_exact(amount)


def as_dot(tree: Tree) -> str:
    puzzle = tree.puzzle

    def name(node: Node) -> str:
        """Under pass/fail a candidate may be probed in one node, and found in another."""
        return f"found{node.lo}" if node.is_last and puzzle.rules.pass_fail else str(node.guess)

    def marked(node: Node) -> str:
        return ', color="#D55E00", penwidth=3' if node.costliest else ""

    lines = [
        f"label={_dot_text([tree.caption])};",
        "ordering=out;",
        "node [shape=box, style=rounded];",
    ]
    for node, _ in tree.root.walk():
        texts = [wording.candidate(puzzle, node.guess)]
        texts += [] if node.is_last else [f"{node.lo}..{node.hi}"]
        texts += [] if puzzle.is_standard else [tree.price(node)]
        cut = ', style="rounded,dashed"' if node.cut else ""
        lines.append(f"{name(node)} [label={_dot_text(texts)}{marked(node)}{cut}];")
        lines += [
            f'{name(node)} -> {name(side)} [label="{answer}"{marked(side)}];'
            for answer, side in tree.sides(node)
        ]
    return "\n  ".join(["digraph strategy {", *lines]) + "\n}"


def _dot_text(lines: list[str]) -> str:
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join(line.translate(escapes) for line in lines) + '"'
