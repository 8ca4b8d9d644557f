"""From observations to a verdict, and from verdicts to a student's. No process is started."""

from pathlib import Path

import pytest
from support import KNOWN

from experiments.marking.misses import Miss
from experiments.marking.observing import Observations
from experiments.marking.result import Grade, Mark, Verdict
from experiments.marking.verdicts import verdict_of
from experiments.solutions.entries import Entry
from experiments.solutions.files import UserFile
from experiments.solutions.found import FoundFunction, Shape
from experiments.workers.protocol import Answer, Failure, Status


def observed(answer, printed=None):
    """Of n = 1..10. An answer of None is a crash."""

    def reply(n):
        if answer(n) == KNOWN[n]:
            return Answer(answer(n))
        return Failure(Status.ERROR if answer(n) is None else Status.WRONG, "failed", answer(n))

    replies = {n: reply(n) for n in range(1, 11)}
    faults = [n for n in replies if isinstance(replies[n], Failure)]
    miss = Miss(faults[0], replies[faults[0]]) if faults else None
    outputs = {n: printed(n) for n in faults if printed}
    return Observations(tuple(replies), miss, replies, outputs)


@pytest.mark.parametrize(
    ("answer", "printed", "by_name", "otherwise"),
    [
        (KNOWN.get, None, "right", "right"),
        (lambda n: n - 1, None, "wrong", "wrong"),
        (lambda n: n, None, "wrong", "unclear"),  # it meets the answer only at n = 4
        (lambda n: None, None, "error", "unclear"),
        (lambda n: KNOWN[n] if n < 7 else None, None, "error", "error"),
        (lambda n: n, lambda n: f"{KNOWN[n]} for 1..{n}", "unclear", "unclear"),
        (lambda n: n - 1, lambda n: str(n - 1), "wrong", "wrong"),
    ],
)
def test_only_a_named_entry_is_sure_to_be_an_attempt(answer, printed, by_name, otherwise):
    function = FoundFunction(
        "f", 1, "python", None, Shape.PROGRAM if printed else Shape.FUNCTION_OF_N
    )
    entries = [Entry(UserFile(Path(), "", ""), function, is_sure) for is_sure in (True, False)]
    marks = [verdict_of(entry, observed(answer, printed), None, []) for entry in entries]
    assert [mark.verdict for mark in marks] == [by_name, otherwise]


@pytest.mark.parametrize(
    ("entries", "student"),
    [
        ("slow right", "right"),
        ("right wrong", "unclear"),
        ("right timeout", "unclear"),
        ("right unreadable", "unclear"),
        ("slow error", "error"),
        ("slow slow", "slow"),
        ("wrong unclear", "unclear"),
        # The capitals are functions whose names are only near the assigned one.
        ("right WRONG", "right"),
        ("error RIGHT", "error"),
        ("slow WRONG", "slow"),
        ("slow RIGHT", "unclear"),
    ],
)
def test_a_students_verdict(entries, student):
    marks = [
        Mark("f", Verdict(v.lower()), why=v, is_only_slow=v == "slow", decides=v.islower())
        for v in entries.split()
    ]
    grade = Grade("ann", marks=marks, is_finished=True)
    assert grade.verdict == student
    assert ("slow" in grade.why) == (student == "slow" or entries == "slow RIGHT")
