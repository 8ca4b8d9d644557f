"""The exact solvers, one to a file. Read naive, memoized, bottom_up and pruned_k in that order."""
