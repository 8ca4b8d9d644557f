"""Taking samples and probes.

`plan` says what to measure next, and `runner` has it done. `worker` is our end of a child process;
`serve` and `meters` run inside it, and `warden` sees to it that it ends. `referee` checks answers.
"""
