"""The numbers of the update rules, where the kernels import them."""

from mlpsim.network.update_rules import DELTA_BAR_DELTA, RPROP

__all__ = ["DELTA_BAR_DELTA", "RPROP"]
