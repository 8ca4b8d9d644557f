"""Call a solver in a separate process, which can be killed.

That process is a *worker*. The process that sends it requests is the *harness*. `protocol` defines
what the two say to each other. One request goes through these modules:

    in the harness    `pool` finds or starts the worker, and `worker` enforces its limits
    in the worker     `serve` reads the request, and `meters` measures the call

`host` is the worker that Python solvers share.
"""
