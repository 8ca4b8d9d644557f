"""What a run found, for a terminal or a notebook: any failures, the finding, and its evidence."""

from collections.abc import Sequence

from experiments.benchmark.analyse.findings import (
    cautions,
    describe_failure,
    growth_table,
    skipped_sizes,
    verdicts,
)
from experiments.benchmark.analyse.ranking import ranking_table
from experiments.benchmark.analyse.results import Results
from experiments.benchmark.analyse.speeds import head_to_head
from experiments.text.display import columns, html_table, printable

_NUMBERS = ("timed at n", "time at last")  # these columns are aligned to the right


def summary_text(results: Results, where: str) -> str:
    def table(rows: Sequence[Sequence[str]], align: str) -> str:
        return columns([[printable(cell) for cell in row] for row in rows], align)

    def lines(*texts: str) -> str:
        return "\n".join(printable(text, 1000) for text in texts)

    growth = growth_table(results)
    parts = (
        lines(*map(describe_failure, results.failures)),
        lines(" ".join(verdicts(results))),
        table(growth, "".join(">" if column in _NUMBERS else "<" for column in growth[0])),
        table(ranking_table(results), "><<<<"),
        lines(*cautions(results), *skipped_sizes(results)),
        lines(where),
        lines(*head_to_head(results)),
    )
    return "\n\n".join(filter(None, parts))


def summary_html(results: Results, where: str) -> str:
    remarks = [*cautions(results), *skipped_sizes(results), where, *head_to_head(results)]
    return (
        html_table([], [*map(describe_failure, results.failures), " ".join(verdicts(results))])
        + html_table(growth_table(results))
        + html_table(ranking_table(results), remarks)
    )
