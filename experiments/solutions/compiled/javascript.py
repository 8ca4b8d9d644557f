"""Run JavaScript solutions.

To reset its state, a call runs the file anew, as the body of a function, in the same node process.
"""

import os
import re
from collections.abc import Iterator
from pathlib import Path

import tree_sitter_javascript
from tree_sitter import Node

from experiments.solutions.compiled.functions import (
    Function,
    ancestors,
    blanked,
    counters,
    name_of,
    names_reached,
    words_in,
)
from experiments.solutions.compiled.language import DRIVERS, Build, Language, Tool, Words
from experiments.solutions.syntax import Edit, edited, parse, text_of, walk

NODE = Tool("node", "Node.js")

_FUNCTIONS = ("function_declaration", "function_expression", "arrow_function", "method_definition")
_STEP = "guessbench.step()"


def functions(root: Node) -> Iterator[Function]:
    for node in walk(root):
        if node.type in _FUNCTIONS and not _is_inside_a_function(node) and (call := _call(node)):
            statement = next(a for a in (node, *ancestors(node)) if _is_member(a))
            *owners, name = call.replace("new ", "").replace("()", "").split(".")
            owners = [each for each in owners if each not in ("module", "exports", "prototype")]
            yield Function(name, statement, tuple(owners), _arguments(node), call)


def _call(function: Node) -> str:
    """Return an expression that evaluates to the function once the file has run, or "" if none."""
    holder = (
        function
        if function.type in ("function_declaration", "method_definition")
        else function.parent
    )
    while holder and holder.type in ("arguments", "call_expression"):  # as in memoize(n => ...)
        holder = holder.parent
    if not holder:
        return ""
    fields = (holder.child_by_field_name(field) for field in ("name", "left", "key", "property"))
    name = next((text_of(field) for field in fields if field), "")
    if holder.type == "export_statement":
        return "module.exports"
    if not (around := holder.parent) or around.type not in ("class_body", "object"):
        owner, _, method = name.partition(".prototype.")
        return f"new {owner}().{method}" if method else name
    if around.type == "object":
        owner = _call(around)
        return owner and f"{owner}.{name}"
    owner = name_of(around.parent) or _call(around.parent) if around.parent else ""
    is_static = holder.children[0].type == "static"
    return f"{owner}.{name}" if is_static else f"new {owner}().{name}"


def _arguments(function: Node) -> int | None:
    parameters = function.child_by_field_name("parameters")
    if not parameters:
        return 1  # n => ...
    count = sum(each.type == "identifier" for each in parameters.named_children)
    return count if count in (1, 2) else 1 if not count and parameters.named_children else None


def _is_inside_a_function(node: Node) -> bool:
    """Whether a node is nested in a function, other than a wrapper as in (function () {...})()."""
    functions = (each for each in ancestors(node) if each.type in _FUNCTIONS)
    return any(not f.parent or f.parent.type != "parenthesized_expression" for f in functions)


def _names_a_function(node: Node) -> bool:
    value = node.child_by_field_name("value")
    return node.type in _FUNCTIONS or (value is not None and value.type in _FUNCTIONS)


def _is_member(node: Node) -> bool:
    return node.parent is not None and node.parent.type in (
        "program",
        "class_body",
        "statement_block",
    )


def build(job: Build) -> Words:
    copies = _copy_modules(job)
    if not (function := job.function):
        counting = [*_counters(job.root)] if job.counted else []
        counting += (blanked(node) for node in job.root.children if node.type == "hash_bang_line")
        (program := copies / "guessbench.js").write_text(edited(job.text, counting), "utf-8")
        return *NODE.words(), "--require", str(DRIVERS / "program.cjs"), str(program)
    demo = [Edit.of(node, ";" + blanked(node).text) for node in demos(job.root, function)[0]]
    steps = _counters(job.root) if job.counted else ()
    kept = (edit for edit in steps if not any(d.start < edit.start <= d.end for d in demo))
    edits = [*_without_modules(job.root), *demo, *kept]
    call = f"guessbench.call = n => {function.call}({'n' if function.arguments == 1 else '1, n'});"
    call += "guessbench.hadDemo = true;" * bool(demo)
    if block := next((a for a in ancestors(function.node) if a.type == "statement_block"), None):
        edits.append(Edit.after(block.children[0], call))  # its name may be known only in there
    source = job.folder / job.write("solution.js", call + edited(job.text, edits))
    driver = (*NODE.words(), str(DRIVERS / "driver.cjs"), str(source), str(job.home), str(copies))
    job.compile((*driver, "check"), source.name)
    return driver


