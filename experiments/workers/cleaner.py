"""A process that tidies up after a harness that was killed, which no handler inside could do."""

import sys


def main() -> None:
    sys.stdin.read()  # it closes when the harness is gone
    from experiments.workers.processes import remove_scratch  # most often it is ended before this

    remove_scratch(sys.argv[1])
