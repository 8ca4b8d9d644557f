"""The functions of a file in C or C++."""

import re
from collections.abc import Iterator
from itertools import pairwise

from tree_sitter import Node

from experiments.solutions.compiled.functions import Function, ancestors, name_of
from experiments.solutions.syntax import text_of, walk

_CLASSES = ("class_specifier", "struct_specifier")
_INTEGER = re.compile(r"(?!.*[*\[<]).*\b(u?int\w*|long|short|unsigned|size_t|auto|ll|LL|i64|T)\b")


def functions(root: Node) -> Iterator[Function]:
    definitions = list(_definitions(root))
    made_with_n = {
        owners for node, owners, name in definitions if owners[-1:] == (name,) and _count(node) == 1
    }
    for node, owners, name in definitions:
        count = _count(node)
        gets_n = count == 0 and owners in made_with_n
        gives_a_number = text_of(node.child_by_field_name("type")) not in ("", "void", "bool")
        arguments = (1 if gets_n else count or None) if gives_a_number else None
        whole = node.parent if node.parent and node.parent.type == "template_declaration" else node
        yield Function(name, whole, owners, arguments, owner_gets_n=gets_n)


def _definitions(root: Node) -> Iterator[tuple[Node, tuple[str, ...], str]]:
    """Yield each function's definition, the classes and namespaces around it, and its name."""
    defined = {name_of(each) for each in walk(root) if each.type == "preproc_def"}
    for node in (each for each in walk(root) if each.type == "function_definition"):
        above = [each for each in ancestors(node) if each.type.endswith((*_CLASSES, "definition"))]
        if any(each.type == "function_definition" for each in above):
            continue  # a loop written as a macro parses as a nested function
        if not _is_switched_off(node, defined):
            *scope, name = name_of(node).split("::")
            yield node, (*filter(None, map(name_of, reversed(above))), *scope), name


def _is_switched_off(node: Node, defined: set[str]) -> bool:
    """Whether a node is in a branch of `#if 0`, `#ifdef` or the like that is not compiled."""
    for inner, outer in pairwise((node, *ancestors(node))):
        if outer.type == "preproc_ifdef":
            is_defined = name_of(outer) in defined or name_of(outer).startswith("__")
            is_guard = outer.children[0].type == "#ifndef" and is_defined  # an include guard
            holds = is_guard or is_defined == (outer.children[0].type == "#ifdef")
        elif (condition := text_of(outer.child_by_field_name("condition"))) in ("0", "1"):
            holds = condition == "1"
        else:
            continue
        if holds == (inner == outer.child_by_field_name("alternative")):
            return True
    return False


def _count(function: Node) -> int | None:
    """Return the number of a function's parameters if they are at most two integers, else None."""
    declarator = function.child_by_field_name("declarator")
    if not (parameters := declarator.child_by_field_name("parameters") if declarator else None):
        return None
    needed = [text_of(p) for p in parameters.named_children if p.type == "parameter_declaration"]
    return len(needed) if len(needed) <= 2 and all(map(_INTEGER.match, needed)) else None
