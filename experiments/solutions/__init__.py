"""Turning someone's files into solvers that a worker can start.

`contents` lists the functions and programs in a file, using `python` and `compiled`. `entries`
picks the ones to judge or measure, before any of them runs.
"""
