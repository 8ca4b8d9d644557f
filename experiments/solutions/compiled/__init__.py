"""Solutions in C, C++, Java and JavaScript.

Each language has a module, a driver in `drivers`, and a place in `registry`. The rest is shared. A
*driver* is a small program in the solution's own language that calls it; see `driver_host`.
"""
