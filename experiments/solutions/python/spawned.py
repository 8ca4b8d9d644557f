"""What a process of a solution's pool runs first, where it is started anew and not forked.

It loads the solution again, so that the pool can find its functions by their names.
"""

from experiments.solutions.python.solution import load_again

if __name__ == "__mp_main__":
    globals().update(load_again())
