"""How a tab is laid out."""

# Rows of views, each with its share of the height and its views' shares of the width.
Rows = list[tuple[int, dict[str, int]]]
