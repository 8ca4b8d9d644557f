"""Spotting a solution that may look its answers up in its files instead of working them out."""

from collections.abc import Sequence
from pathlib import Path

import solvers
from experiments.solutions.blocks import rough_text
from experiments.solutions.contents import BUILT_IN
from experiments.solutions.program import whole_numbers


def may_list_answers(files: Sequence[Path], checked: Sequence[int]) -> bool:
    """Whether these files may hold a ready-made list of the answers.

    Any data file may. Source code may if it contains most answers for the larger half of `checked`.
    """
    if any(file.suffix.lower() not in BUILT_IN for file in files):
        return True
    numbers = {number for file in files for number in whole_numbers(rough_text(file))}
    larger = checked[len(checked) // 2 :]
    return 2 * sum(solvers.min_cost(n) in numbers for n in larger) > len(larger)
