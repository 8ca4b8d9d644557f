"""The module that a solution's `multiprocessing` children run first, if spawned and not forked.

It loads the solution again, so that the pool can find the solution's functions by their names.
"""

from experiments.solutions.python.solution import load_again

if __name__ == "__mp_main__":
    globals().update(load_again())
