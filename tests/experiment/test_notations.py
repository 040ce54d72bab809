"""Each notation's indices and signs, against the equations as its textbooks write them."""

import numpy as np
import pytest

from mlpsim.experiment.backprop_steps import current_stage
from mlpsim.experiment.backprop_steps.current_stage import CurrentStage
from mlpsim.experiment.backprop_steps.formulas import ROW_BREAK, working
from mlpsim.experiment.backprop_steps.notations import NOTATIONS
from mlpsim.experiment.backprop_steps.trace import Weight
from mlpsim.experiment.project import Project
from mlpsim.experiment.selection import Unit
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.experiment.workspace import Workspace
from mlpsim.network.activations import ACTIVATIONS
from mlpsim.walkthroughs.prose import typeset

RATE = 0.3


def started(**settings):
    usual = {"source": "blobs", "hidden": 4, "activation": "sigmoid", "output_activation": "sigmoid"}
    learning = {"error": "squared", "rate": RATE, "momentum": 0}
    workspace = Workspace(Project(new_run(usual | learning | settings)))
    workspace.train(200)
    return workspace


def shown(workspace, notation, stage, at):
    """Return a stage's lines as their symbols and their value."""
    current_stage.select(workspace, Unit(at.layer, at.unit), at.source)
    workspace.show({"notation": notation, "stage": stage})
    return {line.symbols: line.value for line in working(CurrentStage.of(workspace)).lines}


def sigmoid(net):
    return 1 / (1 + np.exp(-net))


def test_the_weight_from_j_to_k():
    workspace = started()
    trace = CurrentStage.of(workspace).trace
    x, t = trace.inputs, trace.targets
    (w_ij, b_j), (w_jk, b_k) = ((each[:, :-1].T, each[:, -1]) for each in trace.network.weights)
    net_j = x @ w_ij + b_j
    y_j = sigmoid(net_j)
    net_k = y_j @ w_jk + b_k
    y_k = sigmoid(net_k)
    delta_k = (t - y_k) * y_k * (1 - y_k)
    delta_j = (w_jk @ delta_k) * y_j * (1 - y_j)
    i, j, k = 0, 2, 1
    first, second = Weight(0, j, i), Weight(1, k, j)
    for stage, at, symbols, value in [
        ("forward-1", first, r"\mathrm{net}_j={\sum}_i w_{ij}\,x_i+b_j", net_j[j]),
        ("forward-2", second, r"\mathrm{net}_k={\sum}_j w_{jk}\,y_j+b_k", net_k[k]),
        ("error", second, r"E=\frac{1}{2}{\sum}_k(t_k-y_k)^2", ((t - y_k) ** 2).sum() / 2),
        ("delta-2", second, r"e_k=t_k-y_k", (t - y_k)[k]),
        ("delta-2", second, r"\delta_k=e_k\,f'(\mathrm{net}_k)", delta_k[k]),
        ("delta-1", first, r"e_j={\sum}_k w_{jk}\,\delta_k", w_jk[j] @ delta_k),
        ("delta-1", first, r"\delta_j=e_j\,f'(\mathrm{net}_j)", delta_j[j]),
        ("update", second, r"\Delta w_{jk}=\eta\,\delta_k\,y_j", RATE * delta_k[k] * y_j[j]),
        ("update", first, r"\Delta w_{ij}=\eta\,\delta_j\,x_i", RATE * delta_j[j] * x[i]),
    ]:
        assert shown(workspace, "from-to", stage, at)[symbols] == pytest.approx(value, rel=1e-4), symbols
    assert NOTATIONS["from-to"].weight_label(trace.network, second) == "w₃₂"


