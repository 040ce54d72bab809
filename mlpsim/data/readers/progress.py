"""Reports the progress of work that has several steps. Each report is also a chance to cancel."""

from collections.abc import Collection, Iterator
from typing import TypeVar

from mlpsim.data.dataset import Report, portion

Item = TypeVar("Item")


def in_steps(items: Collection[Item], report: Report) -> Iterator[tuple[Item, Report]]:
    """Yield each item with a report for its equal share of the work."""
    for done, item in enumerate(items):
        yield item, portion(report, done / len(items), (done + 1) / len(items))


def forward_only(report: Report) -> Report:
    """Return a report that never goes back, for work that passes over a file twice or begins anew."""
    furthest = 0.0

    def forward(fraction: float) -> None:
        nonlocal furthest
        furthest = min(max(furthest, fraction), 1.0)
        report(furthest)

    return forward
