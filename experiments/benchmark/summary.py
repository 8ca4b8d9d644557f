"""What a run found, for a terminal or a notebook. Failures come first."""

from collections.abc import Sequence

from experiments.benchmark.analyse.findings import cautions, describe_failure, growth_table
from experiments.benchmark.analyse.ranking import ranking_table
from experiments.benchmark.analyse.results import Results
from experiments.benchmark.analyse.speeds import speeds
from experiments.text.display import columns, html_table, printable


def summary_text(results: Results, where: str) -> str:
    def table(rows: Sequence[Sequence[str]], align: str) -> str:
        return columns([[printable(cell) for cell in row] for row in rows], align)

    def lines(*texts: str) -> str:
        return "\n".join(printable(text, 1000) for text in texts)

    parts = (
        lines(*map(describe_failure, results.failures)),
        table(growth_table(results), "<<<<<>>"),
        lines(*cautions(results), where),
        table(ranking_table(results), "><<<<"),
        lines(*speeds(results)),
    )
    return "\n\n".join(filter(None, parts))


def summary_html(results: Results, where: str) -> str:
    return (
        html_table([], map(describe_failure, results.failures))
        + html_table(growth_table(results), [*cautions(results), where])
        + html_table(ranking_table(results), speeds(results))
    )
