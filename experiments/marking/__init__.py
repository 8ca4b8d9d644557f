"""`guessbench check`: verdicts on users' solutions.

    students  ->  surroundings  ->  entries  ->  observing  ->  verdicts, reasons  ->  result

`checking` takes each student through these stages. `terminal` and `spreadsheet` show the result.
"""
