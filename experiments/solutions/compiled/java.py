"""Build Java solutions. To reset static fields, a call gets a new class loader in the same JVM."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import tree_sitter_java
from tree_sitter import Node

from experiments.solutions.compiled.functions import (
    Function,
    ancestors,
    blanked,
    counters,
    end_of_setup,
    name_of,
    words_in,
)
from experiments.solutions.compiled.language import (
    BESIDE,
    DRIVERS,
    Build,
    CompileError,
    Language,
    Tool,
    Words,
)
from experiments.solutions.found import MachineError
from experiments.solutions.syntax import Edit, edited, parse, text_of, walk

JAVAC, JVM = (Tool(name, "a JDK, such as OpenJDK 17") for name in ("javac", "java"))

_SOURCE = "Solution.java"
_INTEGERS = ("int", "long", "Integer", "Long")
_PACKAGES = ("io", "math", "util", "util.function", "util.stream")  # LeetCode imports these
_HEAD = "package guessbench; " + "".join(f"import java.{name}.*; " for name in _PACKAGES)
_DRIVER = "guessbench.GuessbenchDriver"
_TYPES = tuple(f"{kind}_declaration" for kind in ("class", "record", "interface", "enum"))
_QUICK_START = ("-XX:+UseSerialGC", "-XX:-UsePerfData")  # the second also keeps it out of /tmp
# The JIT compiles the code anew in each cold call, so it should start early, at its quickest tier.
_SHORT_CALLS = ("-XX:TieredStopAtLevel=1", "-XX:CompileThresholdScaling=0.05")
_OWN_FOLDERS = ("-Duser.home=.", "-Djava.io.tmpdir=.")  # Java ignores HOME and TMPDIR
_STEP = "GuessbenchDriver.step()"
_STATEMENT_LIKE = (
    "method_invocation",
    "assignment_expression",
    "update_expression",
    "object_creation_expression",
)


def functions(root: Node) -> Iterator[Function]:
    makers = (n for n in walk(root) if n.type in ("constructor_declaration", "record_declaration"))
    made_with_n = {name_of(node) for node in makers if _count(node) == 1}
    for node in (each for each in walk(root) if each.type == "method_declaration"):
        above = [each for each in ancestors(node) if each.type.endswith("declaration")]
        if node.child_by_field_name("body") and all(each.type != node.type for each in above):
            owners = tuple(name_of(each) for each in reversed(above)) or ("Solution",)
            gives_a_number = text_of(node.child_by_field_name("type")) in _INTEGERS
            gets_n = _count(node) == 0 and owners[-1] in made_with_n and gives_a_number
            arguments = 1 if gets_n else _count(node) or None
            yield Function(name_of(node), node, owners, arguments, owner_gets_n=gets_n)


def _count(method: Node) -> int | None:
    """Return the number of a method's parameters if they are at most two integers, else None."""
    parameters = method.child_by_field_name("parameters")
    named = [p for p in parameters.named_children if "comment" not in p.type] if parameters else []
    types = [text_of(p.child_by_field_name("type")) for p in named]
    return len(types) if len(types) <= 2 and all(each in _INTEGERS for each in types) else None


def build(job: Build) -> Words:
    texts = job.others(".java")
    others = {path: (text, parse(text, tree_sitter_java.language)) for path, text in texts.items()}
    everything, helpers = list(functions(job.root)), _helpers(job, dict(others))
    roots = [job.root, *(root for _, root in helpers.values())]
    hook = end_of_setup(job.function, "GuessbenchDriver.enter();") if job.with_setup else []
    packages = _packages([job.root, *(root for _, root in others.values())])
    edits = [*_in_our_package(job.root, roots, packages), *hook]

    def source(name: str, text: str, root: Node, edits: Iterable[Edit], more: str = "") -> str:
        counting = _counters(root, roots) if job.counted else ()
        return job.write(
            name, _HEAD + _ascii_names(edited(text, [*edits, *counting]), roots) + more
        )

    sources = [source(_SOURCE, job.text, job.root, edits, _pair(roots))]
    for index, (path, (text, root)) in enumerate(helpers.items()):
        name = f"{index}-{BESIDE}{_ascii(path.name)}"
        sources.append(source(name, text, root, _in_our_package(root, roots, packages)))
    options = ("-encoding", "UTF-8", "-nowarn", "-proc:none", "-d", "classes", "-cp", "classes")
    quick = (
        f"-J{flag}" for flag in (*_QUICK_START, "-XX:TieredStopAtLevel=1", "-Duser.language=en")
    )
    (job.folder / "classes").mkdir(exist_ok=True)
    driver = str(DRIVERS / "GuessbenchDriver.java")
    try:
        job.compile((*JAVAC.words(), *quick, *options, *sources, driver), _SOURCE)
    except CompileError as error:
        if error.complaint == "cannot find symbol: variable IO":
            raise MachineError("it uses the class IO of Java 25; install that JDK") from None
        raise CompileError(_written_names(error.complaint, roots), error.where) from None
    main = next((_class_of(each) for each in everything if each.name == "main"), "")
    tiers = _SHORT_CALLS if job.counted else ()  # timings use the JIT's default settings
    flags = (*_QUICK_START, *_OWN_FOLDERS, *tiers, "-Xmx1500m")
    java = (*JVM.words(), *flags, "-cp", str(job.folder / "classes"))
    if not (function := job.function):
        return (*java, _DRIVER, main) if job.counted else (*java, main)
    count = 0 if function.owner_gets_n else function.arguments
    place = _class_of(function), _ascii(function.name), str(count)
    return *java, _DRIVER, *place, main if job.with_setup else ""


