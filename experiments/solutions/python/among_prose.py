"""Finding the Python in a text that also holds prose, without mending any of that Python."""

import ast
import builtins
import re
import textwrap
from collections.abc import Iterator

from experiments.solutions.blocks import Chunk, chunks_of, keep_only
from experiments.solutions.python.names import bound_outside, globals_used
from experiments.solutions.python.parsing import parse_python

_MOST_JOINED = 30  # chunks, for a statement with lines at the margin, such as a long string
_DEFINES = re.compile(r"\s*((async +)?def +\w+ *\(|class +\w+ *(\(.*\))? *:?\s*$)")
_CONTINUES_A_BODY = re.compile(r"\s+return\b.*[^;{}\s]\s*$")


def without_prose(text: str) -> str:
    """Blank the lines of prose in a text. Broken code is kept, so that its error is reported."""
    code: list[Chunk] = []
    prose: list[Chunk] = []
    statements: list[ast.stmt] = []
    for chunk, parsed in _pieces(chunks_of(text)):
        if parsed is not None and not (parsed and all(map(_says_nothing, parsed))):
            code.append(chunk)
            statements += parsed
        elif not chunk.is_braced:
            prose.append(chunk)
    tree = ast.Module(statements, [])
    own = globals_used(tree) - set(dir(builtins)) | bound_outside(tree) | {"print"}
    broken = [chunk for chunk in prose if _is_broken_code(chunk, own)]
    return keep_only([*code, *broken], text)


def _pieces(chunks: list[Chunk]) -> Iterator[tuple[Chunk, list[ast.stmt] | None]]:
    """Yield each piece of a text with its parsed statements, or with None if it is not Python.

    Neighbouring pieces are joined if a statement, such as a long string, runs across them.
    """
    while chunks:
        first = chunks[0]
        may_go_on = first.text.startswith("@") or re.search(
            r"\"\"\"|\'\'\'|[(\[,\\]\s*$", first.text
        )
        for count in range(1, min(_MOST_JOINED if may_go_on else 1, len(chunks)) + 1):
            joined = Chunk(first.above, [line for each in chunks[:count] for line in each.lines])
            if (parsed := _statements(joined.text)) is not None:
                yield joined, parsed
                break
        else:
            count = 1
            yield from _indented_pieces(first)
        chunks = chunks[count:]


def _indented_pieces(chunk: Chunk) -> Iterator[tuple[Chunk, list[ast.stmt] | None]]:
    """Yield the Python that is indented below a line of prose, in pieces with their statements.

    If `chunk` holds no such code, it is yielded whole, with None.
    """
    head, *body = chunk.lines
    first = next((line for line in body if line.strip()), "")
    if (
        _DEFINES.match(head)
        or chunk.is_braced
        or not re.match(r"\s+(class|def|import|from|@)", first)
    ):
        yield chunk, None
        return
    inner = chunks_of(textwrap.dedent("\n".join(body)))
    yield from _pieces([Chunk(chunk.above + 1 + each.above, each.lines) for each in inner])


def _statements(text: str) -> list[ast.stmt] | None:
    try:
        return parse_python(text).tree.body
    except SyntaxError:
        return None


def _says_nothing(statement: ast.stmt) -> bool:
    """Whether a statement is prose that happens to parse, such as `Accepted` or `Output: 16`."""
    match statement:
        case ast.Expr(value):
            return not isinstance(value, ast.Call | ast.Await) or ast.unparse(value).startswith(
                "O("
            )
        case ast.AnnAssign(ast.Name(name), value=value):
            return value is None or name.istitle()
    return False


def _is_broken_code(chunk: Chunk, own_names: set[str]) -> bool:
    """Whether a piece of text that is not valid Python was still meant as code, and not as prose.

    It was if it defines something, continues a function's body, or calls, indexes or assigns to one
    of `own_names`.
    """
    for line in chunk.lines:
        start = re.match(r"\s*(\w+)(?:[(\[]|\.\w+\(| *[-+]?=[^=])", line)
        if (
            _DEFINES.match(line)
            or _CONTINUES_A_BODY.match(line)
            or (start and start[1] in own_names)
        ):
            return True
    return False
