"""Whether a solution's answers may stand in its files, rather than be worked out."""

from collections.abc import Sequence
from pathlib import Path

import solvers
from experiments.solutions.blocks import rough_text
from experiments.solutions.contents import BUILT_IN
from experiments.solutions.program import whole_numbers


def may_list_answers(files: Sequence[Path], checked: Sequence[int]) -> bool:
    """A file of data may hold anything. Code lists them if it has most of the larger ones."""
    if any(file.suffix.lower() not in BUILT_IN for file in files):
        return True
    numbers = {number for file in files for number in whole_numbers(rough_text(file))}
    larger = checked[len(checked) // 2 :]
    return 2 * sum(solvers.min_cost(n) in numbers for n in larger) > len(larger)
