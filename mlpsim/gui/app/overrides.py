"""Keeps an error in an event handler from turning into a crash.

PySide 6.10 to 6.12 drop a reference that they do not own when they look up an overridden method, such as
`paintEvent`, while an exception is on its way. The method is then freed, and its next call is a segfault.
"""

from types import FunctionType

from shiboken6 import Shiboken

_SPARES = 200  # an error costs one for each widget that has not yet looked the method up
_spare_references: dict[type, list[FunctionType]] = {}


def protect_overrides(base: type = Shiboken.Object) -> None:
    """Hold spare references to the overrides of every class defined so far, pyqtgraph's included."""
    kinds: list[type] = base.__subclasses__()
    for kind in kinds:
        if kind not in _spare_references:
            _spare_references[kind] = _overrides(kind) * _SPARES
        protect_overrides(kind)


def _overrides(kind: type) -> list[FunctionType]:
    own = [each for each in kind.__mro__ if not each.__module__.startswith("PySide6")]
    qt = [each for each in kind.__mro__ if each not in own]
    return [
        method
        for each in own
        for name, method in vars(each).items()
        if isinstance(method, FunctionType) and any(name in vars(other) for other in qt)
    ]
