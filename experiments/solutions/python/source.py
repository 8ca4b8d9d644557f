"""Parsing a file into Python 3 statements, with a note for each repair that it needed."""

import ast
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace

from experiments.solutions.blocks import (
    MARKDOWN,
    NOTEBOOK,
    Block,
    CodeFile,
    blocks_of,
    left_out_note,
)
from experiments.solutions.found import names_the_solver
from experiments.solutions.python.among_prose import without_prose
from experiments.solutions.python.parsing import Parsed, parse_python

LONGEST_PROSE = 200_000  # characters; a longer text is data, and would take long to sift


@dataclass
class Source:
    blocks: list[Block]
    written_files: dict[str, str]  # what a notebook's %%writefile cells write, by file name
    statements: list[ast.stmt] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    flaw: str = ""  # the syntax error in the first block that is meant to be Python and is not
    has_broken_solver: bool = False  # such a block defines getMoneyAmount
    doubt: str = ""
    left_out: list[str] = field(default_factory=list)  # the notes that list skipped lines of prose

    @property
    def is_notebook(self) -> bool:
        return any(block.cell for block in self.blocks)

    @property
    def tree(self) -> ast.Module:
        return ast.Module(self.statements, [])

    def where(self, line: int) -> str:
        for block in reversed(self.blocks):
            if block.cell and line > block.above:
                return f"cell {block.cell}, line {line - block.above}"
        return f"line {line}"


def parse_source(file: CodeFile) -> Source:
    source = _parse_file(file.text, file.suffix)
    source.notes += file.notes
    if file.suffix != ".py":
        _give_methods_a_class(source)
    return source


def _give_methods_a_class(source: Source) -> None:
    statements = source.statements
    functions = (s for s in statements if isinstance(s, ast.FunctionDef) and s.args.args)
    methods: list[ast.stmt] = [f for f in functions if f.args.args[0].arg == "self"]
    if not methods or any(isinstance(statement, ast.ClassDef) for statement in statements):
        return
    (owner,) = ast.parse("class Solution: pass").body
    assert isinstance(owner, ast.ClassDef)
    owner.body = methods
    source.statements = [
        owner if s is methods[0] else s for s in statements if s not in methods[1:]
    ]
    source.notes.append("its methods are outside any class, so they were put in a class Solution")


def _parse_file(text: str, suffix: str) -> Source:
    if suffix not in (*MARKDOWN, NOTEBOOK, ".py"):
        suffix = ".txt"  # whatever it is called, it may hold Python among other things
    blocks = blocks_of(text, suffix)
    source = Source([b for b in blocks if not b.label or b.label.startswith(("py", "ipy"))], {})
    for block in (each for each in blocks if each.file):
        earlier = source.written_files.get(block.file, "") if block.is_appended else ""
        source.written_files[block.file] = f"{earlier}{block.text}\n"
    if suffix in (*MARKDOWN, NOTEBOOK):
        source.notes.append(f"read from its code {'cells' if suffix == NOTEBOOK else 'blocks'}")
    for block in source.blocks:
        try:
            parsed = _parse_block(block, suffix)
        except SyntaxError as error:
            has_solver = names_the_solver(" ".join(re.findall(r"def +(\w+)", block.text)))
            if block.label or has_solver:
                cause = re.sub(r" \(detected at line \d+\)| on line \d+", "", error.msg)
                flaw = f"{cause} ({source.where(block.above + (error.lineno or 1))})"
                source.flaw = source.flaw or flaw
                source.has_broken_solver |= has_solver
                source.notes.append(f"left out a block that is not Python: {flaw}")
            continue
        if parsed.tree.body:
            source.notes += [*parsed.notes, *parsed.left_out]
            source.left_out += parsed.left_out
            source.doubt = source.doubt or parsed.doubt
            source.statements += ast.increment_lineno(parsed.tree, block.above).body
    return source


def _parse_block(block: Block, suffix: str) -> Parsed:
    """Parse a block as Python, leaving out any prose unless it is a .py file or a notebook cell."""
    if suffix in (".py", NOTEBOOK) or len(block.text) > LONGEST_PROSE:
        return parse_python(block.text, is_cell=suffix == NOTEBOOK, is_source=suffix == ".py")
    if block.label:
        with suppress(SyntaxError):
            return parse_python(block.text)
    code = without_prose(block.text)
    parsed = parse_python(block.text if block.label and not code.strip() else code)
    return replace(parsed, left_out=tuple(left_out_note(block.text, code, block.above)))
