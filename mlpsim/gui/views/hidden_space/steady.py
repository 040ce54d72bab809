"""An axis that holds still while what it shows moves."""

from mlpsim.data.scaling import Floats


class SteadyRange:
    def __init__(self) -> None:
        self._low = self._high = 0.0

    def around(self, values: Floats) -> tuple[float, float]:
        """Changes only once the values leave it, or have shrunk well within it."""
        low, high = float(values.min()), float(values.max())
        span = high - low if high - low > 1e-9 * max(abs(high), 1) else max(abs(high), 1)
        inside = self._low < low - 0.02 * span and high + 0.02 * span < self._high
        if not inside or self._high - self._low > 1.5 * span:
            self._low, self._high = low - 0.1 * span, high + 0.1 * span
        return self._low, self._high
