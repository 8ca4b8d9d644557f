"""Calling a solver in a process of its own, which can be killed.

`protocol` is what the two ends say. In the harness, `pool` is the way in. Inside a worker, `serve`
takes the requests and `meters` measure the calls. `host` is the worker that Python solvers share.
"""
