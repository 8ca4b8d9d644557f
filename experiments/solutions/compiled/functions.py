"""The functions in a syntax tree, and the edits to them that every language needs."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass

from tree_sitter import Node

from experiments.solutions.found import names_followed
from experiments.solutions.syntax import Edit, text_of, walk

_LOOPS = {
    *("for_statement", "for_in_statement", "enhanced_for_statement"),
    *("while_statement", "do_statement"),
}
# Methods of the usual containers that take about one step.
_QUICK = re.compile(
    "(get|set|put|add|offer|peek|poll|remove)(First|Last)?|push|pop|(un)?shift|at|has|size|isEmpty"
    "|clear|containsKey|getOrDefault"
)
_CONSTANT = re.compile(r"(\w+ )*(const|constexpr|final) (int|long)\b")
_STUB = re.compile(r"(//|/\*|throw\b).*|return\s*(-?\d+|null)?\s*;?", re.DOTALL)


@dataclass(frozen=True)
class Function:
    name: str
    node: Node  # its whole definition
    owners: tuple[str, ...] = ()  # the classes and namespaces around it, from the outside in
    arguments: int | None = None  # 1 for n, 2 for the ends of a range; None if it takes neither
    call: str = ""  # how the driver gets at it, if its name and owners do not say
    owner_gets_n: bool = False  # n goes to its class's constructor, as in Game(n).cost()

    @property
    def title(self) -> str:
        return ".".join((*self.owners, self.name))

    @property
    def line(self) -> int:
        return self.node.start_point.row + 1

    @property
    def body(self) -> Node | None:
        """The function's block of statements, or the expression of an arrow function."""
        return next(filter(None, (n.child_by_field_name("body") for n in walk(self.node))), None)

    @property
    def returns_a_value(self) -> bool:
        returns = (each for each in walk(self.node) if each.type == "return_statement")
        return not text_of(self.body).startswith("{") or any(r.named_children for r in returns)

    @property
    def is_stub(self) -> bool:
        if not (body := self.body) or not text_of(body).startswith("{") or self.node.has_error:
            return False
        return all(_STUB.fullmatch(text_of(each)) for each in body.named_children)


def ancestors(node: Node) -> Iterator[Node]:
    while node.parent:
        yield (node := node.parent)


def name_of(node: Node) -> str:
    """Return the name that a definition or declaration in a syntax tree declares, or ""."""
    inner = node.child_by_field_name("name") or node.child_by_field_name("declarator")
    if node.type.endswith(("identifier", "namespace_specifier")):
        return text_of(node)
    if not inner and node.type.endswith(("declaration", "declarator")):
        inner = next((c for c in node.named_children if "declarator" in c.type), None)
    return name_of(inner) if inner else ""


def words_in(node: Node) -> set[str]:
    return {text_of(each) for each in walk(node) if each.type.endswith("identifier")}


def names_reached(function: Function, functions: Iterable[Function]) -> set[str]:
    """Return every name that a function mentions, directly or through other functions."""
    mentions: dict[str, set[str]] = defaultdict(set)
    for each in functions:
        mentions[each.name] |= words_in(each.node)
    return names_followed({function.name, *words_in(function.node)}, mentions)


def blanked(node: Node) -> Edit:
    """Return an edit that removes a node but keeps its line breaks, so that line numbers stay."""
    return Edit.of(node, "\n" * text_of(node).count("\n"))


def needs_main(function: Function, root: Node, functions: list[Function]) -> bool:
    """Whether `main` may have to run first, to set up a variable that this function uses.

    That is so if `main`, or another function that it calls, uses the same global variable or field.
    """
    own = names_reached(function, functions)
    others = [each for each in functions if each.name not in own]
    mains = (names_reached(each, others) for each in others if each.name == "main")
    bodies = {each.node for each in functions}
    variables = {
        name_of(declarator)
        for node in walk(root)
        if node.type in ("declaration", "field_declaration") and bodies.isdisjoint(ancestors(node))
        if not (_CONSTANT.match(text_of(node)) and "[" not in text_of(node))
        for declarator in node.children_by_field_name("declarator")
    }
    return bool(set[str]().union(*mains) & own & variables - {each.name for each in functions})


def end_of_setup(function: Function | None, call: str) -> list[Edit]:
    """Return the edit that inserts `call` at the top of a function's body, or [] if it has none.

    When a solution's `main` is run to set up its variables, this call stops `main` as soon as it
    first reaches the function.
    """
    body = function.body if function else None
    return [Edit.after(body.children[0], call)] if body and text_of(body).startswith("{") else []


def counters(root: Node, functions: Container[str], counter: str, own: set[str]) -> Iterator[Edit]:
    """Yield the edits to Java or JavaScript that count a step at the top of each loop and function.

    `functions` has the types of node that are functions, and `counter` names the object that
    counts. A body that makes a library call which may hide a loop adds to `counter.calls` too.
    `own` names the file's own functions, whose work is counted anyway.
    """
    counted = {node: body for node in walk(root) if (body := _counted_body(node, functions))}
    bodies = set(counted.values())
    hiding = {
        next((each for each in ancestors(node) if each in bodies), None)
        for node in walk(root)
        if _may_hide_a_loop(node, own)
    }
    for node, body in counted.items():
        step = f"{counter}.step();" + (f"{counter}.calls++;" if body in hiding else "")
        if node.type in _LOOPS:
            yield from (Edit.before(body, "{" + step), Edit.after(body, "}"))
        else:
            yield Edit.after(body.children[0], step)


def _counted_body(node: Node, functions: Container[str]) -> Node | None:
    body = node.child_by_field_name("body")
    is_block = body is not None and body.type.endswith("block")
    return body if node.type in _LOOPS or (node.type in functions and is_block) else None


def _may_hide_a_loop(node: Node, own: set[str]) -> bool:
    """Whether a syntax node may run a loop that our step counters do not see, as `sort()` does.

    Any call may, unless it is known to be quick or calls one of the file's `own` functions. So may
    a new array of some size, or a spread such as `[...row]`.
    """
    if node.type in ("spread_element", "dimensions_expr"):
        return True
    if not (arguments := node.child_by_field_name("arguments")):
        return False
    callee = text_of(node)[: arguments.start_byte - node.start_byte].removeprefix("new ")
    is_quick = callee.startswith("Math.") or _QUICK.fullmatch(callee.split(".")[-1])
    return not (is_quick or callee.split(".")[-1] in own)
