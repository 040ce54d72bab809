"""Makes a model from a file into a run on the open data, with a method that can train it further."""

from dataclasses import replace
from typing import Any

from mlpsim.data.dataset import TRAIN, Report, no_report
from mlpsim.data.wrong_labels import draw_label_shifts
from mlpsim.errors import InputError
from mlpsim.experiment.importing.color_order import with_fitting_color_order
from mlpsim.experiment.importing.held_out import with_seen_examples_kept_in
from mlpsim.experiment.importing.model_data import match_data_to_model
from mlpsim.experiment.importing.split_ensemble import ensemble_state_from, split_ensemble
from mlpsim.experiment.prediction.model import Model
from mlpsim.experiment.prediction.provenance import Provenance
from mlpsim.experiment.run import Run
from mlpsim.experiment.setup.defaults import suitable_rate
from mlpsim.experiment.setup.new_run import changed_run, chosen_settings
from mlpsim.learning.backprop import initial_state
from mlpsim.learning.cascade import growing, wiring
from mlpsim.learning.methods import METHODS
from mlpsim.learning.threads import one_thread
from mlpsim.network.activations import ACTIVATIONS
from mlpsim.network.network import Network
from mlpsim.network.settings import MOST_LAYERS


def method_for(model: Model) -> str:
    """Return the method that can train the model further, or raise InputError if none can."""
    network = model.network
    if ensemble := split_ensemble(network, model.coding):
        return ensemble.method
    if network.is_layered and len(network.layers) <= MOST_LAYERS + 1:
        return "backprop"
    # A network from C2FS goes on as a cascade too, since a model does not record its rounds.
    cascade_output = "sigmoid" if model.coding.classes else "linear"
    if wiring.is_cascade(network) and network.layers[-1].activation == cascade_output:
        return "cascade"
    raise InputError("It is wired in a way that no method here can train.")


def imported_run(model: Model, run: Run, report: Report = no_report, *, data_is_new: bool = False) -> Run:
    """Return the model as a paused run at epoch 0 on `run`'s data, which is read again if it needs that.

    No example that the model saw is held out. If it does not remember them all, the user may say with
    `data_is_new` that it has seen no others here.
    """
    method, ensemble = method_for(model), split_ensemble(model.network, model.coding)
    if model.coding.reconstructs:  # so that it goes on with the settings that suit an autoencoder
        changes: dict[str, Any] = {"target": model.coding.target, "method": method}
        if run.problem.dataset.table and model.schema:  # the table's columns are the model's pixels
            changes["shape"] = model.image_size
        run = changed_run(run, changes, report)
    if run.method.follows_gradient:
        if METHODS[method].follows_gradient:  # the open method can train it, and so is kept
            method = run.experiment.method
    elif run.experiment.method != method:  # by way of the one that suits any data
        run = changed_run(run, {"method": "backprop", "split": run.experiment.split}, report)
    shape = {}
    if not METHODS[method].grows:
        shape = _settings_of(ensemble.members[0] if ensemble else model.network, model)
    experiment, problem = match_data_to_model(model, run, run.experiment.updated(shape), report)
    inherited = Provenance(model.provenance.seen, model.provenance.pictures, model.provenance.label_values)
    seen = inherited.seen
    if data_is_new or (model.numbered and problem.dataset.synthetic):  # facetrain never saw our built-ins
        seen = replace(seen, complete=True)
    problem = with_seen_examples_kept_in(problem, experiment, seen)
    # Other examples may be for training by now, and the wrong labels are a share of those.
    training, classes = problem.split == TRAIN, len(problem.coding.classes)
    shifts = draw_label_shifts(training, classes, experiment.wrong_labels, experiment.data_seed)
    problem = replace(problem, label_shifts=shifts)
    if model.network.is_layered and not ensemble:
        model, problem = with_fitting_color_order(model, problem)
    if not seen.complete and problem.dataset.given_split is None:
        experiment = experiment.updated({"split": "100/0/0"})
    if shape and experiment.activations != run.experiment.activations and "rate" not in chosen_settings(run):
        experiment = experiment.updated({"rate": suitable_rate(problem, experiment)})
    if method != experiment.method:
        usual = {**METHODS[method].defaults, **METHODS[method].defaults_for(problem, experiment.source)}
        experiment = experiment.updated({"method": method, **usual})
    with one_thread():
        if ensemble:
            experiment = experiment.updated(ensemble.settings)
            state = ensemble_state_from(ensemble, problem, experiment)
        elif METHODS[method].grows:
            state = growing.state_from_network(wiring.frozen(model.network), problem, experiment, None)
        else:
            state = initial_state(model.network, problem)
    return Run.start_from(experiment, problem, state, inherited)


def _settings_of(layered: Network, model: Model) -> dict[str, Any]:
    coding = model.coding
    *hidden, last = [layer.activation for layer in layered.layers]
    usual = not coding.classes or (coding.low, coding.high) == ACTIVATIONS[last].targets
    return {
        "hidden": layered.sizes[1:-1],
        "activation": (hidden if len(set(hidden)) > 1 else hidden[:1]) or ["sigmoid"],
        "output_activation": last,
        "targets": None if usual else (coding.low, coding.high),
        "output_per_class": coding.output_per_class and last != "softmax",
    }
