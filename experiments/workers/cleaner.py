"""A process that ends the workers and removes the scratch folder if the harness is killed.

No handler inside the harness could do that.
"""

import sys


def main() -> None:
    sys.stdin.read()  # standard input closes when the harness is gone
    # Imported late, because this process is usually ended before it gets here.
    from experiments.workers.processes import remove_scratch

    remove_scratch(sys.argv[1])
