"""The staircase diagram of a cascade."""

from mlpsim.gui.views.network import NetworkView


class CascadeView(NetworkView):
    pass
