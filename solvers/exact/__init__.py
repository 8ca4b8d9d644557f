"""The exact solvers, one to a file. Read naive, memoized, bottom_up and pruned_k in that order.

Each of those four adds one idea to the one before, so that a ratio of times measures that idea.
Those four price a guess in the same words, with one call of `max`, by which a run counts their
guesses. Any other solver may be written as it likes.
"""