def _helpers(job: Build, others: dict[Path, tuple[str, Node]]) -> dict[Path, tuple[str, Node]]:
    """Pick the author's other files that define a class the solution needs, directly or not.

    A file that would define a class a second time is skipped.
    """
    helpers, needed, defined = {}, words_in(job.root), _classes(job.root)
    while path := next(
        (p for p, (_, r) in others.items() if _classes(r) & needed and not _classes(r) & defined),
        None,
    ):
        _, root = helpers[path] = others.pop(path)
        needed, defined = needed | words_in(root), defined | _classes(root)
    return helpers


def _classes(root: Node) -> set[str]:
    return {name_of(node) for node in root.named_children if node.type in _TYPES}


def _class_of(function: Function) -> str:
    return "guessbench." + _ascii("$".join(function.owners))


def _ascii(name: str) -> str:
    return "".join(letter if letter.isascii() else f"_u{ord(letter):x}" for letter in name)


def _ascii_names(code: str, roots: list[Node]) -> str:
    """Return Java code with its identifiers respelled in ASCII.

    A class's name becomes a file name, and a method's name a command-line argument, where other
    letters may not survive.
    """
    names = set[str]().union(*map(words_in, roots))
    return re.sub(r"[\w$]+", lambda word: _ascii(word[0]) if word[0] in names else word[0], code)


def _written_names(message: str, roots: list[Node]) -> str:
    """Return a compiler's message with identifiers spelled as in the code, and not in ASCII."""
    written = {_ascii(name): name for root in roots for name in words_in(root)}
    return re.sub(r"[\w$]+", lambda word: written.get(word[0], word[0]), message)


def _counters(root: Node, roots: list[Node]) -> Iterator[Edit]:
    own = {function.name for each in roots for function in functions(each)}
    yield from counters(root, ("method_declaration", "lambda_expression"), "GuessbenchDriver", own)
    yield from _lambda_counters(root)


def _pair(roots: list[Node]) -> str:
    """Return the code of a Pair class if the solution needs one. LeetCode supplies JavaFX's."""
    nodes = [node for root in roots for node in walk(root)]
    is_own = any(node.type in _TYPES and name_of(node) == "Pair" for node in nodes)
    if is_own or not any("Pair" in words_in(root) for root in roots):
        return ""
    base = "AbstractMap.SimpleEntry<K, V>"
    return f"\nclass Pair<K, V> extends {base} {{ Pair(K k, V v) {{ super(k, v); }} }}"


def _packages(roots: list[Node]) -> str:
    """Return a regular expression for the packages that these files declare."""
    declared = (n for each in roots for n in each.named_children if n.type == "package_declaration")
    return "|".join(re.escape(text_of(node.named_children[-1])) for node in declared)


def _in_our_package(root: Node, roots: list[Node], packages: str) -> Iterator[Edit]:
    """Yield the edits that let a file compile in our package, under any file name.

    They drop its package, redirect imports of the author's classes, take `public` off top-level
    classes, and wrap methods that have no class in a class Solution.
    """
    classes = "|".join(map(re.escape, ["*", *set[str]().union(*map(_classes, roots))]))
    for node in root.named_children:
        imported = text_of(node).rstrip("; ").split()[-1:]
        if node.type == "package_declaration":
            yield blanked(node)
        elif node.type != "import_declaration":
            continue
        elif own := re.match(rf"({packages})\.(?=({classes})(\.|$))", imported[0]):
            yield Edit.of(node, text_of(node).replace(f" {own[0]}", " guessbench.", 1))
    for node in walk(root):
        if node.type == "public" and len(list(ancestors(node))) == 3:
            yield blanked(node)
    members = [each for each in root.named_children if each.type.endswith("declaration")]
    members = [each for each in members if not each.type.startswith(("import", "package"))]
    if any(each.type == "method_declaration" for each in members):
        yield Edit.before(members[0], "class Solution { ")
        yield Edit.after(members[-1], " }")


def _lambda_counters(root: Node) -> Iterator[Edit]:
    """Yield the edits that count a step in each lambda whose body is an expression.

    The expression is wrapped in a switch. If it may be void, its right-hand side or its first
    argument is wrapped instead.
    """
    for node in (each for each in walk(root) if each.type == "lambda_expression"):
        part = node.child_by_field_name("body")
        if part and part.type in _STATEMENT_LIKE:
            arguments = part.child_by_field_name("arguments")
            first = arguments.named_children[:1] if arguments else []
            part = part.child_by_field_name("right") or next(iter(first), None)
        if part and part.type not in ("block", "lambda_expression", "method_reference"):
            yield Edit.before(part, f"switch ((int) {_STEP}) {{ default -> ")
            yield Edit.after(part, "; }")


JAVA = Language(
    "java",
    labels=("java",),
    grammar=tree_sitter_java.language,
    tools=(JAVAC, JVM),
    functions=functions,
    build=build,
    telltales=frozenset(["Math", "Integer", "Arrays", "System"]),
    input_words=frozenset(["Scanner", "BufferedReader", "parseInt", "readln"]),
    sample="class Solution { int f(int n) { return n; } }",
    step_rate=10,
)
