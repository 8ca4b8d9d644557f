"""Python 2's own syntax, respelled as Python 3. Every line stays where it is."""

import re
from collections.abc import Iterator

import tree_sitter_python
from tree_sitter import Node

from experiments.solutions.syntax import Edit, edited, parse, text_of, walk


def respell(text: str) -> str:
    root = parse(text, tree_sitter_python.language)
    return edited(text, [edit for node in walk(root) for edit in _edits(node)])


def _edits(node: Node) -> Iterator[Edit]:
    text, parts = text_of(node), node.children
    match node.type:
        case "print_statement":
            arguments = [part for part in parts[1:] if part.type not in ("chevron", "comment")]
            arguments = arguments[1:] if parts[1].type == "chevron" else arguments  # its comma
            head_end = arguments[0].start_byte if arguments else node.end_byte
            keyword = f"file={text_of(parts[1].children[1])}" if parts[1].type == "chevron" else ""
            comma = ", " if arguments and arguments[-1].type != "," else ""
            lines = "\n" * text[: head_end - node.start_byte].count("\n")
            yield Edit(node.start_byte, head_end, f"print({lines}")
            yield Edit.after(node, f"{comma}{keyword})")
        case "exec_statement":
            yield Edit.after(parts[0], "(")
            yield from (Edit.of(part, ",") for part in parts if part.type == "in")
            yield Edit.after(node, ")")
        case "except_clause":
            yield from (Edit.of(part, " as ") for part in parts if part.type == ",")
        case "raise_statement" if len(parts) > 1 and parts[1].type == "expression_list":
            yield Edit.of(parts[1].children[1], "(")
            yield Edit.after(node, ")")
        case "<>":
            yield Edit.of(node, "!=")
        case "integer":
            yield Edit.of(node, re.sub(r"^0(?=0*[1-7])", "0o", text.rstrip("lL")))
        case "string" if text.startswith("`"):
            yield Edit.of(node, f"repr({text[1:-1]})")
        case "string_start" if text.lower().startswith("ur"):
            yield Edit.of(node, text[1:])
        case "tuple_pattern" if node.parent and node.parent.type.endswith("parameters"):
            yield from _unpacked_parameter(node)


def _unpacked_parameter(pattern: Node) -> Iterator[Edit]:
    """Give a tuple parameter, as in `lambda (a, b): a + b`, a name, and unpack it in the body."""
    assert pattern.parent
    assert pattern.parent.parent
    function, name = pattern.parent.parent, f"_tuple_{pattern.start_byte}"
    if not (body := function.child_by_field_name("body")):
        return
    yield Edit.of(pattern, name)
    if function.type == "lambda":
        yield Edit.before(body, "[")
        yield Edit.after(body, f" for {text_of(pattern)} in [{name}]][0]")
    else:
        yield Edit.before(body, f"{text_of(pattern)} = {name}; ")
