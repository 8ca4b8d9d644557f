"""What a caller keeps of the answers that it sees."""

from paper import PANEL, OnPaper, PaperWorkers, command

from experiments.measure.caller import Caller
from experiments.measure.referee import Referee
from experiments.workers.protocol import Ready, StepCount, Task


def test_a_wrong_answer_to_a_count_is_not_forgotten():
    workers = PaperWorkers({"mine": OnPaper(lambda n: n, faults={5: StepCount(0, 9)})})
    workers.load = lambda *_: Ready()
    with Caller(command("mine"), workers, Referee(workers, 10, PANEL), 10) as caller:
        for n in (4, 5):
            caller.ask(Task.STEPS, n)
    assert [(row.n, row.status) for row in caller.history.counts.values()] == [(5, "wrong")]
