"""`guessbench check`: verdicts on users' solutions.

    students  ->  surroundings  ->  entries  ->  observing  ->  verdicts, reasons  ->  result

`checking` leads each student along this way. `terminal` and `spreadsheet` show the result.
"""
