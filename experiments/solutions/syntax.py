"""Syntax trees from tree-sitter, and edits to the text that they stand for."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Self

from tree_sitter import Language, Node, Parser


@dataclass(frozen=True)
class Edit:
    start: int  # in bytes of UTF-8
    end: int
    text: str
    closes: bool = False

    @classmethod
    def of(cls, node: Node, text: str) -> Self:
        return cls(node.start_byte, node.end_byte, text)

    @classmethod
    def before(cls, node: Node, text: str) -> Self:
        return cls(node.start_byte, node.start_byte, text)

    @classmethod
    def after(cls, node: Node, text: str) -> Self:
        return cls(node.end_byte, node.end_byte, text, closes=True)


def parse(text: str, grammar: Callable[[], object]) -> Node:
    return Parser(Language(grammar())).parse(text.encode()).root_node


def walk(node: Node) -> Iterator[Node]:
    """Yield a node and all its descendants, in the order of the text."""
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(node.children)


def text_of(node: Node | None) -> str:
    return node.text.decode() if node and node.text else ""


def edited(text: str, edits: Iterable[Edit]) -> str:
    """Apply edits, given in the order of `walk`. An edit inside a replaced piece is dropped."""
    content, pieces, done = text.encode(), [], 0

    def place(numbered: tuple[int, Edit]) -> tuple[int, int, int]:
        """Sort edits by position. In a tie: closing text, then opening text, then the widest."""
        number, edit = numbered
        if edit.end > edit.start:
            return edit.start, 2, -edit.end
        return (edit.start, 0, -number) if edit.closes else (edit.start, 1, number)

    for _, edit in sorted(enumerate(edits), key=place):
        if edit.start >= done:
            pieces += [content[done : edit.start], edit.text.encode()]
            done = edit.end
    return b"".join([*pieces, content[done:]]).decode()
