"""A network's shape as its user thinks of it. A committee's or cascade's layers are no such chain."""

from mlpsim.experiment.run import Run
from mlpsim.learning.ensembles.state import EnsembleState


def member_count(run: Run) -> int | None:
    """Count the members that answer together, with the one in training. A single network gives None."""
    if not run.method.joins_members:
        return None
    ensemble = EnsembleState.of(run.state, run.experiment)
    return len(ensemble.members) + bool(ensemble.learner)


def layer_sizes(run: Run) -> list[int]:
    """Return the sizes of the layers, which for a committee are those of each member."""
    sizes = run.final_network.sizes
    return [sizes[0], *run.experiment.hidden, sizes[-1]] if run.method.joins_members else sizes


def shape_text(run: Run) -> str:
    """Describe the shape in words that follow "a", such as "2-5-1 network"."""
    sizes = layer_sizes(run)
    if run.method.grows:
        return f"{sizes[0]}-{sum(sizes[1:-1])}-{sizes[-1]} cascade"
    network = f"{'-'.join(map(str, sizes))} network"
    if (count := member_count(run)) is None:
        return network
    kind = "boosted committee" if run.method.weighs_examples else "committee"
    return f"{kind} of {count} × {network}s" if count > 1 else f"{kind} of {count} × {network}"
