"""A strategy as a tree that is small enough to show, and that tree as text, JSON or DOT."""

import json
from collections.abc import Iterator
from enum import StrEnum

from experiments.planning import wording
from solvers.formatting import format_amount, format_exact
from solvers.puzzle import Amount
from solvers.strategies import EXACT_UP_TO, Strategy


class Form(StrEnum):
    TEXT = "text"
    DOT = "dot"
    JSON = "json"
    PICTURE = "picture"


# The most candidates whose tree is shown whole. A larger tree is cut at CUT_DEPTH.
WHOLE_UP_TO = {Form.TEXT: 200, Form.DOT: 200, Form.JSON: EXACT_UP_TO, Form.PICTURE: 40}
CUT_DEPTH = 5
DEEPEST = 200  # steep prices make long chains, and few programs read JSON that is nested deeper


class Tree:
    """The top levels of a strategy's tree, as many as fit in text, JSON, DOT or a picture.

    Each node is a `Strategy`.
    """

    def __init__(self, root: Strategy, form: Form) -> None:
        self.root, self.puzzle, self._deepest = root, root.puzzle, _depth_shown(root, form)
        self.depths = dict(self._walk(root, 1))  # of each node, from the lowest guess up
        self.cut_depth = self._deepest if any(map(self.is_cut, self.depths)) else None

    def is_cut(self, node: Strategy) -> bool:
        return self.depths[node] == self._deepest and not node.is_last

    def is_costliest(self, node: Strategy) -> bool:
        return node.lo <= self.root.worst_secret <= node.hi

    def sides(self, node: Strategy) -> list[tuple[str, Strategy]]:
        """Return the node's children that are shown, each with the answer that leads to it."""
        both = zip(wording.answers(self.puzzle), (node.lower, node.higher), strict=True)
        return [(answer, side) for answer, side in both if side and not self.is_cut(node)]

    def price(self, node: Strategy) -> str:
        """Describe the price of the node's guess: "costs 7", or "free" for an unpaid last one."""
        rules = self.puzzle.rules
        is_free = node.is_last and (rules.pass_fail or not rules.pay_last)
        return "free" if is_free else f"costs {format_amount(self.puzzle.price(node.guess))}"

    @property
    def caption(self) -> str:
        """The costliest game in a sentence, and where the tree was cut if it was."""
        game = self.root.game(secret := self.root.worst_secret)
        listed = ", ".join(map(str, game.guesses))
        noun = "probes" if self.puzzle.rules.pass_fail else "guesses"
        route = f"{noun} {listed}" if 0 < len(listed) <= 60 else f"{len(game.guesses)} {noun}"
        text = f"Costliest game: secret {secret}, {route}; it costs {format_amount(game.cost)}."
        return f"{text} The tree is cut at depth {self.cut_depth}." if self.cut_depth else text

    def _walk(self, node: Strategy, depth: int) -> Iterator[tuple[Strategy, int]]:
        if depth < self._deepest and node.lower:
            yield from self._walk(node.lower, depth + 1)
        yield node, depth
        if depth < self._deepest and node.higher:
            yield from self._walk(node.higher, depth + 1)


def _depth_shown(strategy: Strategy, form: Form) -> int:
    """Return how many levels of the tree there is room for."""
    digits = len(str(strategy.hi))
    if form is Form.PICTURE and digits > 3:  # the boxes are wide, so fewer fit side by side
        return CUT_DEPTH - 1 if digits <= 9 else CUT_DEPTH - 2
    # Boxes for each candidate.
    boxes = 2 if form is Form.PICTURE and strategy.puzzle.rules.pass_fail else 1
    if boxes * (strategy.hi - strategy.lo) < WHOLE_UP_TO[form]:
        return DEEPEST
    return CUT_DEPTH


def as_text(tree: Tree) -> str:
    puzzle = tree.puzzle

    def lines(node: Strategy, head: str, indent: str) -> Iterator[str]:
        is_found = node.is_last and puzzle.rules.pass_fail
        verb = "it is" if is_found else wording.verb(puzzle)
        text = f"{verb} {wording.candidate(puzzle, node.guess)}"
        text += "" if node.is_last else f" in {node.lo}..{node.hi}"
        text += f", {tree.price(node)}" if puzzle.prices and not is_found else ""
        yield head + text + " *" * tree.is_costliest(node) + " ..." * tree.is_cut(node)
        for answer, side in tree.sides(node):
            last = side is (node.higher or node.lower)
            branch, stem = ("`-- ", "    ") if last else ("|-- ", "|   ")
            yield from lines(side, f"{indent}{branch}{answer}: ", indent + stem)

    asks = [f"Each probe asks: {wording.question('it')}", ""] * puzzle.rules.pass_fail
    return "\n".join([*asks, *lines(tree.root, "", ""), "", f"* {tree.caption}"])


def as_json(tree: Tree) -> str:
    puzzle = tree.puzzle

    def content(node: Strategy) -> dict[str, object]:
        own: dict[str, object] = {"lo": node.lo, "hi": node.hi, "guess": node.guess}
        own |= {"label": puzzle.label(node.guess)} if puzzle.labels else {}
        own |= {"price": json_amount(puzzle.price(node.guess))} if puzzle.prices else {}
        if tree.is_cut(node):  # null would claim that a side is empty
            return own | {"cut": True}
        return own | {
            "lower": node.lower and content(node.lower),
            "higher": node.higher and content(node.higher),
        }

    return json.dumps(content(tree.root))


def json_amount(amount: Amount) -> int | str:
    """Return a whole amount as an int, and any other as text, which JSON keeps exact."""
    return int(amount) if amount.denominator == 1 else format_exact(amount)


def as_dot(tree: Tree) -> str:
    puzzle = tree.puzzle

    def name(node: Strategy) -> str:
        """Return a node's id in the DOT graph.

        Under pass/fail a candidate can have two nodes: one that probes it, and one that finds it.
        """
        return f"found{node.lo}" if node.is_last and puzzle.rules.pass_fail else str(node.guess)

    def marked(node: Strategy) -> str:
        return ', color="#D55E00", penwidth=3' if tree.is_costliest(node) else ""

    lines = [
        f"label={_dot_text([tree.caption])};",
        "ordering=out;",
        "node [shape=box, style=rounded];",
    ]
    for node in tree.depths:
        texts = [wording.candidate(puzzle, node.guess)]
        texts += [] if node.is_last else [f"{node.lo}..{node.hi}"]
        texts += [] if puzzle.is_standard else [tree.price(node)]
        cut = ', style="rounded,dashed"' if tree.is_cut(node) else ""
        lines.append(f"{name(node)} [label={_dot_text(texts)}{marked(node)}{cut}];")
        lines += [
            f'{name(node)} -> {name(side)} [label="{answer}"{marked(side)}];'
            for answer, side in tree.sides(node)
        ]
    return "\n  ".join(["digraph strategy {", *lines]) + "\n}"


def _dot_text(lines: list[str]) -> str:
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join(line.translate(escapes) for line in lines) + '"'
