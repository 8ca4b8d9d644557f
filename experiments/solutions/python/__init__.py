"""Read and run users' Python solutions, from .py files, notebooks or pasted text.

In the main process, `source` parses a file, and `reading` makes commands for the `callables` in it.
In a worker, `solution` loads one of them. `sent_functions` and `function_host` do the same for a
function from a notebook. `serving` is what the two workers share.
"""
