"""Other people's solutions, read as they were saved.

Inside a worker, `source` parses a file, `entries` finds its solvers, `trimming` leaves out the
code that merely tries them, and `host` runs the rest. Outside, `survey` asks what a file holds
and `verdict` tries it.
"""
