"""Measuring any solver that is a command, and saying what the rows show.

`counting` comes first, and `work` turns its counts into seconds at a fixed rate. From those, `plan`
says what to time. `runner` has each job done, `referee` checks the answers, and a `history` keeps
the rows. `estimates` gives times and ratios their intervals. `growth` names a growth, with the help
of `order` and `fitting`.
"""
