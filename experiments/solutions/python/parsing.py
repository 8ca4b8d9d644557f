"""Parsing a piece of text into Python 3 statements, with as few repairs as possible."""

import ast
import io
import re
import textwrap
import tokenize
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from experiments.solutions.blocks import without_odd_spaces
from experiments.solutions.python import python2_meaning

COMPILER_FLAGS = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT  # notebooks allow that
_PYTHON2_NOTE = "read as Python 2, where / on integers rounds down"
# A line such as `%timeit f()`, `!ls`, `t = %timeit f()` or `name?`. `%time` still runs its code.
_MAGIC = re.compile(r"(\s*)(?:%time\s+(?P<code>.*)|(?P<target>[\w, ]+=\s*)?[%!?].*|[\w.*]+\?+\s*)")
_FIXES: dict[str, Callable[[str], str]] = {
    "replaced unusual spaces": without_odd_spaces,
    "removed the indentation that all its lines share": textwrap.dedent,
}

# What Python thinks of the style of a user's file is no business of ours.
warnings.filterwarnings("ignore", module="<unknown>|<solution>")


@dataclass(frozen=True)
class Parsed:
    tree: ast.Module
    notes: list[str]
    doubt: str = ""
    left_out: tuple[str, ...] = ()  # the notes that list lines left out as prose


def parse_python(text: str, *, is_cell: bool = False, is_source: bool = False) -> Parsed:
    """Parse text as Python 3, or else as Python 2, with the fewest repairs that make it parse.

    A .py file (`is_source`) gets no repair, except that tabs are expanded as Python 2 would.
    """
    if "\0" in text:
        raise SyntaxError("binary data", ("", text.count("\n", 0, text.index("\0")) + 1, 1, ""))
    errors: dict[bool, list[SyntaxError]] = {False: [], True: []}
    for old_syntax in (False, True):
        for repaired, notes in _repairs(text, is_cell, is_source, old_syntax):
            try:
                if old_syntax:
                    return Parsed(_python2(repaired), [*notes, _PYTHON2_NOTE])
                return _either_python(repaired, notes)
            except SyntaxError as error:
                errors[old_syntax].append(error)
    has_old_print = any("Missing parentheses" in error.msg for error in errors[False])
    # The reading that got furthest is most likely the one meant.
    raise max(errors[has_old_print], key=lambda error: error.lineno or 0)


def _either_python(text: str, notes: list[str]) -> Parsed:
    tree = _tree(text)
    if not python2_meaning.has_signs(tree) and not _has_bare_comma_in_except(text, tree):
        return Parsed(tree, notes)
    if not python2_meaning.has_new_syntax(tree):
        with suppress(SyntaxError):
            return Parsed(_python2(text), [*notes, _PYTHON2_NOTE])
    return Parsed(tree, notes, "it has signs of both Python 2 and 3, and was read as Python 3")


def _has_bare_comma_in_except(text: str, tree: ast.Module) -> bool:
    """Whether the code has Python 2's `except KeyError, e`.

    From Python 3.14 on that parses again, but means something else.
    """
    kinds = (node.type for node in ast.walk(tree) if isinstance(node, ast.ExceptHandler))
    tuples = (kind for kind in kinds if isinstance(kind, ast.Tuple))
    return any(not (ast.get_source_segment(text, kind) or "").endswith(")") for kind in tuples)


def _python2(text: str) -> ast.Module:
    from experiments.solutions.python.python2_syntax import respell  # few files need tree-sitter

    return python2_meaning.as_python2(_tree(respell(text)))


def _tree(text: str) -> ast.Module:
    try:
        tree = ast.parse(text)
        compile(tree, "<solution>", "exec", COMPILER_FLAGS, dont_inherit=True)
    except (RecursionError, MemoryError):
        raise SyntaxError("it is nested too deeply") from None
    return tree


def _repairs(
    text: str, is_cell: bool, is_source: bool, old_syntax: bool
) -> Iterator[tuple[str, list[str]]]:
    """Yield source text as it is, and then with ever more repairs to damage from pasting.

    Each version comes with notes on the repairs made so far.
    """
    notes = list[str]()
    yield (text.expandtabs() if is_source and old_syntax else text), notes
    if is_source:
        return
    fixes = _FIXES | ({"left out notebook magics": _without_magics} if is_cell else {})
    for note, fix in fixes.items():
        if (fixed := fix(text)).rstrip() != text.rstrip():
            text, notes = fixed, [*notes, note]
            yield text, notes
    # Code written for tabs of 8 seldom parses with 4, but the reverse often does, and wrongly.
    for width in (4, 8) if "\t" in text else ():
        note = f"mixes tabs and spaces; guessed that a tab is {width} spaces"
        yield text.expandtabs(width), [*notes, note]


def _without_magics(text: str) -> str:
    """Replace a notebook's magics, such as `%timeit f()`, with plain Python.

    Only a line that begins a statement can be a magic: a continued line may start with % too.
    """
    lines: list[str] = []
    for line in text.split("\n"):
        if (magic := _MAGIC.fullmatch(line)) and _is_complete(lines):
            line = magic[1] + (
                magic["code"] or (f"{magic['target']}None" if magic["target"] else "pass")
            )
        lines.append(line)
    return "\n".join(lines)


def _is_complete(lines: list[str]) -> bool:
    """Whether these lines leave no bracket, string or backslash open."""
    try:
        list(tokenize.generate_tokens(io.StringIO("\n".join([*lines, ""])).readline))
    except (tokenize.TokenError, SyntaxError):
        return False
    return True
