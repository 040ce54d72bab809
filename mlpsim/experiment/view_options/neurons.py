"""The views of neurons."""

from mlpsim.experiment.neurons.decision_line import has_lines, has_single_neurons
from mlpsim.experiment.neurons.wiring import is_wired
from mlpsim.experiment.run import Run
from mlpsim.experiment.unit_pictures import input_kind
from mlpsim.experiment.view_options.rows import Rows

VIEWS: dict[str, tuple[str | None, str]] = {
    "wiring": ("train", "McCulloch-Pitts units, with their links and thresholds"),
    "truth": ("train", "the truth table of McCulloch-Pitts units, against the data"),
    "line": ("train", "a single neuron's line over two inputs"),
    "rule": ("train", "the arithmetic of a single neuron's last step"),
}


def train_rows(run: Run) -> Rows | None:
    """Return the layout of the Train tab for a run of this subject, or None for any other run."""
    if is_wired(run):
        return [(100, {"wiring": 62, "truth": 38})]
    if not has_single_neurons(run):
        return None
    if has_lines(run):
        return [(62, {"line": 55, "rule": 45}), (38, {"error": 55, "network": 45})]
    if input_kind(run.problem.dataset) == "image":
        return None  # the weights as pictures say more than a few of their numbers
    second = "output" if input_kind(run.problem.dataset) == "plane" else "network"
    return [(58, {second: 55, "rule": 45}), (42, {"error": 42, "examples": 34, "confusion": 24})]
