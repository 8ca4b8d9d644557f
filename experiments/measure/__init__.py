"""Measure a solver: count its work, time it, and say how its work grows.

1. `ladder` counts the work, and `work` turns those counts into expected seconds.
2. `sizes` and `plan` decide what to time, and `caches` how to time it so that no cache helps.
3. `runner` goes through the plan. `timer` takes each sample, `referee` checks its answer, and a
   `history` keeps the rows.
4. `estimates` gives times and ratios their confidence intervals. `growth` names the growth, with
   the help of `order` and `fitting`.
"""
