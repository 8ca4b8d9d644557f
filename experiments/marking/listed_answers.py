"""Spotting a solution that may look its answers up in its files instead of working them out."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import solvers
from experiments.solutions.blocks import blocks_of, data_named, rough_text
from experiments.solutions.contents import SUFFIXES, is_source
from experiments.solutions.found import UnreadableError
from experiments.solutions.program import whole_numbers


def may_list_answers(own: Path, files: Sequence[Path], checked: Sequence[int]) -> bool:
    """Whether the solution in `own`, or the other `files` it can read, may hold a list of answers.

    Any data file may. Code may if it contains the right answers for most of the larger half of the
    sizes in `checked`.
    """
    others = [file for file in files if file != own.resolve()]
    code = "\n".join(map(_code_in, [own, *filter(is_source, others)]))
    is_named = data_named(code)
    if any(f.suffix.lower() not in SUFFIXES or (is_named(f) and not is_source(f)) for f in others):
        return True
    numbers, larger = set(whole_numbers(code)), checked[len(checked) // 2 :]
    return 2 * sum(solvers.min_cost(n) in numbers for n in larger) > len(larger)


def _code_in(file: Path) -> str:
    """Return a file's code, without a notebook's outputs or a Markdown file's prose."""
    text = rough_text(file)
    with suppress(UnreadableError):
        blocks = blocks_of(text, file.suffix.lower())
        return "\n".join(block.text for block in blocks if block.label) or text
    return text