def _counters(root: Node) -> Iterator[Edit]:
    own = {name_of(node) for node in walk(root) if _names_a_function(node)}
    yield from counters(root, _FUNCTIONS, "guessbench", own)
    for node in (each for each in walk(root) if each.type == "arrow_function"):
        if (body := node.child_by_field_name("body")) and body.type != "statement_block":
            yield from (Edit.before(body, f"({_STEP}, "), Edit.after(body, ")"))


def _copy_modules(job: Build) -> Path:
    """Copy the author's other modules, with step counters if the build has them.

    Return the folder among the copies that stands for the solution's own folder.
    """
    others = job.others(".js", ".cjs", ".mjs")
    top, copies = os.path.commonpath([job.home, *others]), job.folder / "own"
    for path, text in others.items():
        root = parse(text, tree_sitter_javascript.language)
        (copy := copies / path.relative_to(top)).parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(edited(text, _counters(root) if job.counted else ()), encoding="utf-8")
    (home := copies / job.home.relative_to(top)).mkdir(parents=True, exist_ok=True)
    return home


def _without_modules(root: Node) -> Iterator[Edit]:
    """Rewrite `import` and `export` as CommonJS, since they are not allowed inside a function."""
    for node in root.named_children:
        declaration, value = map(node.child_by_field_name, ("declaration", "value"))
        if node.type == "export_statement" and (kept := declaration or value):
            yield Edit(node.start_byte, kept.start_byte, "module.exports = " if value else "")
        elif node.type in ("export_statement", "hash_bang_line"):
            yield blanked(node)
        elif node.type == "import_statement":
            names = text_of(node.named_children[0]).replace("* as ", "").replace(" as ", ": ")
            module = f"require({text_of(node.child_by_field_name('source'))})"
            has_names = node.named_children[0].type == "import_clause"
            yield Edit.of(node, f"const {names} = {module};" if has_names else "")


def demos(root: Node, function: Function) -> tuple[list[Node], str]:
    """Return the top-level statements that only try `function` out, and a variable they may set up.

    Such a statement reads input, or calls the solver's functions without setting a variable that
    those use. The variable is one that both it and the solver use, or "".
    """
    everything = list(functions(root))
    names, reached = {each.name for each in everything}, names_reached(function, everything)
    solving = [each.node for each in everything if each.name in reached]
    plain = [
        statement
        for statement in root.named_children
        if not any(statement in (each.node, *ancestors(each.node)) for each in everything)
    ]
    variables = set[str]().union(*map(_assigned, plain)) - names
    own = variables & reached - set[str]().union(*map(_declared_inside, solving))
    found, lacking = [], set[str]()
    for statement in plain:
        calls = (each for each in walk(statement) if each.type == "call_expression")
        callees = {text_of(call.child_by_field_name("function")).split(".")[-1] for call in calls}
        is_a_trial = callees & names & reached and not _assigned(statement) & own
        if is_a_trial or words_in(statement) & {"stdin", "argv", *lacking}:
            found.append(statement)
            lacking |= _assigned(statement) if statement.type.endswith("declaration") else set()
    return found, min(own & set[str]().union(*map(words_in, found)), default="")


def _assigned(statement: Node) -> set[str]:
    """The variables that a statement declares or assigns to."""
    fields = {"variable_declarator": "name", "assignment_expression": "left"}
    targets = (n.child_by_field_name(fields[n.type]) for n in walk(statement) if n.type in fields)
    return {
        name for target in targets if target for name in re.findall(r"\w+", text_of(target))[:1]
    }


def _declared_inside(function: Node) -> set[str]:
    """The parameters and the variables of a function."""
    kinds = ("formal_parameters", "variable_declarator", "arrow_function")
    holders = (node for node in walk(function) if node.type in kinds)
    names = (node.named_children[: None if node.type == kinds[0] else 1] for node in holders)
    return {text_of(name) for each in names for name in each}


JAVASCRIPT = Language(
    "javascript",
    labels=("js", "mjs", "cjs", "javascript"),
    grammar=tree_sitter_javascript.language,
    tools=(NODE,),
    functions=functions,
    build=build,
    telltales=frozenset(["console", "Infinity", "Array"]),
    input_words=frozenset(["stdin", "readFileSync", "argv"]),
    sample="function f(n) { return n; }",
    step_rate=10,
    has_top_level=True,
    demos=demos,
)