def test_j_of_w_with_layer_superscripts():
    workspace = started()
    trace = CurrentStage.of(workspace).trace
    a1, y = trace.inputs, trace.targets
    (w1, b1), (w2, b2) = ((each[:, :-1], each[:, -1]) for each in trace.network.weights)
    z2 = w1 @ a1 + b1
    a2 = sigmoid(z2)
    z3 = w2 @ a2 + b2
    a3 = sigmoid(z3)
    delta3 = -(y - a3) * a3 * (1 - a3)
    delta2 = (w2.T @ delta3) * a2 * (1 - a2)
    first, second, bias = Weight(0, 2, 0), Weight(1, 1, 2), Weight(1, 1, 4)
    by_a2, by_a3 = (rf"\frac{{\partial J}}{{\partial a_i^{{({layer})}}}}" for layer in (2, 3))
    by_w2 = r"\frac{\partial J}{\partial W_{ij}^{(2)}}"
    for stage, at, symbols, value in [
        ("forward-1", first, r"z_i^{(2)}={\sum}_j W_{ij}^{(1)}\,a_j^{(1)}+b_i^{(1)}", z2[2]),
        ("forward-2", second, r"z_i^{(3)}={\sum}_j W_{ij}^{(2)}\,a_j^{(2)}+b_i^{(2)}", z3[1]),
        ("error", second, r"J(W)=\frac{1}{2}{\sum}_i(y_i-a_i^{(3)})^2", ((y - a3) ** 2).sum() / 2),
        ("delta-2", second, by_a3 + "=a_i^{(3)}-y_i", (a3 - y)[1]),
        ("delta-2", second, r"\delta_i^{(3)}=" + by_a3 + r"\,f'(z_i^{(3)})", delta3[1]),
        ("delta-1", first, by_a2 + r"={\sum}_k W_{ki}^{(2)}\,\delta_k^{(3)}", w2[:, 2] @ delta3),
        ("delta-1", first, r"\delta_i^{(2)}=" + by_a2 + r"\,f'(z_i^{(2)})", delta2[2]),
        ("update", second, by_w2 + r"=\delta_i^{(3)}\,a_j^{(2)}", delta3[1] * a2[2]),
        ("update", second, r"\Delta W_{ij}^{(2)}=-\alpha\," + by_w2, -RATE * delta3[1] * a2[2]),
        ("update", bias, r"\frac{\partial J}{\partial b_i^{(2)}}=\delta_i^{(3)}\cdot 1", delta3[1]),
    ]:
        assert shown(workspace, "layers", stage, at)[symbols] == pytest.approx(value, rel=1e-4), symbols
    assert NOTATIONS["layers"].weight_label(trace.network, second) == "W₂₃⁽²⁾"


def test_indices_of_several_digits_are_parted_by_a_comma():
    network = started(hidden=12).run.state.network
    assert NOTATIONS["delta"].weight_label(network, Weight(1, 0, 11)) == "w₁,₁₂"


@pytest.mark.slow
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_every_formula_can_be_typeset(activation):
    error = "cross-entropy" if activation in ("sigmoid", "softmax") else "squared"
    workspace = started(output_activation=activation, error=error, momentum=0.5, l2=0.01, decay=0.01)
    for notation in NOTATIONS:
        for stage in CurrentStage.of(workspace).stages:
            for symbols in shown(workspace, notation, stage.name, Weight(1, 0, 0)):
                assert all(typeset(part, False).width > 5 for part in symbols.split(ROW_BREAK))


@pytest.mark.slow
@pytest.mark.parametrize(
    "settings",
    [
        {"rule": "adam", "dropout": 0.3, "l1": 0.01, "schedule": "cosine", "warm_up": 2},
        {"rule": "rmsprop", "schedule": "step", "class_weights": "balanced"},
        {"momentum": 0.5, "momentum_form": "nesterov", "dropout": 0.3, "activation": "tanh"},
    ],
    ids=str,
)
def test_the_formulas_of_modern_training_can_be_typeset(settings):
    workspace = started(**settings)
    workspace.select_example(int(workspace.run.problem.train.rows[0]))
    for notation in NOTATIONS:
        for stage in CurrentStage.of(workspace).stages:
            for symbols in shown(workspace, notation, stage.name, Weight(0, 0, 0)):
                assert "$" not in symbols
                assert all(typeset(part, False).width > 5 for part in symbols.split(ROW_BREAK))
