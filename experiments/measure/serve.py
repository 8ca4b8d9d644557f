"""The main loop of a worker process: read a request, do it, reply."""

import json
import os
import sys
from typing import BinaryIO

from experiments.measure.host import Host
from experiments.measure.protocol import Reply, Subject, Task


def main() -> None:
    requests, replies = _private_pipes()
    subject = Subject(**json.loads(sys.argv[1]))
    if subject.is_built_in:
        host = Host(subject)
    else:
        from experiments.solutions.host import SolutionHost

        host = SolutionHost(subject)
    replies.write(Reply().encode())
    replies.flush()
    for line in requests:
        task, lo, hi = json.loads(line)
        replies.write(host.answer(Task(task), lo, hi).encode())
        replies.flush()


def _private_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Keep the pipes to ourselves. The solver reads nothing, and what it prints goes nowhere."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    return pipes
