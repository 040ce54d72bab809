"""The project file and the exporters."""

from typing import Any

Document = dict[str, Any]  # plain values and arrays by name, as a file holds them
