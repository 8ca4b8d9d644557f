"""What a run found, for a terminal or a notebook: any failures, the finding, and its evidence."""

from collections.abc import Sequence

from experiments.benchmark.analyse.findings import cautions, describe_failure, verdicts
from experiments.benchmark.analyse.ranking import cost_sentence, ranking_table
from experiments.benchmark.analyse.results import Results
from experiments.benchmark.analyse.speeds import changes_further_on, head_to_head
from experiments.benchmark.analyse.stops import skipped_named_sizes
from experiments.benchmark.analyse.tables import growth_table
from experiments.text.display import columns, html_table, printable

_NUMBERS = ("largest n", "time there")  # these columns are aligned to the right
_STEPS_AND_TIME = (
    "The order comes from counting steps, such as lines run. Where the time grows at another rate, "
    "the report says why."
)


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
        lines(
            _STEPS_AND_TIME * any(each.time_rate and each.order for each in results.growth.values())
        ),
        lines(cost_sentence(results)),
        table(ranking_table(results), "><<<"),
        lines(*cautions(results), *skipped_named_sizes(results)),
        lines(*head_to_head(results), *changes_further_on(results)),
        lines(where),
    )
    return "\n\n".join(filter(None, parts))


def summary_html(results: Results, where: str) -> str:
    remarks = [*cautions(results), *skipped_named_sizes(results)]
    remarks += [*head_to_head(results), *changes_further_on(results), where]
    return (
        html_table([], [*map(describe_failure, results.failures), " ".join(verdicts(results))])
        + html_table(growth_table(results), [cost_sentence(results)])
        + html_table(ranking_table(results), remarks)
    )
