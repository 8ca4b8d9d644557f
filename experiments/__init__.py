"""The private code behind `guessbench`, which measures solvers, checks them and reports.

Data flows one way: measure → store → analyse → draw.
"""

__version__ = "3.0.0"
