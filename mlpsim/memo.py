"""Keeps what is derived from a frozen object on that object, so that the two are freed together."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

Owner = TypeVar("Owner")
Value = TypeVar("Value")


def memo(compute: Callable[[Owner], Value]) -> Callable[[Owner], Value]:
    """Compute a function's result once for each object, as `cached_property` does for a class's own method.

    This is for a higher layer, which cannot add a property to the class. A copy made by `replace` starts
    without the result.
    """
    key = f"{compute.__module__}.{compute.__qualname__}"

    @wraps(compute)
    def remembered(owner: Owner) -> Value:
        results: dict[str, Value] = vars(owner)
        if key not in results:
            results[key] = compute(owner)
        return results[key]

    return remembered
