"""Joins the settings of every method, so that switching between methods loses none."""

from mlpsim.learning.annealing.settings import AnnealingSettings
from mlpsim.learning.c2fs.settings import C2fsSettings
from mlpsim.learning.cascade.settings import CascadeSettings
from mlpsim.learning.ensembles.settings import EnsembleSettings
from mlpsim.learning.settings import BackpropSettings


class MethodSettings(EnsembleSettings, AnnealingSettings, C2fsSettings, CascadeSettings, BackpropSettings):
    """A method can read all of these. It cannot read its own name, so a subclass behaves as its base does."""
