"""`guessbench run`: measure the solvers, save the results, analyse them, draw them and report."""
