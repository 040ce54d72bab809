"""How a tab is laid out."""

from collections.abc import Collection

# Rows of views, each with its share of the height and its views' shares of the width.
Rows = list[tuple[int, dict[str, int]]]


def views_in(rows: Rows) -> list[str]:
    """Return the ids of the views, in reading order."""
    return [view for _, views in rows for view in views]


def reduced_to(rows: Rows, kept: Collection[str], is_wide: bool) -> Rows:
    """Return the rows with only the `kept` views. In a wide space, two views stand side by side."""
    reduced = [(height, {view: views[view] for view in views if view in kept}) for height, views in rows]
    reduced = [(height, views) for height, views in reduced if views]
    if is_wide and reduced != rows and len(reduced) == len(views_in(reduced)) == 2:
        return [(100, dict.fromkeys(views_in(reduced), 50))]
    return reduced


def wrapped_to(rows: Rows, most: int) -> Rows:
    """Return the rows with at most `most` views in each. The others continue on rows of the same height."""
    wrapped = []
    for height, views in rows:
        names = list(views)
        first = most
        if views[names[0]] >= views[names[-1]]:  # the wider end gets the row that has fewer views
            first = len(names) % most or most
        groups = [names[:first], *(names[start : start + most] for start in range(first, len(names), most))]
        wrapped += [(height, {name: views[name] for name in group}) for group in groups]
    return wrapped
