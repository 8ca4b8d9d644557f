"""Measure a solver, in four steps that each build on the one before.

1. Count. `ladder` counts the solver's steps, and `work` turns them into expected seconds.
2. Plan. `sizes` chooses the sizes to time, and `plan` lists the samples.
3. Time. `runner` goes through the plan: `timer` takes a sample, and `referee` checks its answer.
4. Estimate. `estimates` gives times and ratios their intervals, and `growth` names the growth.

A `history` holds one solver's rows. `doubts` finds what would make a time or a count misleading.
"""
