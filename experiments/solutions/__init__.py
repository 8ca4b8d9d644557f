"""From someone's files to solvers that a worker can start.

`contents` says what a file holds, by way of `python` and `compiled`. `entries` picks from that what
is to be judged or measured, before any of it runs.
"""
